"""Patterns in the syntax of .gitignore, as ignore files, --include and --exclude give them."""

import fnmatch
import re
from collections.abc import Iterable
from contextlib import suppress

from pathspec import GitIgnoreSpec


class Patterns:
    """Judges one entry at a time, for a walk that never enters a folder it has ruled out."""

    def __init__(self, lines: Iterable[str], *, any_case: bool = False) -> None:
        self._any_case = any_case
        self._lines = [line.lower() if any_case else line for line in lines if _is_pattern(line)]
        self._spec = GitIgnoreSpec.from_lines(self._lines)
        # pathspec tries its patterns one by one. These two rule most entries out in one step each.
        globs = [_loosened(line) for line in self._lines]
        self._names = _any_of(glob for glob in globs if "/" not in glob)
        self._paths = _any_of(glob.lstrip("/") for glob in globs if "/" in glob)

    def __bool__(self) -> bool:
        return bool(self._lines)

    def last_match(self, folder: str, name: str, is_folder: bool) -> str | None:
        """The pattern that decides about an entry of `folder`, which is "" or ends in "/"."""
        if self._any_case:
            folder, name = folder.lower(), name.lower()
        if not (self._names.match(name) or self._paths.match(folder + name)):
            return None
        index = self._spec.check_file(folder + name + "/" * is_folder).index
        return None if index is None else self._lines[index].strip()

    def match(self, folder: str, name: str, is_folder: bool) -> bool:
        pattern = self.last_match(folder, name, is_folder)
        return pattern is not None and not pattern.startswith("!")


def _is_pattern(line: str) -> bool:
    """Git passes over comments and malformed lines alike."""
    with suppress(ValueError, re.error):
        return any(p.include is not None for p in GitIgnoreSpec.from_lines([line]).patterns)
    return False


def _loosened(pattern: str) -> str:
    """A plain glob that matches all that the pattern does, and perhaps more."""
    glob = pattern.removeprefix("!").rstrip().rstrip("/").removeprefix("**/")
    if "/" in glob and pattern.removeprefix("!").startswith("**/"):
        glob = "*" + glob
    return re.sub(r"\*\*/|\\.?", "*", glob).replace("[^", "[!")


def _any_of(globs: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)")
