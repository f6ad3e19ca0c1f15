"""The little of CSS that bears on meaning: what is hidden, struck, raised, a symbol or numbered."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from selectolax.lexbor import LexborNode, SelectolaxError

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_BRACE = re.compile(r"([^{}]*)([{}]|\Z)")
_DECLARATION = re.compile(r"(?<![\w-])([\w-]++)\s*+:\s*+([^;!]*)")
_MEANINGFUL = re.compile(
    r"line-through|vertical-align\s*:\s*(?:su|-?[\d.]+%)|list-style|symbol|dings"
    r"|position\s*:\s*relative|^top:"
    r"|display\s*:\s*none|visibility\s*:\s*hidden",
    re.IGNORECASE,
)
_SHOWS = re.compile(r"display\s*:\s*+(?!none)|visibility\s*:\s*visible", re.IGNORECASE)
_HIDES = ("display", "visibility")
_NAME = re.compile(r"[.#][\w-]+")


def declarations(style: str | None) -> dict[str, str]:
    return {key: value.strip() for key, value in _DECLARATION.findall((style or "").lower())}


def apply_stylesheet(body: LexborNode, css: str) -> None:
    """Copy the meaningful rules into the style attributes of the elements that they are for."""
    rules = list(_rules(_COMMENT.sub("", css)))
    # What some rule shows again is a tab or a folded answer, which is content.
    shown = {
        n for selector, text, _ in rules if _SHOWS.search(text) for n in _NAME.findall(selector)
    }
    selectors: dict[tuple[int, str], list[str]] = defaultdict(list)
    for selector, text, is_conditional in rules:
        if is_conditional or ":" in selector or not _MEANINGFUL.search(text):
            continue
        style = declarations(text)
        names = _NAME.findall(selector)
        if not names or shown.intersection(names):
            style = {key: value for key, value in style.items() if key not in _HIDES}
        if "top" not in style or "position" not in style:
            style = {key: value for key, value in style.items() if key not in ("top", "position")}
        if "counter(" in css:  # The page draws the numbers of its lists itself.
            style = {key: value for key, value in style.items() if not key.startswith("list-")}
        pairs = (f"{key}:{value};" for key, value in style.items())
        if kept := "".join(filter(_MEANINGFUL.search, pairs)):
            weight = 100 * selector.count("#") + 10 * len(names) + len(selector.split())
            selectors[weight, kept].append(selector)
    for (_, kept), group in sorted(selectors.items(), key=lambda item: item[0][0])[::-1]:
        with suppress(SelectolaxError):
            for node in body.css(", ".join(set(group))):
                node.attrs["style"] = kept + (node.attributes.get("style") or "")


def _rules(css: str) -> Iterator[tuple[str, str, bool]]:
    """Each selector with its declarations, and whether it holds only for some screens."""
    opened: list[str] = []
    for text, brace in _BRACE.findall(css):
        if brace == "{":
            opened.append(text.rpartition(";")[2].strip())
        elif opened and not (selectors := opened.pop()).startswith("@"):
            yield from ((each.strip(), text, bool(opened)) for each in selectors.split(","))
