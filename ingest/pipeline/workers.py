"""Where reading, OCR and embedding run: on this machine, or on a cluster that stands in for it."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from ingest import limits
from ingest.errors import Unreadable
from ingest.reports import Problem
from ingest.system.cores import usable_cores
from ingest.system.worker import Worker, WorkerDied

if TYPE_CHECKING:
    from ingest.encoders import Embedder
    from ingest.encoders.local import Vectors

Item = TypeVar("Item")
Result = TypeVar("Result")
Calls = Sequence[tuple[Any, ...]]
"""For each call of a function, the arguments that follow the file's path."""

# PDFium frees a page as thousands of small blocks, and the next page wants the same again.
_ALLOCATOR = ("mxfast=0", "trim_threshold=16000000", "mmap_threshold=8000000")
_ENVIRONMENT = {"GLIBC_TUNABLES": ":".join(f"glibc.malloc.{each}" for each in _ALLOCATOR)}


class Inaccessible(Unreadable):
    """The cause lies outside the file's content, so the next ingest tries it again."""


class Crashed(Inaccessible):
    """The reader died or broke. That can come from outside, and costs little to repeat."""


class PastLimit(Unreadable):
    """The reader took too long or too much memory, as it would again on the same machine."""


class Capacity(NamedTuple):
    """How far work may run ahead of storing. It bounds the memory in use."""

    threads: int
    """The most calls that could ever be under way at once."""
    tasks_ahead: int
    bytes_ahead: int
    pages_per_task: int


class FileAtWork(Protocol):
    def run(self, function: Callable[..., Result], calls: Calls) -> list[Result | Unreadable]:
        """Each call's result, or what is wrong with the file. Threads may share it."""

    def close(self) -> None: ...


class Workers(Protocol):
    @property
    def capacity(self) -> Capacity: ...

    @property
    def refused(self) -> list[Problem]: ...

    def take(self, file: LocalFile) -> FileAtWork: ...

    def embed(
        self, name: str, embedder: Embedder, batches: Iterable[list[str]]
    ) -> Iterator[Iterable[Vectors]]:
        """The vectors of each batch, in order. `embedder` is the named model on this machine."""


class ThisMachine:
    @property
    def capacity(self) -> Capacity:
        return Capacity(usable_cores(), 8 * usable_cores(), 100_000_000, 1)

    @property
    def refused(self) -> list[Problem]:
        return []

    def take(self, file: LocalFile) -> FileAtWork:
        return file

    def embed(
        self, name: str, embedder: Embedder, batches: Iterable[list[str]]
    ) -> Iterator[Iterable[Vectors]]:
        return (embedder.embed(texts) if texts else () for texts in batches)


THIS_MACHINE = ThisMachine()


class ReaderProcesses:
    """Child processes that may safely fail, each started when it is first needed."""

    def __init__(self, most: int) -> None:
        self._turns = threading.Semaphore(most)
        self._all = [Worker(environment=_ENVIRONMENT) for _ in range(most)]
        self._idle = list(self._all)
        self._closed = False

    def run(
        self, function: Callable[..., Result], arguments: tuple[Any, ...], seconds: int, memory: int
    ) -> Result | Unreadable:
        with self._turns:
            if self._closed:
                return Inaccessible("cancelled")
            worker = self._idle.pop()
            try:
                return worker.call(function, *arguments, timeout=seconds, memory=memory)
            except WorkerDied as error:
                return (Crashed if error.crashed else PastLimit)(f"its reader {error}")
            except Unreadable as problem:
                return problem
            except Exception as error:
                return Crashed(f"its reader failed: {error}")
            finally:
                self._idle.append(worker)

    def close(self) -> None:
        self._closed = True
        for worker in self._all:
            worker.kill()


@dataclass(frozen=True, slots=True)
class LocalFile:
    path: Path
    processes: ReaderProcesses

    def run(self, function: Callable[..., Result], calls: Calls) -> list[Result | Unreadable]:
        bounds = limits.READ_SECONDS, limits.READER_MEMORY_BYTES
        return [self.processes.run(function, (self.path, *call), *bounds) for call in calls]

    def close(self) -> None:
        pass


def ahead_of_use(
    started: Iterable[Item], workers: Workers, size_of: Callable[[Item], int] = lambda item: 0
) -> Iterator[Item]:
    """Draw on an iterable that starts a task for each item, as far ahead as the workers allow."""
    ahead: deque[tuple[Item, int]] = deque()
    held = 0
    for item in started:
        ahead.append((item, size := size_of(item)))
        held += size
        capacity = workers.capacity
        while len(ahead) > capacity.tasks_ahead or (len(ahead) > 1 and held > capacity.bytes_ahead):
            held -= ahead[0][1]
            yield ahead.popleft()[0]
    while ahead:
        yield ahead.popleft()[0]
