"""Patterns in the syntax of .gitignore, as ignore files, --include and --exclude give them.

pathspec is not used: it lets `!folder/` take back what other patterns name within the folder, which
git does not, and it tries its patterns one by one on every file.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

_MEMBER = r"\[:[a-z]+:\]|\\."
_TOKEN = re.compile(
    rf"(?<![^/])(?P<deep>\*\*(?:/|$))|\*+|\\.|\[[!^]?+(?:{_MEMBER}|.)(?:{_MEMBER}|[^\]])*+\]|."
)
_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}


class _Pattern(NamedTuple):
    line: str
    regex: re.Pattern[str]
    is_path: bool
    """With a slash before its end, a pattern is matched against the path and not the name."""


class Patterns:
    """Judges one entry at a time, for a walk that never enters a folder it has ruled out."""

    def __init__(self, lines: Iterable[str], *, any_case: bool = False) -> None:
        flags = re.DOTALL | (re.IGNORECASE if any_case else 0)
        self._rules: list[_Pattern] = []
        for line in lines:
            line = line if line.endswith("\\ ") else line.rstrip()
            glob = line.removeprefix("!").rstrip("/")
            if glob and not line.startswith("#"):
                with suppress(re.error):  # Git passes over malformed lines too.
                    regex = re.compile(_TOKEN.sub(_translated, glob.lstrip("/")), flags)
                    self._rules.append(_Pattern(line, regex, "/" in glob))
        # These two rule most entries out in one step each.
        self._names, self._paths = (
            re.compile("|".join(r.regex.pattern for r in self._rules if r.is_path is kind), flags)
            for kind in (False, True)
        )

    def __bool__(self) -> bool:
        return bool(self._rules)

    @property
    def lines(self) -> list[str]:
        return [pattern.line for pattern in self._rules]

    def match_path(self, path: str) -> bool:
        """Whether a file's relative path is ruled out, or that of a folder above it."""
        *folders, name = path.split("/")
        above = ""
        for folder in folders:
            if self.match(above, folder, True):
                return True
            above += f"{folder}/"
        return self.match(above, name, False)

    def last_match(self, folder: str, name: str, is_folder: bool) -> str | None:
        """The pattern that decides about an entry of `folder`, which is "" or ends in "/"."""
        if self._names.fullmatch(name) or self._paths.fullmatch(folder + name):
            for line, regex, is_path in reversed(self._rules):
                applies = is_folder or not line.endswith("/")
                if applies and regex.fullmatch(folder + name if is_path else name):
                    return line
        return None

    def match(self, folder: str, name: str, is_folder: bool) -> bool:
        pattern = self.last_match(folder, name, is_folder)
        return pattern is not None and not pattern.startswith("!")


def _translated(match: re.Match[str]) -> str:
    token = match[0]
    if match["deep"]:
        return "(?:.*/)?" if token == "**/" else ".+"
    if token.startswith("*"):
        return "[^/]*"
    if token.startswith("[") and len(token) > 1:
        negated = token[1] in "!^"
        members = re.sub(rf"{_MEMBER}|[^-]", _member, token[1:-1].removeprefix(token[1] * negated))
        return f"(?!/)[{'^' * negated}{members}]"
    return "[^/]" if token == "?" else re.escape(token[-1])


def _member(match: re.Match[str]) -> str:
    """One item between square brackets."""
    if not match[0].startswith("[:"):
        return re.escape(match[0][-1])
    if match[0][2:-2] not in _CLASSES:
        raise re.error("unknown class")
    return _CLASSES[match[0][2:-2]]
