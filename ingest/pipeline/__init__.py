"""Who may write to a collection when, and how much of an ingest each caller waits for.

Two locks order the processes. The text lock covers changes to files and text, and is held for
seconds. The ingest lock covers a whole ingest, with its slow OCR and embedding. A question needs
only the first, so it never waits for another terminal's vectors.
"""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cache

from ingest.discovery.scan import stamp
from ingest.encoders import Embedder, load_embedder
from ingest.encoders.model_cache import canonical, fingerprint
from ingest.errors import IbidError
from ingest.options import DEFAULT_EMBEDDER, IndexOptions
from ingest.pipeline.changes import Changes, is_away, named_roots, plan_sync
from ingest.pipeline.stages import Pipeline
from ingest.reports import IngestReport, OnProgress, Progress, ignore_progress
from ingest.store.catalog import Catalog
from ingest.store.catalog.files import Root
from ingest.store.chroma import VectorIndex
from ingest.store.keywords import KeywordIndex
from ingest.system.locks import file_lock
from ingest.system.paths import is_under

MOMENT_PASSAGES = 400
"""A quick ingest embeds no more than this: about two seconds on two cores."""
STRAY_SCANS = 0.02
"""A quick ingest leaves scans for later when there are fewer than this for each passage."""
REFRESH_PATIENCE_SECONDS = 3


class _Closing(Exception):
    pass


class Syncer:
    def __init__(self, catalog: Catalog, chroma: VectorIndex, options: IndexOptions) -> None:
        self.catalog = catalog
        self.options = options
        self.keywords = KeywordIndex(catalog)
        self.chroma = chroma
        self._background: threading.Thread | None = None
        self._closing = threading.Event()

    def ingest(
        self,
        paths: Sequence[str],
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        quick: bool = False,
        on_progress: OnProgress = ignore_progress,
    ) -> IngestReport:
        roots = named_roots(self.catalog.files, paths, include, exclude)
        return self.sync(roots, bool(paths), quick, on_progress)

    def sync(
        self, roots: Sequence[Root], by_name: bool, quick: bool, on_progress: OnProgress
    ) -> IngestReport:
        pipeline = self._pipeline(on_progress)
        paths = [root.path for root in roots]
        say_waiting = cache(lambda: on_progress(Progress("waiting")))
        turn = (
            self._lock("ingest", patience=0) if quick else self._lock("ingest", on_wait=say_waiting)
        )
        with turn as our_turn:
            if our_turn:
                self._adopt_embedder()
            with self._lock("text", on_wait=say_waiting):
                report = pipeline.sync_text(plan_sync(self.catalog.files, roots, by_name=by_name))
            if not quick:
                report.embedded = self._finish(pipeline)
            elif our_turn:
                report.embedded = self._finish_what_is_quick(pipeline, paths)
        report.without_text = [
            problem
            for problem in self.catalog.texts.without_text()
            if any(is_under(problem.source, path) for path in paths)
        ]
        return report

    def _finish(self, pipeline: Pipeline) -> int:
        pipeline.run_ocr(self.catalog.texts.awaiting_ocr())
        embedded = self._embed(pipeline, self.catalog.vectors.awaited())
        self.catalog.vectors.erase_unused()
        self.chroma.catch_up(pipeline.on_progress)
        return embedded

    def _finish_what_is_quick(self, pipeline: Pipeline, paths: Sequence[str]) -> int:
        texts = self.catalog.texts
        if not texts.awaiting_ocr() and not self.catalog.vectors.count_awaited():
            return 0
        contents = self.catalog.files.contents_under(paths)
        scans = [scan for scan in texts.awaiting_ocr() if scan.content in contents]
        if len(scans) >= STRAY_SCANS * sum(map(len, texts.spans(contents).values())):
            pipeline.run_ocr(scans)
        awaited = self.catalog.vectors.awaited(texts.spans(contents).values())
        return self._embed(pipeline, awaited) if len(awaited) <= MOMENT_PASSAGES else 0

    def _embed(self, pipeline: Pipeline, passages: Sequence[int]) -> int:
        if not passages:
            return 0
        self.chroma.start()
        return pipeline.embed(passages, self.embedder())

    def _adopt_embedder(self) -> None:
        current = self.catalog.vectors.embedder()
        name = canonical(self.options.embedder or current[0] or DEFAULT_EMBEDDER)
        if (name, fingerprint(name)) != current:
            if name != DEFAULT_EMBEDDER:
                # A mistyped name must not cost the vectors that there are.
                load_embedder(name, self.options).embed(["test"])
            self.catalog.vectors.start_over(name, fingerprint(name))

    def embedder(self) -> Embedder:
        """The model that made the collection's vectors."""
        name, made_with = self.catalog.vectors.embedder()
        if name and fingerprint(name) != made_with:
            raise IbidError(f"The model in {name} has changed. Run `ibid ingest` to embed again.")
        return load_embedder(name or DEFAULT_EMBEDDER, self.options)

    def finish_in_background(self) -> None:
        def stop_when_closing(progress: Progress) -> None:
            if self._closing.is_set():
                raise _Closing

        def finish() -> None:
            # Whatever fails here fails again, with its message, at the next ingest.
            with (
                suppress(_Closing, IbidError, RuntimeError),
                self._lock("ingest", patience=0) as our_turn,
            ):
                if our_turn:
                    self._finish(self._pipeline(stop_when_closing))

        self._background = threading.Thread(target=finish, daemon=True)
        self._background.start()

    def stale(self, sources: Iterable[str]) -> dict[str, str | None]:
        """The files that differ from the catalog, with their stamps; None for those gone."""
        stale: dict[str, str | None] = {}
        for path in sources:
            if record := self.catalog.files.get(path):
                with suppress(OSError):  # What cannot be looked at is not known to have changed.
                    if (now := _stamp_of(path)) != record.stamp:
                        stale[path] = now
        return {p: now for p, now in stale.items() if not is_away(self.catalog.files, p)}

    def refresh(self, sources: Iterable[str]) -> bool:
        if not (stale := self.stale(sources)):
            return False
        with self._lock("text", patience=REFRESH_PATIENCE_SECONDS) as our_turn:
            if our_turn:
                stale = self.stale(stale)
                changed = {path: now for path, now in stale.items() if now}
                plan = Changes(changed, gone=[path for path in stale if path not in changed])
                # A missing file may only have moved, and then its vectors will serve again.
                self._pipeline().sync_text(plan)
        with self._lock("ingest", patience=0) as our_turn:
            if our_turn and stale:
                self._finish_what_is_quick(self._pipeline(), list(stale))
        return True

    def remove(self, path: str) -> int:
        files = self.catalog.files
        with self._lock("text"):
            for root in files.roots():
                if is_under(root.path, path):
                    files.drop_root(root)
            if any(is_under(path, root.path) and not root.forgotten for root in files.roots()):
                files.add_root(Root(path, forgotten=True))
            report = self._pipeline().sync_text(Changes(gone=list(files.under(path))))
            self.catalog.vectors.erase_unused()
            # Deleted words stay in tantivy's files until those are written anew.
            self.keywords.catch_up(rebuild=True)
            self.catalog.database.scrub()
        self.chroma.catch_up()
        return report.removed

    def check(self) -> list[str]:
        if (verdict := self.catalog.database.value("PRAGMA quick_check(1)")) != "ok":
            raise IbidError(f"The catalog is damaged ({verdict}). Delete it and ingest again.")
        repairs = ["The keyword index was rebuilt."] if self.keywords.catch_up() else []
        if self.catalog.vectors.any():
            rebuilt = self.chroma.catch_up()
            if self.chroma.count() != self.catalog.vectors.count():
                rebuilt = self.chroma.catch_up(rebuild=True)
            repairs += ["The vector index was rebuilt."] * rebuilt
        return repairs

    def close(self) -> None:
        self._closing.set()
        if self._background:
            self._background.join()

    def _pipeline(self, on_progress: OnProgress = ignore_progress) -> Pipeline:
        return Pipeline(self.catalog, self.keywords, self.chroma, on_progress)

    def _lock(
        self, name: str, patience: float = -1, on_wait: Callable[[], None] | None = None
    ) -> AbstractContextManager[bool]:
        return file_lock(self.catalog.folder / f"{name}.lock", patience=patience, on_wait=on_wait)


def _stamp_of(path: str) -> str | None:
    return stamp(os.stat(path)) if os.path.isfile(path) else None
