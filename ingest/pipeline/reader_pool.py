"""Read and chunk files on every core of the workers, each in a process that may safely fail."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self

from ingest import limits, readers
from ingest.chunking import Chunked, chunk
from ingest.discovery.patterns import Patterns
from ingest.discovery.scan import is_edited, patterns_in, stamp
from ingest.document import Document, Place
from ingest.errors import Unreadable
from ingest.identity import Identities, identify
from ingest.pipeline.workers import (
    THIS_MACHINE,
    FileAtWork,
    Inaccessible,
    LocalFile,
    ReaderProcesses,
    Workers,
    ahead_of_use,
)
from ingest.system.cores import usable_cores
from ingest.text.secrets import BLANKED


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

    def add(self, document: Document, chunks: list[Chunked], identities: Identities) -> None:
        """Take in the next part of the file."""
        self.chunks += chunks
        self.identities |= identities
        self.scans += document.scans
        self.readers |= document.readers
        self.running_lines |= document.running_lines


_Part = tuple[Document, list[Chunked], Identities]
_Started = tuple[FileText, list[Future[_Part]]]
"""A file with its first part read, and the parts that are to come."""


class _ScanTask(NamedTuple):
    texts: Future[list[str | Unreadable]]
    file: FileAtWork
    frees: int
    """The size of the file if this is its last task, or else 0."""


class ReaderPool:
    def __init__(self, workers: Workers = THIS_MACHINE) -> None:
        self._workers = workers
        self._threads = ThreadPoolExecutor(workers.capacity.threads, thread_name_prefix="reader")
        self._processes = ReaderProcesses(usable_cores())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._processes.close()

    def read(
        self, stamps: dict[str, str], is_known: Callable[[str], bool]
    ) -> Iterator[tuple[str, FileText | Unreadable]]:
        """In the order given. A file whose digest is known is not read again."""

        def start(path: str) -> tuple[str, FileAtWork, Future[_Started]]:
            patterns = patterns_in(stamps[path])
            file = self._open(path, stays_here=bool(patterns))
            return path, file, self._threads.submit(self._start, path, file, patterns, is_known)

        started = ahead_of_use(map(start, stamps), self._workers, lambda each: _size(each[0]))
        for path, file, future in started:
            try:
                with closing(file):
                    reading, parts = future.result()
                    for part in parts:
                        reading.add(*part.result())
                reading.stamp = stamp(os.stat(path), patterns_in(stamps[path]))
                if is_edited(stamps[path], reading.stamp):
                    raise Inaccessible("changed while it was being read")
            except Unreadable as problem:
                yield path, problem
            except OSError as error:
                yield path, Inaccessible((error.strerror or str(error)).lower())
            else:
                yield path, reading

    def run_ocr(
        self,
        pages: Iterable[tuple[str, Place]],
        stays_here: Callable[[str], bool] = lambda path: False,
    ) -> Iterator[str | Unreadable]:
        """In the order given, which keeps a file's pages together."""

        def tasks() -> Iterator[_ScanTask]:
            for path, group in groupby(pages, lambda page: page[0]):
                calls = [(place,) for _, place in group]
                file = self._open(path, stays_here=stays_here(path))
                step = self._workers.capacity.pages_per_task
                for start in range(0, len(calls), step):
                    some = calls[start : start + step]
                    texts = self._threads.submit(file.run, readers.run_ocr, some)
                    is_last = start + step >= len(calls)
                    yield _ScanTask(texts, file, max(_size(path), 1) if is_last else 0)

        for task in ahead_of_use(tasks(), self._workers, lambda task: task.frees):
            texts = task.texts.result()
            if task.frees:
                task.file.close()
            yield from texts

    def _open(self, path: str, *, stays_here: bool) -> FileAtWork:
        """An archive with members that are kept out must stay here, since it would go whole."""
        file = LocalFile(Path(path), self._processes)
        return file if stays_here else self._workers.take(file)

    def _start(
        self, path: str, file: FileAtWork, patterns: list[str], is_known: Callable[[str], bool]
    ) -> _Started:
        def read(number: int) -> _Part:
            [part] = file.run(_read_part, [(number, patterns)])
            if isinstance(part, Unreadable):
                raise part
            return part

        reading = _hashed(Path(path))
        if patterns:
            reading.digest = hashlib.sha256(repr([reading.digest, patterns]).encode()).hexdigest()
        if is_known(reading.digest):
            return reading, []
        document, chunks, identities = read(0)
        reading.title = document.title
        reading.add(document, chunks, identities)
        return reading, [self._threads.submit(read, n) for n in range(1, document.parts)]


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


def _read_part(path: Path, part: int, patterns: list[str]) -> _Part:
    document = readers.read(path, part)
    if patterns:
        document = _without_members(document, Patterns(patterns, any_case=True))
    chunks = [chunk(section) for section in document.sections if section.text.strip()]
    identities = identify(document, path, is_start=part == 0)
    return replace(document, sections=[], stated={}), chunks, identities
