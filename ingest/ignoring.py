"""Find and apply .gitignore and .ibidignore files."""

import os
from pathlib import Path
from typing import NamedTuple

from ingest.patterns import Patterns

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
            from ingest.readers.decoding import decode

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
