"""Read and chunk files on every core, each in a process that may safely fail."""

import hashlib
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeVar

from ingest import limits, readers
from ingest.chunking import Chunked, chunk
from ingest.discovery.patterns import Patterns
from ingest.discovery.scan import is_edited, patterns_in, stamp
from ingest.document import Document, Place
from ingest.errors import Unreadable
from ingest.identity import Identities, identify
from ingest.system.cores import usable_cores
from ingest.system.worker import Worker, WorkerDied
from ingest.text.secrets import BLANKED

Item = TypeVar("Item")
Result = TypeVar("Result")

# How far reading may run ahead of storing. Both bound the memory in use.
_FILES_AHEAD_PER_CORE = 8
_BYTES_AHEAD = 100_000_000
# PDFium frees a page as thousands of small blocks, and the next page wants the same again.
_ALLOCATOR = ("mxfast=0", "trim_threshold=16000000", "mmap_threshold=8000000")
_ENVIRONMENT = {"GLIBC_TUNABLES": ":".join(f"glibc.malloc.{each}" for each in _ALLOCATOR)}


class Inaccessible(Unreadable):
    """The cause lies outside the file's content, so the next ingest tries it again."""


@dataclass(slots=True)
class FileText:
    digest: str
    size: int
    stamp: str = ""
    """The file's, after it was read."""
    title: str = ""
    identities: Identities = field(default_factory=dict)
    chunks: list[Chunked] = field(default_factory=list)
    scans: list[Place] = field(default_factory=list)
    readers: set[str] = field(default_factory=set)
    running_lines: set[str] = field(default_factory=set)

    @property
    def secrets(self) -> int:
        return sum(each.section.text.count(BLANKED) for each in self.chunks)


_Part = tuple[Document, list[Chunked], Identities]


class ReaderPool:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(usable_cores(), thread_name_prefix="reader")
        self._workers: dict[int, Worker] = {}
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in list(self._workers.values()):
            worker.kill()

    def read(
        self, stamps: dict[str, str], is_known: Callable[[str], bool]
    ) -> Iterator[tuple[str, FileText | Unreadable]]:
        """In the order given. A file whose digest is known is not read again."""
        started = self._in_order(
            lambda path: self._start(path, patterns_in(stamps[path]), is_known), stamps, _size
        )
        for path, future in started:
            try:
                reading, parts = future.result()
                for document, chunks, identities in (part.result() for part in parts):
                    reading.chunks += chunks
                    reading.identities |= identities
                    reading.scans += document.scans
                    reading.readers |= document.readers
                    reading.running_lines |= document.running_lines
                reading.stamp = stamp(os.stat(path), patterns_in(stamps[path]))
                if is_edited(stamps[path], reading.stamp):
                    raise Inaccessible("changed while it was being read")
            except Unreadable as problem:
                yield path, problem
            except OSError as error:
                yield path, Inaccessible((error.strerror or str(error)).lower())
            else:
                yield path, reading

    def run_ocr(self, pages: Iterable[tuple[str, Place]]) -> Iterator[str | Unreadable]:
        def run_ocr(page: tuple[str, Place]) -> str | Unreadable:
            try:
                return self._call(readers.run_ocr, Path(page[0]), page[1])
            except Unreadable as problem:
                return problem

        return (future.result() for _, future in self._in_order(run_ocr, pages))

    def _in_order(
        self,
        task: Callable[[Item], Result],
        items: Iterable[Item],
        size_of: Callable[[Item], int] = lambda item: 0,
    ) -> Iterator[tuple[Item, Future[Result]]]:
        ahead: deque[tuple[Item, Future[Result]]] = deque()
        sizes: deque[int] = deque()
        cores = usable_cores()
        for item in items:
            ahead.append((item, self._threads.submit(task, item)))
            sizes.append(size_of(item))
            while len(ahead) > cores * _FILES_AHEAD_PER_CORE or (
                len(ahead) > 1 and sum(sizes) > _BYTES_AHEAD
            ):
                sizes.popleft()
                yield ahead.popleft()
        while ahead:
            yield ahead.popleft()

    def _start(
        self, path: str, patterns: list[str], is_known: Callable[[str], bool]
    ) -> tuple[FileText, list[Future[_Part]]]:
        reading = _hashed(Path(path))
        if patterns:
            reading.digest = hashlib.sha256(repr([reading.digest, patterns]).encode()).hexdigest()
        if is_known(reading.digest):
            return reading, []
        document, reading.chunks, reading.identities = self._call(_read_part, path, 0, patterns)
        reading.title, reading.scans = document.title, document.scans
        reading.readers, reading.running_lines = document.readers, document.running_lines
        later = range(1, document.parts)
        return reading, [
            self._threads.submit(self._call, _read_part, path, n, patterns) for n in later
        ]

    def _call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        worker = self._workers.setdefault(threading.get_ident(), Worker(environment=_ENVIRONMENT))
        if self._closed:
            raise Inaccessible("cancelled")
        try:
            return worker.call(
                function, *arguments, timeout=limits.READ_SECONDS, memory=limits.READER_MEMORY_BYTES
            )
        except WorkerDied as error:
            # A crash can come from outside, and costs little to repeat. A limit would be met again.
            kind = Inaccessible if error.crashed else Unreadable
            raise kind(f"its reader {error}") from None
        except Unreadable:
            raise
        except Exception as error:
            raise Inaccessible(f"its reader failed: {error}") from None


def _size(path: str) -> int:
    try:
        return os.stat(path).st_size
    except OSError:
        return 0


def _hashed(path: Path) -> FileText:
    size = path.stat().st_size
    limits.check_file_size(size)  # Before it is hashed.
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    # The same bytes under another extension are read another way.
    digest.update(os.fsencode(path.suffix.lower()))
    return FileText(digest.hexdigest(), size)


def _without_members(document: Document, patterns: Patterns) -> Document:
    @cache
    def is_kept(part: str | None) -> bool:
        return not (part and any(map(patterns.match_path, part.split(", "))))

    sections = [section for section in document.sections if is_kept(section.place.part)]
    return replace(
        document, sections=sections, scans=[p for p in document.scans if is_kept(p.part)]
    )


def _read_part(path: str, part: int, patterns: list[str]) -> _Part:
    document = readers.read(Path(path), part)
    if patterns:
        document = _without_members(document, Patterns(patterns, any_case=True))
    chunks = [chunk(section) for section in document.sections if section.text.strip()]
    identities = identify(document, Path(path), is_start=part == 0)
    return replace(document, sections=[], stated={}), chunks, identities
