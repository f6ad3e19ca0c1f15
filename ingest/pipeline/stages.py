"""An ingest, stage by stage: text, then scans, then vectors.

Each stage takes its work from the catalog and commits as it goes, so a run that is killed leaves
the next one only what remains.
"""

import hashlib
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import groupby

from ingest.chunking import chunk
from ingest.document import Section
from ingest.encoders import Embedder
from ingest.errors import Skipped, Unreadable
from ingest.pipeline.changes import Changes
from ingest.pipeline.reader_pool import FileText, Inaccessible, ReaderPool
from ingest.reports import IngestReport, OnProgress, Problem, Progress
from ingest.store.catalog import Catalog
from ingest.store.catalog.files import FileRecord
from ingest.store.catalog.texts import ScannedPage
from ingest.store.chroma import VectorIndex
from ingest.store.indexed_text import embedded_text
from ingest.store.keywords import KeywordIndex
from ingest.text.language import LATIN_LANGUAGES

INDEX_EVERY_SECONDS = 2
SMALL_FILE = 20_000
FILES_PER_SAVE = 64
SCANS_PER_SAVE = 16
TEXTS_PER_SAVE = 256
SAVES_PER_INDEXING = 16

_Read = tuple[str, FileText | Unreadable]


@dataclass
class Pipeline:
    catalog: Catalog
    keywords: KeywordIndex
    chroma: VectorIndex
    on_progress: OnProgress

    def sync_text(self, plan: Changes) -> IngestReport:
        """After this the files can be searched."""
        report = plan.report
        if plan.changed:
            self._read(plan.changed, report)
        with self.catalog.database.transaction():
            for path in plan.gone:
                record = self.catalog.files.get(path)
                report.removed += bool(record and record.content)
                self.catalog.files.put(path, None)
        for digest in self.catalog.texts.erase_unused():
            self._erase_table_cache(digest)
        self.keywords.catch_up()
        return report

    def _read(self, stamps: dict[str, str], report: IngestReport) -> None:
        self.on_progress(Progress("reading", 0, len(stamps)))
        indexed = time.monotonic()
        with ReaderPool() as pool:
            readings = pool.read(stamps, lambda digest: bool(self.catalog.texts.find(digest)))
            done = 0
            for batch in _in_batches(readings):
                with self.catalog.database.transaction():
                    for path, reading in batch:
                        self._store(path, stamps[path], reading, report)
                done += len(batch)
                self.on_progress(Progress("reading", done, len(stamps)))
                if time.monotonic() > indexed + INDEX_EVERY_SECONDS:
                    self.keywords.catch_up()
                    indexed = time.monotonic()

    def _store(
        self, path: str, stamp: str, reading: FileText | Unreadable, report: IngestReport
    ) -> None:
        files, texts = self.catalog.files, self.catalog.texts
        if isinstance(reading, Unreadable):
            skipped = isinstance(reading, Skipped)
            stamp = "" if isinstance(reading, Inaccessible) else stamp
            files.put(path, FileRecord(stamp, None, str(reading), skipped))
            (report.skipped if skipped else report.failed).append(Problem(path, str(reading)))
            return
        with self.catalog.database.transaction():
            old = files.get(path)
            content = texts.find(reading.digest) or texts.add(
                reading.digest, reading.size, reading.title, reading.chunks, reading.scans
            )
            files.put(path, FileRecord(stamp, content))
        if not old or not old.content:
            report.added += 1
        elif old.content == content:
            report.unchanged += 1
        else:
            report.updated += 1

    def _erase_table_cache(self, digest: str) -> None:
        for cached in (self.catalog.folder / "tables").glob(f"{digest}*"):
            shutil.rmtree(cached) if cached.is_dir() else cached.unlink(missing_ok=True)

    def run_ocr(self, scans: Sequence[ScannedPage]) -> None:
        paths = self.catalog.files.paths_of({scan.content for scan in scans})
        present = {c: path for c in paths for path in paths[c] if os.path.isfile(path)}
        scans = [scan for scan in scans if scan.content in present]
        if not scans:
            return
        self.on_progress(Progress("ocr", 0, len(scans)))
        with ReaderPool() as pool:
            found = pool.run_ocr((present[scan.content], scan.place) for scan in scans)
            done = 0
            for content, group in groupby(scans, lambda scan: scan.content):
                unsaved = []
                for scan in group:
                    unsaved.append((scan, next(found)))
                    done += 1
                    self.on_progress(Progress("ocr", done, len(scans)))
                    if len(unsaved) == SCANS_PER_SAVE:
                        self._add_ocr_text(content, unsaved)
                        unsaved = []
                self._add_ocr_text(content, unsaved)
        self.keywords.catch_up()

    def _add_ocr_text(
        self, content: int, found: list[tuple[ScannedPage, str | Unreadable]]
    ) -> None:
        texts = self.catalog.texts
        with self.catalog.database.transaction():
            old, new = list(texts.sections(content)), []
            with_text = {replace(section.place, headings=()) for section in old}
            for scan, text in found:
                if isinstance(text, str) and text.strip():
                    if texts.settle_scan(scan, None):
                        new.append(Section(text, scan.place))
                elif isinstance(text, str) and scan.place in with_text:
                    texts.settle_scan(scan, None)
                else:
                    texts.settle_scan(scan, str(text).strip() or "no text found")
            if new:
                sections = _in_reading_order([*old, *new])
                texts.write(content, [chunk(section) for section in sections])

    def embed(self, passages: Sequence[int], embedder: Embedder) -> int:
        """Return how many texts went through the embedder; the rest had a vector already."""
        embedded = 0
        indexing: Future[bool] | None = None
        self.chroma.start()
        self.on_progress(Progress("embedding", 0, len(passages)))
        # Chroma takes each batch in its own process while the next is embedded.
        with ThreadPoolExecutor(1, thread_name_prefix="indexing") as background:
            for save, start in enumerate(range(0, len(passages), TEXTS_PER_SAVE), 1):
                batch = passages[start : start + TEXTS_PER_SAVE]
                embedded += self._embed_batch(batch, embedder)
                self.on_progress(Progress("embedding", start + len(batch), len(passages)))
                if save % SAVES_PER_INDEXING == 0:
                    if indexing:
                        indexing.result()
                    indexing = background.submit(self.chroma.catch_up)
        return embedded

    def _embed_batch(self, passages: Sequence[int], embedder: Embedder) -> int:
        vectors = self.catalog.vectors
        keys, missing, unreadable = {}, {}, []
        for passage in self.catalog.texts.passages(passages):
            if not embedder.multilingual and passage.language not in LATIN_LANGUAGES:
                unreadable.append(passage.id)
                continue
            text = embedded_text(passage)
            key = keys[passage.id] = hashlib.sha256(text.encode()).digest()[:16]
            if not vectors.has(key):
                missing[key] = text
        vectors.forgo(unreadable)
        made = list(embedder.embed(list(missing.values()))) if missing else []
        vectors.add(keys, dict(zip(missing, made, strict=True)))
        return len(missing)


def _in_batches(readings: Iterable[_Read]) -> Iterator[list[_Read]]:
    """Small files share a commit, which costs more than reading one."""
    batch: list[_Read] = []
    for path, reading in readings:
        batch.append((path, reading))
        if len(batch) == FILES_PER_SAVE or (
            isinstance(reading, FileText) and reading.size > SMALL_FILE
        ):
            yield batch
            batch = []
    yield batch


def _in_reading_order(sections: list[Section]) -> list[Section]:
    parts = {part: n for n, part in enumerate(dict.fromkeys(s.place.part for s in sections))}
    return sorted(sections, key=lambda s: (parts[s.place.part], s.place.page or s.place.slide or 0))
