"""Patterns in the syntax of .gitignore, as ignore files, --include and --exclude give them.

pathspec is not used: it lets `!folder/` take back what other patterns name within the folder, which
git does not, and it tries its patterns one by one on every file.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_TOKEN = re.compile(r"(?<![^/])(?P<deep>\*\*(?:/|$))|\*+|\\.|\[[!^]?+.[^\]]*\]|.")


class _Rule(NamedTuple):
    line: str
    regex: re.Pattern[str]
    is_path: bool
    """With a slash before its end, a pattern is matched against the path and not the name."""


class Patterns:
    """Judges one entry at a time, for a walk that never enters a folder it has ruled out."""

    def __init__(self, lines: Iterable[str], *, any_case: bool = False) -> None:
        flags = re.DOTALL | (re.IGNORECASE if any_case else 0)
        self._rules: list[_Rule] = []
        for line in lines:
            line = line if line.endswith("\\ ") else line.rstrip()
            glob = line.removeprefix("!").rstrip("/")
            if glob and not line.startswith("#"):
                with suppress(re.error):  # Git passes over malformed lines too.
                    regex = re.compile(_TOKEN.sub(_translated, glob.lstrip("/")), flags)
                    self._rules.append(_Rule(line, regex, "/" in glob))
        # These two rule most entries out in one step each.
        self._names, self._paths = (
            re.compile("|".join(r.regex.pattern for r in self._rules if r.is_path is kind), flags)
            for kind in (False, True)
        )

    def __bool__(self) -> bool:
        return bool(self._rules)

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
        return "[" + re.sub("^!", "^", token[1:]).replace("[", r"\[")
    return "[^/]" if token == "?" else re.escape(token[-1])


IGNORE_FILES = (".gitignore", ".ibidignore")
"""The later one has the last word."""


class IgnoreFile(NamedTuple):
    name: str
    base: int
    """Where, in an absolute path, the path relative to this file begins."""
    patterns: Patterns

    def last_match(self, folder: str, name: str, is_folder: bool) -> str | None:
        relative = folder[self.base :].replace(os.sep, "/")
        return self.patterns.last_match(relative and f"{relative}/", name, is_folder)

    def ignores(self, path: Path) -> bool:
        return not (self.last_match(str(path.parent), path.name, True) or "!").startswith("!")


def ignore_files_in(folder: Path) -> tuple[IgnoreFile, ...]:
    """Raises OSError if one cannot be read: going on could index what it keeps out."""
    files = []
    for name in reversed(IGNORE_FILES):
        if (folder / name).is_file():
            from ingest.text.decoding import decode

            lines = decode((folder / name).read_bytes(), or_else="utf-8").split("\n")
            files.append(IgnoreFile(name, len(os.path.join(folder, "")), Patterns(lines)))
    return tuple(files)


def ignore_files_above(root: Path) -> tuple[IgnoreFile, ...]:
    """Those above the root in its repository, unless they name the root or all that is in it."""
    chain = [root, *root.parents]
    top = next((n for n, folder in enumerate(chain) if os.path.exists(folder / ".git")), 0)
    return tuple(
        file
        for n in range(1, top + 1)
        for file in ignore_files_in(chain[n])
        if not any(map(file.ignores, [root / "any name", *chain[:n]]))
    )
