"""Rewrite a page's elements as a browser shows them, so that its text alone says the same."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from ingest.readers.html.stylesheets import declarations
from ingest.readers.layout.numerals import numeral
from ingest.readers.layout.symbols import is_symbol_font
from ingest.readers.layout.typography import Font, Look

LABEL = "data-ibid-label"
"""The attribute that is given to each item of a numbered list."""

_STYLED = ("display", "visibility", "line-through", "vertical-align", "relative", "symbol", "dings")
_TELLING = re.compile(
    r"none|hidden|line-through|align\s*:\s*(?:su|-?[\d.]+%)|relative|symbol|dings", re.IGNORECASE
)
_MARKED = "s, del, strike, sup, sub, font[face], [hidden], [role=doc-noteref], " + ", ".join(
    f"[style*={word} i]" for word in _STYLED
)
_RAISED = "msup > :nth-child(2), msubsup > :nth-child(3)"
_LOWERED = "msub > :nth-child(2), msubsup > :nth-child(2)"
_INLINE = ("span", "a", "font", "small", "i", "b", "em", "strong")
_LENGTH = re.compile(r"(-?\d*\.?\d+)(%|pt|px|em)")
_LEAST_SHIFT = {"%": 15, "pt": 2, "px": 3, "em": 0.2}
_NUMERALS = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
_NUMERALS |= {"lower-roman": "i", "upper-roman": "I", "lower-greek": "α", "none": ""}
_NUMERALS |= {"decimal": "1", "decimal-leading-zero": "01", "disc": "", "square": "", "circle": ""}
_MOST_NODES = 100
"""In an exponent or a symbol. More follow a tag that was never closed."""
_TYPED = ("text", "number", "date", "time", "email", "tel", "url")


def show(body: LexborNode) -> None:
    _show_formulas(body)
    _show_controls(body)
    for node in reversed(_each(body, _MARKED)):
        _show_font(node)
    for node in body.css("ol, ul[style*=list-style i]"):
        _number(node)


def _each(body: LexborNode, selectors: str) -> list[LexborNode]:
    """An element that several selectors match is given once."""
    return body.css(f":is({selectors}):not(body)")


def _show_font(node: LexborNode) -> None:
    tag, attributes = node.tag, node.attributes
    written = attributes.get("style") or ""
    style = declarations(written) if _TELLING.search(written) else {}
    is_hidden = style.get("display") == "none" or style.get("visibility") == "hidden"
    # Tabs and folded answers are hidden too, and are content.
    is_folded = attributes.get("role") in ("tabpanel", "region") or "aria-labelledby" in attributes
    is_folded = is_folded or attributes.get("hidden") == "until-found"
    lines = style.get("text-decoration", "") + style.get("text-decoration-line", "")
    is_struck = tag in ("s", "del", "strike") or "line-through" in lines
    if is_struck and tag in ("td", "th", "li"):  # It keeps its column or its number.
        for child in list(node.iter(include_text=True)):
            child.decompose(recursive=False)
    elif is_struck or ((is_hidden or "hidden" in attributes) and not is_folded):
        node.decompose(recursive=False)
    else:
        face = (style.get("font-family") or attributes.get("face") or "").partition(",")[0]
        shift = _shift(node, style)
        if shift != "plain" or is_symbol_font(face):
            _rewrite(node, Font(shift, name=face))


def _shift(node: LexborNode, style: dict[str, str]) -> Look:
    if node.tag in ("sup", "sub") or node.attributes.get("role") == "doc-noteref":
        return "lowered" if node.tag == "sub" else "raised"
    if node.tag not in _INLINE:
        return "plain"
    align = style.get("vertical-align", "")
    if align in ("super", "sub"):
        return "raised" if align == "super" else "lowered"
    moved = style.get("top", "") if style.get("position") == "relative" else ""
    length = _LENGTH.fullmatch(moved or align)
    if not length or abs(float(length[1])) < _LEAST_SHIFT[length[2]]:
        return "plain"
    return "raised" if length[1].startswith("-") == bool(moved) else "lowered"


def _rewrite(node: LexborNode, font: Font) -> None:
    within = islice(node.traverse(include_text=True), _MOST_NODES)
    for text in [each for each in within if each.tag == "-text"]:
        if (words := text.text_content or "").strip() and (shown := font.shown(words)) != words:
            text.replace_with(shown)


def _show_formulas(body: LexborNode) -> None:
    if body.css_first("math"):
        shifts: dict[str, Look] = {_RAISED: "raised", _LOWERED: "lowered"}
        for selectors, shift in shifts.items():
            for node in _each(body, selectors):
                _rewrite(node, Font(shift))
        for node in body.css("mfrac > :nth-child(2)"):
            node.insert_before("/")
        for node in body.css("mfrac, msqrt"):
            node.insert_before("√(" if node.tag == "msqrt" else "(")
            node.insert_after(")")


def _show_controls(body: LexborNode) -> None:
    """What a form was filled in with. A box that opens a menu is not part of one."""
    for node in body.css("input:not([role], [class*=toggle i], [hidden]), option[selected]"):
        attributes = node.attributes
        kind = (attributes.get("type") or "text").lower()
        if node.tag == "option":
            menu = node.parent or node
            menu = menu if menu.tag == "select" else menu.parent or menu
            menu.insert_before(f" {node.text()} ")
        elif kind in ("checkbox", "radio"):
            node.insert_before(" ☒ " if "checked" in attributes else " ☐ ")
        elif kind in _TYPED and attributes.get("value"):
            node.insert_before(f" {attributes['value']} ")


def _number(items: LexborNode) -> None:
    attributes = items.attributes
    style = declarations(attributes.get("style"))
    named = f"{style.get('list-style-type', '')} {style.get('list-style', '')}".split()
    usual = attributes.get("type") or ("1" if items.tag == "ol" else "")
    numerals = next((_NUMERALS[name] for name in named if name in _NUMERALS), usual)
    children = [child for child in items.iter() if child.tag == "li"]
    step = -1 if "reversed" in attributes else 1
    number = _whole(attributes.get("start"), 1 if step > 0 else len(children))
    for child in children if numerals else ():
        number = _whole(child.attributes.get("value"), number)
        child.attrs[LABEL] = f"{numeral(number, child.attributes.get('type') or numerals)}."
        number += step


def _whole(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"-?[0-9]{1,9}", text) else default
