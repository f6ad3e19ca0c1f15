"""Find and read .ibidignore, .gitignore, and the other files in which Git takes patterns.

Each function raises OSError if a file cannot be read: going on could index what it keeps out.
"""

import errno
import os
import re
from pathlib import Path
from typing import NamedTuple

from ingest.discovery.patterns import Patterns
from ingest.errors import Skipped
from ingest.text.decoding import decode

IBIDIGNORE = ".ibidignore"
GITIGNORE = ".gitignore"


class IgnoreList(NamedTuple):
    """Patterns, and the folder that they are relative to."""

    name: str
    base: int
    """Where, in an absolute path, the path relative to that folder begins."""
    patterns: Patterns

    @classmethod
    def at(cls, folder: str | Path, name: str, patterns: Patterns) -> "IgnoreList":
        return cls(name, len(os.path.join(folder, "")), patterns)

    def last_match(self, folder: str, name: str, is_folder: bool) -> str | None:
        relative = folder[self.base :].replace(os.sep, "/")
        return self.patterns.last_match(relative and f"{relative}/", name, is_folder)

    def matches(self, folder: str, name: str, is_folder: bool) -> bool:
        return not (self.last_match(folder, name, is_folder) or "!").startswith("!")


class Repository(NamedTuple):
    """What a Git repository ignores apart from its .gitignore files."""

    lists: tuple[IgnoreList, ...]
    any_case: bool


def read_list(folder: str, file: Path, name: str, any_case: bool) -> tuple[IgnoreList, ...]:
    """One list, or none if there is no such file."""
    lines = _text(file).split("\n")
    return (IgnoreList.at(folder, name, Patterns(lines, any_case=any_case)),) if any(lines) else ()


def repository_at(folder: str) -> Repository:
    git = Path(folder, ".git")
    if pointer := _text(git).removeprefix("gitdir:").strip():  # A worktree or a submodule.
        git = Path(folder, pointer)
        git /= _text(git / "commondir").strip()
    home = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git")
    config = "\n".join(map(_text, [home / "config", Path.home() / ".gitconfig", git / "config"]))
    any_case = _setting(config, "ignorecase").lower() in ("true", "yes", "on", "1")
    own = os.path.expanduser(_setting(config, "excludesfile") or home / "ignore")
    return Repository(
        read_list(folder, git / "info" / "exclude", ".git/info/exclude", any_case)
        + read_list(folder, Path(own), "your global Git ignore file", any_case),
        any_case,
    )


def _setting(config: str, name: str) -> str:
    values = re.findall(rf'^[ \t]*{name}[ \t]*=[ \t]*"?([^"#;\n]*)', config, re.I | re.M)
    return str(values[-1].strip()) if values else ""


def _text(file: Path) -> str:
    try:
        return decode(file.read_bytes()) if os.path.isfile(file) else ""
    except Skipped:
        raise OSError(errno.EINVAL, f"{file.name} is not text", str(file)) from None
