"""The first stage of an ingest: read files into the catalog and the keyword index."""

import shutil
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ingest.discovery.scan import is_edited
from ingest.errors import Skipped, Unreadable
from ingest.identity import with_scanned
from ingest.pipeline.ocr import with_earlier_ocr
from ingest.pipeline.reader_pool import FileText, ReaderPool
from ingest.pipeline.workers import THIS_MACHINE, Inaccessible, Workers
from ingest.readers import versions
from ingest.reports import IngestReport, OnProgress, Problem, Progress
from ingest.store.catalog.files import FileRecord
from ingest.store.stores import Stores
from ingest.system.results import carry_results_over, erase_results

INDEX_EVERY_SECONDS = 1
SMALL_FILE = 20_000
FILES_PER_SAVE = 64

_PURGE_DUE = "purge_due"
_Read = tuple[str, FileText | Unreadable]


@dataclass
class TextWriter:
    """Use it under the text lock."""

    stores: Stores
    report: IngestReport
    on_progress: OnProgress
    workers: Workers = THIS_MACHINE
    _improved: set[int] = field(default_factory=set)
    """Contents whose text changed because their reader did."""

    def drop(self, paths: Iterable[str]) -> None:
        """Their contents stay until `erase_unused`, in case the files have only moved."""
        catalog = self.stores.catalog
        with catalog.database.transaction():
            for path in paths:
                if (record := catalog.files.get(path)) and record.content:
                    self.report.removed += 1
                    catalog.database.set_fact(_PURGE_DUE, True)
                catalog.files.put(path, None)

    def read(self, stamps: dict[str, str]) -> None:
        if not stamps:
            return
        self.on_progress(Progress("reading", 0, len(stamps)))
        indexed, done = time.monotonic(), 0
        with ReaderPool(self.workers) as pool:
            for batch in _in_batches(pool.read(stamps, self._is_known)):
                with self.stores.catalog.database.transaction():
                    for path, result in batch:
                        if isinstance(result, Unreadable):
                            self._store_failure(path, stamps[path], result)
                        else:
                            self._store(path, result)
                done += len(batch)
                self.on_progress(Progress("reading", done, len(stamps)))
                if done < len(stamps) and time.monotonic() > indexed + INDEX_EVERY_SECONDS:
                    self.stores.keywords.catch_up()
                    indexed = time.monotonic()

    def erase_unused(self) -> None:
        self._erase_derived(self.stores.catalog.texts.erase_unused())
        self.stores.keywords.catch_up()

    def purge(self) -> None:
        """Write the index and the log anew if they may still hold the words of a dropped file."""
        database = self.stores.catalog.database
        if database.fact(_PURGE_DUE):
            self.stores.keywords.catch_up(rebuild=True)
            database.set_fact(_PURGE_DUE, False)
            database.scrub()

    def _is_known(self, digest: str) -> bool:
        texts = self.stores.catalog.texts
        content = texts.find(digest)
        return content is not None and not versions.outdated(texts.readers(content))

    def _store(self, path: str, text: FileText) -> None:
        catalog, report = self.stores.catalog, self.report
        content = catalog.texts.find(text.digest)
        if content is None or not self._is_known(text.digest):
            content = self._write(content, text)
        old = catalog.files.get(path)
        catalog.files.put(path, FileRecord(text.stamp, content, edition=versions.edition()))
        if not old or not old.content:
            report.added += 1
        elif old.content == content and content not in self._improved:
            report.unchanged += 1
        else:
            report.updated += 1
            texts = (section.text for section in catalog.texts.sections(content))
            carry_results_over(
                catalog.folder, catalog.texts.digest(old.content), text.digest, texts
            )

    def _write(self, content: int | None, text: FileText) -> int:
        texts = self.stores.catalog.texts
        chunks, scans, identities = text.chunks, text.scans, text.identities
        if content is None:
            content = texts.add(text.digest, text.size)
        else:
            old = list(texts.sections(content))
            if "ocr" not in versions.outdated(texts.readers(content)):
                chunks, scans = with_earlier_ocr(chunks, scans, old)
                sections = [each.section for each in chunks]
                identities = with_scanned(identities, sections, set(text.scans) - set(scans))
            if old != [each.section for each in chunks]:
                self._improved.add(content)
            self._erase_derived([text.digest])
            self.stores.catalog.database.set_fact(_PURGE_DUE, True)  # It may have held secrets.
        readers = text.readers | {"ocr"} if text.scans else text.readers
        texts.describe(content, text.title, versions.signature(readers), scans)
        texts.write(content, chunks)
        self.stores.catalog.identities.write(content, identities)
        self.report.secrets_blanked += text.secrets
        return content

    def _store_failure(self, path: str, stamp: str, problem: Unreadable) -> None:
        """The text that the file had is kept, unless it was read and proved to hold none."""
        files = self.stores.catalog.files
        skipped = isinstance(problem, Skipped)
        (self.report.skipped if skipped else self.report.failed).append(Problem(path, str(problem)))
        if skipped:
            self.drop([path])
        old = files.get(path) or FileRecord(stamp)
        superseded = bool(old.content) and (old.superseded or is_edited(old.stamp, stamp))
        edition = 0 if isinstance(problem, Inaccessible) else versions.edition()
        files.put(path, FileRecord(stamp, old.content, str(problem), skipped, superseded, edition))

    def _erase_derived(self, digests: list[str]) -> None:
        """What was worked out from these contents, and is kept outside the catalog."""
        folder = self.stores.catalog.folder
        for digest in digests:
            for cached in (folder / "tables").glob(f"{digest}*"):
                shutil.rmtree(cached) if cached.is_dir() else cached.unlink(missing_ok=True)
        erase_results(folder, digests)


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
