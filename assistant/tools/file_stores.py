"""Where a workspace keeps its files: in one folder on disk, or in memory."""

import os
import posixpath
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Literal, Protocol

from assistant.errors import ToolError
from ingest import Collection, IbidError, why_kept_out
from ingest.system.paths import config_path
from ingest.system.writing import write_whole

LARGEST_FILE = 50 * 2**20

Kind = Literal["file", "folder", "link"]


class FileStore(Protocol):
    """Every method but `locate` takes what `locate` returned."""

    def locate(self, path: str, *, follow: bool = True) -> PurePosixPath:
        """The path from the workspace's root, or a `ToolError` if it leads outside."""

    def kind(self, path: PurePosixPath) -> Kind | None: ...
    def names(self, folder: PurePosixPath) -> list[str]: ...
    def read(self, path: PurePosixPath) -> bytes: ...
    def write(self, path: PurePosixPath, content: bytes) -> None: ...
    def delete(self, path: PurePosixPath) -> None: ...


def _outside(path: str) -> ToolError:
    return ToolError(f"{path} is outside the workspace.")


class DiskStore:
    def __init__(self, folder: str | Path, collection: Collection | None = None) -> None:
        self._collection = collection
        self._root = Path(folder).expanduser().resolve()
        if not self._root.is_dir():
            raise IbidError(f"The workspace {folder} is not a folder.")

    def locate(self, path: str, *, follow: bool = True) -> PurePosixPath:
        given = self._root / path
        real = Path(os.path.realpath(given))
        # At a loop of links realpath gives up, and leaves the links after it as they are.
        if not real.is_relative_to(self._root) or Path(os.path.realpath(real)) != real:
            raise _outside(path)
        if not follow and given.is_symlink():
            return self.locate(str(given.parent)) / given.name
        return PurePosixPath(real.relative_to(self._root).as_posix())

    def kind(self, path: PurePosixPath) -> Kind | None:
        real = self._root / path
        if real.is_symlink():
            return "link"
        return "folder" if real.is_dir() else "file" if real.exists() else None

    def names(self, folder: PurePosixPath) -> list[str]:
        return sorted(entry.name for entry in (self._root / folder).iterdir())

    def read(self, path: PurePosixPath) -> bytes:
        real = self._root / path
        if not real.is_file():
            raise ToolError(f"{path} is not an ordinary file.")
        if config_path().exists() and real.samefile(config_path()):
            raise ToolError(f"{path} holds ibid's own settings, and is not read.")
        if reason := why_kept_out(str(real), str(self._root), self._collection):
            raise ToolError(f"The user keeps {path} out ({reason}), so it is not read.")
        if real.stat().st_size > LARGEST_FILE:
            raise ToolError(f"{path} is larger than {LARGEST_FILE // 2**20} MB.")
        return real.read_bytes()

    def write(self, path: PurePosixPath, content: bytes) -> None:
        real = self._root / path
        if real.exists() and not os.access(real, os.W_OK):
            raise ToolError(f"{path} is read-only.")
        real.parent.mkdir(parents=True, exist_ok=True)
        write_whole(real, content)

    def delete(self, path: PurePosixPath) -> None:
        (self._root / path).unlink()


class MemoryStore:
    def __init__(self, files: Mapping[str, str]) -> None:
        self._files = {self.locate(path): text.encode() for path, text in files.items()}

    def locate(self, path: str, *, follow: bool = True) -> PurePosixPath:
        located = PurePosixPath(posixpath.normpath(path))
        if located.is_absolute() or ".." in located.parts:
            raise _outside(path)
        return located

    def kind(self, path: PurePosixPath) -> Kind | None:
        if path in self._files:
            return "file"
        return "folder" if not path.parts or self.names(path) else None

    def names(self, folder: PurePosixPath) -> list[str]:
        inside = (path for path in list(self._files) if folder in path.parents)
        return sorted({path.relative_to(folder).parts[0] for path in inside})

    def read(self, path: PurePosixPath) -> bytes:
        return self._files[path]

    def write(self, path: PurePosixPath, content: bytes) -> None:
        self._files[path] = content

    def delete(self, path: PurePosixPath) -> None:
        del self._files[path]
