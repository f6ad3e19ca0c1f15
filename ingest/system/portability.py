"""What differs between Linux, macOS and Windows."""

import io
import os
import select
import sys
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil

_POLL_SECONDS = 0.02
_OPEN_FILES = 10_240  # The most that macOS grants.


def prepare_output(stream: io.TextIOWrapper) -> None:
    """Let a stream take any text. Redirected on Windows, it would use a code page of 256 signs."""
    if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING"):
        stream.reconfigure(encoding="utf-8")
    stream.reconfigure(errors="replace")


def has_input(descriptor: int, seconds: float) -> bool:
    """Whether a pipe or socket has data, or has ended, within that time. Nothing is read."""
    if sys.platform == "win32":
        # select takes only sockets there, and a thread left reading would block later imports.
        import _winapi
        import msvcrt

        deadline = time.monotonic() + seconds
        with suppress(OSError):  # It has ended, or is no pipe. Reading will tell.
            while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor))[0]:
                if time.monotonic() >= deadline:
                    return False
                time.sleep(_POLL_SECONDS)
        return True
    return bool(select.select([descriptor], [], [], seconds)[0])


def detach_stdin() -> io.BufferedReader:
    """Move stdin to a descriptor of its own, so that a thread can wait on it during imports.

    On Windows, numpy's libraries inspect stdin as they load, and hang while it is being read.
    """
    moved = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return moved


def python_processes(pid: int) -> "list[psutil.Process]":
    """The processes of a child Python. In a Windows virtual environment, `pid` only launches it."""
    import psutil

    try:
        process = psutil.Process(pid)
        return [process, *process.children()] if sys.platform == "win32" else [process]
    except psutil.Error:
        return []


def after_fork(reset: Callable[[], object]) -> None:
    """Call `reset` in each forked child, which has its parent's objects but none of its threads."""
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=reset)


def allow_many_open_files() -> None:
    """Raise this process's limit, which macOS sets at 256 and Linux at 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 < soft < most:
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def status_of(entry: os.DirEntry[str]) -> os.stat_result:
    """The same as `os.stat` gives. A Windows listing has stale sizes, and at times no ctime."""
    return os.stat(entry.path) if sys.platform == "win32" else entry.stat()


def as_spelt_on_disk(path: Path) -> Path:
    """A resolved path in its folders' own letter case, which `resolve` does not give on macOS."""
    if sys.platform == "darwin":
        spelt = Path(path.anchor)
        for name in path.parts[1:]:
            spelt /= _listed_name(spelt, name)
        return spelt
    return path


def _listed_name(folder: Path, name: str) -> str:
    with suppress(OSError):
        if os.path.lexists(folder / name) and name not in (names := os.listdir(folder)):
            return next((each for each in names if _folded(each) == _folded(name)), name)
    return name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
