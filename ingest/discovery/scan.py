"""List the files to read under a path, opening none but the ignore files.

An --include pattern that names something left out by default brings it in. Any other confines the
scan to what it matches. --exclude wins over both.
"""

import os
import stat
from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from ingest.discovery import exclusions
from ingest.discovery.gitignore import (
    IGNORE_FILES,
    IgnoreFile,
    Patterns,
    ignore_files_above,
    ignore_files_in,
)
from ingest.errors import IbidError
from ingest.reports import Problem
from ingest.system.paths import data_folder


@dataclass(slots=True)
class FolderScan:
    files: dict[str, str] = field(default_factory=dict)
    """Absolute paths, each with its stamp."""
    skipped: list[Problem] = field(default_factory=list)
    """A folder stands for all that is in it."""
    unreadable: list[Problem] = field(default_factory=list)
    """What could not be looked at, and so is not known to have gone."""


def stamp(status: os.stat_result) -> str:
    """Changes when the file does. The ctime catches an edit that puts the mtime back."""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def scan(root: Path, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> FolderScan:
    """`root` is a resolved path. It is never left out for being hidden or ignored."""
    try:
        status = root.stat()
        if stat.S_ISDIR(status.st_mode):
            return _Walk(root, include, exclude).run()
        if stat.S_ISREG(status.st_mode):
            return _Walk(root.parent, include, exclude).only(root, status)
    except FileNotFoundError:
        raise IbidError(f"{_printable(str(root))} does not exist.") from None
    except OSError as error:
        raise IbidError(f"{_printable(str(root))} cannot be read: {_cause(error)}.") from None
    raise IbidError(f"{_printable(str(root))} is neither a file nor a folder.")


class _Folder(NamedTuple):
    path: str
    relative: str
    ignore_files: tuple[IgnoreFile, ...]
    """The nearest first."""
    included: bool


class _Walk:
    def __init__(self, root: Path, include: Sequence[str], exclude: Sequence[str]) -> None:
        self._root = root
        self._found = FolderScan()
        self._own_data = str(data_folder().resolve())
        self._linked: set[str] = set()
        self._exclude = Patterns(_from_root(exclude, root), any_case=True)
        include = _from_root(include, root)
        self._named = {part.lower() for pattern in include for part in pattern.split("/")}
        self._named_globs = [part for part in self._named if _names_by_glob(part)]
        self._inherited = ignore_files_above(root)
        top = ignore_files_in(root) + self._inherited if include else ()
        self._include = Patterns(include, any_case=True)
        self._confined = not all(self._only_adds(pattern, top) for pattern in include)

    def only(self, file: Path, status: os.stat_result) -> FolderScan:
        reason = exclusions.why_not_file(file.name)
        if self._exclude.match("", file.name, False):
            self._skip(str(file), "matches --exclude")
        elif reason and not self._asked_for(file.name):
            self._skip(str(file), reason)
        else:
            self._add(str(file), status)
        return self._found

    def run(self) -> FolderScan:
        pending = self._list(_Folder(str(self._root), "", self._inherited, not self._confined))
        while pending:
            folder = pending.pop()
            try:
                pending += self._list(folder)
            except OSError as error:
                self._fail(folder.path, error)
        return self._found

    def _list(self, folder: _Folder) -> list[_Folder]:
        """Record a folder's files, and return the folders in it that are to be listed."""
        with os.scandir(folder.path) as listing:
            entries = {entry.name: entry for entry in listing}
        name = folder.relative[:-1].rpartition("/")[2]
        if name and exclusions.holds_dependencies(entries) and not self._asked_for(name):
            self._skip(folder.path, exclusions.DEPENDENCIES)
            return []
        if any(file in entries for file in IGNORE_FILES):
            folder = folder._replace(
                ignore_files=ignore_files_in(Path(folder.path)) + folder.ignore_files
            )
        below = []
        for name in sorted(entries):
            entry = entries[name]
            try:
                is_folder = entry.is_dir(follow_symlinks=False)
                if (reason := self._why_not(folder, name, is_folder, entries)) or (
                    entry.is_symlink() and (reason := self._why_not_link(entry))
                ):
                    self._skip(entry.path, reason)
                elif entry.path == self._own_data:
                    self._skip(entry.path, "ibid's own data")
                elif entry.is_dir():
                    included = folder.included or self._include.match(folder.relative, name, True)
                    relative = f"{folder.relative}{name}/"
                    below.append(_Folder(entry.path, relative, folder.ignore_files, included))
                elif not (folder.included or self._include.match(folder.relative, name, False)):
                    self._skip(entry.path, "does not match --include")
                elif entry.is_file():
                    self._add(entry.path, entry.stat())
                else:
                    self._skip(entry.path, "not a regular file")
            except FileNotFoundError:
                continue  # Deleted since it was listed.
            except OSError as error:
                self._fail(entry.path, error)
        return below[::-1]

    def _why_not(
        self, folder: _Folder, name: str, is_folder: bool, beside: dict[str, os.DirEntry[str]]
    ) -> str | None:
        if self._exclude and self._exclude.match(folder.relative, name, is_folder):
            return "matches --exclude"
        if self._named and self._asked_for(name):
            return None
        if name.startswith("."):
            return exclusions.HIDDEN
        for file in folder.ignore_files:
            pattern = file.last_match(folder.path, name, is_folder)
            if pattern is None:
                continue
            if pattern.startswith("!") or pattern.strip("/").lower() in self._named - {"*", "**"}:
                break
            return f"named in {file.name}"
        if is_folder:
            return exclusions.why_not_folder(name, beside)
        return exclusions.why_not_file(name)

    def _why_not_link(self, entry: os.DirEntry[str]) -> str | None:
        target = Path(os.path.realpath(entry.path))
        if not os.path.exists(target):
            return "a broken link"
        if self._asked_for(entry.name) and str(target) not in self._linked:
            self._linked.add(str(target))
            return None
        if target.is_relative_to(self._root):
            return f"a link to {target.relative_to(self._root)} in the same folder"
        return "a link that leads out of the folder"

    def _asked_for(self, name: str) -> bool:
        name = name.lower()
        return name in self._named or any(fnmatchcase(name, glob) for glob in self._named_globs)

    def _only_adds(self, pattern: str, ignore_files: tuple[IgnoreFile, ...]) -> bool:
        """Whether an --include pattern names something that is left out by default."""
        path = self._root
        for name in pattern.strip("/").split("/"):
            path /= name
            if name.startswith(".") or exclusions.why_not_file(name):
                return True
            if exclusions.why_not_folder(name) or path.is_symlink():
                return True
            if any(file.ignores(path) for file in ignore_files):
                return True
        return False

    def _add(self, path: str, status: os.stat_result) -> None:
        if path.isascii() or _printable(path) == path:
            self._found.files[path] = stamp(status)
        else:
            reason = "its path is not valid UTF-8; rename it to have it read"
            self._found.unreadable.append(Problem(_printable(path), reason))

    def _skip(self, path: str, reason: str) -> None:
        self._found.skipped.append(Problem(_printable(path), _printable(reason)))

    def _fail(self, path: str, error: OSError) -> None:
        self._found.unreadable.append(Problem(_printable(path), _cause(error)))


def _from_root(patterns: Sequence[str], root: Path) -> list[str]:
    """Patterns relative to the root, which people also type as paths from elsewhere."""
    result = []
    for pattern in patterns:
        pattern = pattern.replace(os.sep, "/").strip()
        typed = Path(os.path.abspath(pattern))
        if "/" in pattern.rstrip("/") and root in typed.parents:
            pattern = "/" + typed.relative_to(root).as_posix()
        result.append("/" + pattern[2:] if pattern.startswith("./") else pattern)
    return result


def _names_by_glob(part: str) -> bool:
    """`.git*` and `*.pem` ask for what is left out; `*.md` does not ask for hidden Markdown."""
    return part.startswith(".") or exclusions.why_not_file(part) is not None


def _printable(path: str) -> str:
    return path.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
