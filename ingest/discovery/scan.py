"""List the files to read under a path, opening none but the ignore files."""

import os
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ingest.discovery.file_filter import FileFilter, Folder, why_not_inside
from ingest.reports import Problem
from ingest.system.portability import status_of


@dataclass(slots=True)
class FolderScan:
    files: dict[str, str] = field(default_factory=dict)
    """Absolute paths, each with its stamp."""
    skipped: list[Problem] = field(default_factory=list)
    """A folder stands for all that is in it."""
    unreadable: list[Problem] = field(default_factory=list)
    """What could not be looked at, and so is not known to have gone."""
    mount_points: list[str] = field(default_factory=list)


def stamp(status: os.stat_result, patterns: Sequence[str] = ()) -> str:
    """Changes when the file does. The ctime catches an edit that puts the mtime back.

    An archive's starts with the patterns that hold within it, as they decide what it gives.
    """
    return "\n".join([*patterns, f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"])


def patterns_in(stamp: str) -> list[str]:
    return stamp.split("\n")[:-1]


def is_edited(before: str, after: str) -> bool:
    """Whether two stamps differ in more than the ctime, which a cloud drive's download changes."""
    return before.rpartition(":")[0] != after.rpartition(":")[0]


def scan(
    path: str, file_filter: FileFilter, root: str | None = None, apart: Container[str] = ()
) -> FolderScan:
    """Scan a resolved path as a part of `root`, or as a root itself, which may be hidden.

    The paths in `apart` are passed over in silence, since they are scanned on their own.
    """
    return _Walk(root or path, file_filter, apart).run(path)


class _Walk:
    def __init__(self, root: str, file_filter: FileFilter, apart: Container[str]) -> None:
        self._root = root
        self._filter = file_filter
        self._apart = apart
        self._found = FolderScan()
        self._linked: set[str] = set()

    def run(self, start: str) -> FolderScan:
        pending: list[tuple[Folder | None, str]] = []
        try:
            status = os.stat(start)
            if reason := self._filter.why_not_under(self._root, start):
                self._skip(start, reason)
            elif os.path.isdir(start):
                pending.append((None, start))
            else:
                patterns = self._filter.patterns_within(self._root, start)
                self._add(start, os.path.isfile(start), stamp(status, patterns))
        except OSError as error:
            self._fail(start, error)
        while pending:
            outer, path = pending.pop()
            try:
                pending += self._list(outer, path)
            except OSError as error:
                self._fail(path, error)
        return self._found

    def _list(self, outer: Folder | None, path: str) -> list[tuple[Folder, str]]:
        """Record a folder's files, and return the folders in it that are to be listed."""
        with os.scandir(path) as listing:
            entries = {entry.name: entry for entry in listing}
        if outer and (reason := why_not_inside(outer, os.path.basename(path), entries)):
            self._skip(path, reason)
            return []
        if os.path.ismount(path):
            self._found.mount_points.append(path)
        folder = (
            self._filter.enter(outer, path, entries)
            if outer
            else self._filter.folder(self._root, path)
        )
        below = []
        for name, entry in sorted(entries.items()):
            if entry.path in self._apart:
                continue
            try:
                is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
                if (reason := self._filter.why_not_entry(folder, name, is_folder, entries)) or (
                    entry.is_symlink() and (reason := self._why_not_link(folder, entry))
                ):
                    self._skip(entry.path, reason)
                elif is_folder:
                    below.append((folder, entry.path))
                else:
                    now = stamp(status_of(entry), folder.patterns_within(name))
                    self._add(entry.path, entry.is_file(), now)
            except FileNotFoundError:
                continue  # Deleted since it was listed.
            except OSError as error:
                self._fail(entry.path, error)
        return below[::-1]

    def _why_not_link(self, folder: Folder, entry: os.DirEntry[str]) -> str | None:
        target = Path(os.path.realpath(entry.path))
        if not os.path.exists(target):
            return "a broken link"
        if folder.includes.ask_for(entry.name) and str(target) not in self._linked:
            self._linked.add(str(target))
            return self._filter.why_kept_out(str(target))
        if target.is_relative_to(self._root):
            return f"a link to {target.relative_to(self._root)} in the same folder"
        return "a link that leads out of the folder"

    def _add(self, path: str, is_regular: bool, now: str) -> None:
        if not is_regular:
            self._skip(path, "not a regular file")
        elif path.isascii() or _printable(path) == path:
            self._found.files[path] = now
        else:
            reason = "its path is not valid UTF-8; rename it to have it read"
            self._found.unreadable.append(Problem(_printable(path), reason))

    def _skip(self, path: str, reason: str) -> None:
        self._found.skipped.append(Problem(_printable(path), _printable(reason)))

    def _fail(self, path: str, error: OSError) -> None:
        cause = (error.strerror or str(error)).lower()
        self._found.unreadable.append(Problem(_printable(path), cause))


def _printable(path: str) -> str:
    return path.encode(errors="surrogateescape").decode(errors="backslashreplace")
