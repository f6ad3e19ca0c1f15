"""Locks between processes. The system frees one when its holder dies."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def file_lock(
    file: Path, *, on_wait: Callable[[], None] | None = None, patience: float = -1
) -> Iterator[bool]:
    """Yield whether the lock is held. Without `patience`, in seconds, it waits until it is."""
    from filelock import FileLock, Timeout

    lock = FileLock(file)

    def acquired(timeout: float) -> bool:
        try:
            return bool(lock.acquire(timeout))
        except Timeout:
            return False

    held = acquired(0)
    if not held and on_wait:
        on_wait()
    try:
        yield held or acquired(patience)
    finally:
        lock.release()
