"""An ingest: find the changes, then read text, read scans, embed and index.

Each stage takes its work from the catalog and commits as it goes, so a run that is killed leaves
the next one only what remains.

Two locks order the processes. The text lock covers changes to files and text, and is held for
seconds. The ingest lock covers a whole ingest, with its slow OCR and embedding. A question needs
only the first, so it never waits for another terminal's vectors.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain

from ingest.discovery.root import SyncRequest
from ingest.pipeline.changes import changes_in, find_changes
from ingest.pipeline.embedding import adopt_embedder, embed
from ingest.pipeline.large_tables import LargeTables
from ingest.pipeline.ocr import read_scans
from ingest.pipeline.reading import TextWriter
from ingest.pipeline.roots import RootEditor
from ingest.pipeline.workers import THIS_MACHINE, Workers
from ingest.reports import IngestReport, OnProgress, Progress, ignore_progress
from ingest.scope import Scope
from ingest.store.catalog.texts import ScannedPage
from ingest.store.stores import Stores
from ingest.system.paths import innermost
from ingest.view import View

MOMENT_PASSAGES = 400
"""A quick ingest embeds no more than this: about two seconds on two cores."""
STRAY_SCANS = 0.02
"""A quick ingest leaves scans for later when there are fewer than this for each passage."""
REFRESH_PATIENCE_SECONDS = 3


@dataclass(frozen=True, slots=True)
class Pipeline:
    stores: Stores
    on_progress: OnProgress = ignore_progress
    workers: Workers = THIS_MACHINE

    def ingest(self, request: SyncRequest, scope: Scope, *, quick: bool) -> IngestReport:
        """Sync the request's paths, then do the slow work for what the scope sees."""
        stores, report = self.stores, IngestReport()
        say_waiting = cache(lambda: self.on_progress(Progress("waiting")))
        turn = stores.lock("ingest", 0) if quick else stores.lock("ingest", on_wait=say_waiting)
        with turn as our_turn, LargeTables(stores.catalog) as tables:
            if our_turn:
                adopt_embedder(stores)
            with stores.lock("text", on_wait=say_waiting):
                editor = RootEditor(stores.catalog, report)
                changes = find_changes(stores.catalog, editor, request, report)
                writer = self._commit(editor, report, changes.to_drop)
                if not quick and len(changes.to_read) == 1:
                    stores.chroma.start()  # One file seldom keeps a second core busy.
                writer.read(changes.to_read)
                if self.workers is not THIS_MACHINE:
                    writer.drop(self._kept_out_with_work_left())
                if not quick:
                    tables.start_loading(changes.to_read)
                writer.erase_unused()  # The files can be searched from here on.
                writer.purge()
            if not quick:
                self.finish(scope, report)
            elif our_turn:
                self._finish_what_is_quick(scope, report)
        return report

    def finish(self, scope: Scope, report: IngestReport) -> None:
        """Do all the OCR and embedding that is left. Use it under the ingest lock."""
        catalog = self.stores.catalog
        self._read_scans(View(catalog, scope).awaiting_ocr(), report)
        self._embed(View(catalog, scope).awaiting_vectors(), report)
        catalog.vectors.erase_unused()
        self.stores.chroma.catch_up(self.on_progress)

    def finish_text(self, scope: Scope) -> None:
        """Do the OCR that is left, and no embedding. If there is none, it waits for nobody."""
        catalog = self.stores.catalog
        if View(catalog, scope).awaiting_ocr():
            with self.stores.lock("ingest", on_wait=lambda: self.on_progress(Progress("waiting"))):
                self._read_scans(View(catalog, scope).awaiting_ocr(), IngestReport())

    def refresh(self, sources: Iterable[str], scope: Scope) -> bool:
        """Read again or drop those of the files that have changed. True if any had."""
        catalog = self.stores.catalog
        if not (changes := changes_in(catalog, sources)):
            return False
        with self.stores.lock("text", REFRESH_PATIENCE_SECONDS) as our_turn:
            if not our_turn:
                return True
            # Files seldom go alone, and the next search would only pick their neighbours.
            roots = catalog.roots.by_path()
            touched = {root for path in changes.to_drop if (root := innermost(path, roots))}
            writer = TextWriter(self.stores, IngestReport(), self.on_progress)
            for root in touched:
                writer.drop(changes_in(catalog, catalog.files.under(root)).to_drop)
            writer.read(changes_in(catalog, changes.to_read).to_read)
            writer.erase_unused()
        with self.stores.lock("ingest", 0) as our_turn:
            if our_turn and changes.to_read:
                self._finish_what_is_quick(scope.narrowed(changes.to_read), IngestReport())
        return True

    def forget(self, edit: Callable[[RootEditor], None], patience: float = -1) -> int:
        """Erase all trace of the files that an edit of the roots lets go. Return their number."""
        report = IngestReport()
        with self.stores.lock("text", patience) as our_turn:
            if not our_turn:
                return 0
            edit(editor := RootEditor(self.stores.catalog, report))
            writer = self._commit(editor, report)
            writer.erase_unused()
            self.stores.catalog.vectors.erase_unused()
            writer.purge()
        return report.removed

    def _commit(
        self, editor: RootEditor, report: IngestReport, to_drop: Iterable[str] = ()
    ) -> TextWriter:
        """A file must never outlast the root or rule that decides who sees it."""
        writer = TextWriter(self.stores, report, self.on_progress, self.workers)
        with self.stores.catalog.database.transaction():
            writer.drop([*editor.save(), *to_drop])
        return writer

    def _finish_what_is_quick(self, scope: Scope, report: IngestReport) -> None:
        catalog = self.stores.catalog
        view = View(catalog, scope)
        if (scans := view.awaiting_ocr()) and len(scans) >= STRAY_SCANS * view.count_passages():
            self._read_scans(scans, report)
        if len(awaited := view.awaiting_vectors()) <= MOMENT_PASSAGES:
            self._embed(awaited, report)

    def _read_scans(self, scans: list[ScannedPage], report: IngestReport) -> None:
        report.secrets_blanked += read_scans(self.stores, scans, self.on_progress, self.workers)

    def _embed(self, passages: list[int], report: IngestReport) -> None:
        report.embedded = embed(self.stores, passages, self.on_progress, workers=self.workers)

    def _kept_out_with_work_left(self) -> list[str]:
        """An ingest also finishes folders that it has not scanned, and would send their files."""
        catalog = self.stores.catalog
        contents = {scan.content for scan in catalog.texts.awaiting_ocr()}
        copies = catalog.files.paths_of(contents | catalog.vectors.awaiting_contents())
        return changes_in(catalog, chain(*copies.values())).to_drop
