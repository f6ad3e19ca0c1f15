"""A named set of documents: the one door to ingesting, inspecting and forgetting them."""

from __future__ import annotations

import os
import re
import shutil
import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ingest.discovery.lookup import matching
from ingest.discovery.root import SyncRequest
from ingest.document import Section
from ingest.errors import IbidError
from ingest.options import DEFAULT_EMBEDDER, IndexOptions
from ingest.reports import DocumentInfo, IngestReport, OnProgress, Status, ignore_progress
from ingest.scope import Scope
from ingest.status import status_of
from ingest.store.catalog import CATALOG_FILE, Catalog
from ingest.store.stores import Stores
from ingest.system.paths import (
    Paths,
    data_folder,
    listed_paths,
    make_private,
    resolved,
    resolved_paths,
    tail_of,
)
from ingest.view import View

if TYPE_CHECKING:
    from ingest.pipeline import Pipeline
    from ingest.pipeline.background import BackgroundWork
    from ingest.store.chroma import VectorIndex

_NAME = re.compile(r"\w[\w.-]{0,63}")


def list_collections(home: Path | None = None) -> list[str]:
    catalogs = ((home or data_folder()) / "collections").glob(f"*/{CATALOG_FILE}")
    return sorted(catalog.parent.name for catalog in catalogs)


class Collection:
    """The files and folders that ibid follows under one name, and what it has read from them.

    Nothing is created on disk until the first ingest. It is safe to share between threads, and it
    follows what other processes do to the collection. A method that is given no scope sees all
    that was ingested.
    """

    def __init__(
        self,
        name: str = "default",
        *,
        home: str | Path | None = None,
        options: IndexOptions | None = None,
    ) -> None:
        if not _NAME.fullmatch(name):
            raise IbidError(
                f"{name!r} cannot name a collection. Use up to 64 letters, digits, dots, "
                "hyphens and underscores."
            )
        self.name = name
        self.options = options or IndexOptions()
        self.home = Path(home).expanduser().absolute() if home else data_folder()
        self.folder = self.home / "collections" / name
        self._opening = threading.RLock()
        self._stores: Stores | None = None
        self._background: BackgroundWork | None = None

    def exists(self) -> bool:
        return (self.folder / CATALOG_FILE).exists()

    @property
    def stores(self) -> Stores:
        """The catalog and the indexes of a collection that exists."""
        return self._open(create=False)

    @property
    def catalog(self) -> Catalog:
        return self.stores.catalog

    @property
    def chroma(self) -> VectorIndex:
        return self.stores.chroma

    def scope(self, paths: Paths = ()) -> Scope:
        """All that was ingested or, with paths that `visit` has read, those alone."""
        return Scope(self.name, tuple(resolved_paths(paths)))

    def view(self, scope: Scope | None = None) -> View:
        return View(self.catalog, scope or self.scope())

    def ingest(
        self,
        paths: Paths = (),
        *,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        quick: bool = False,
        cluster: str | None = None,
        on_progress: OnProgress = ignore_progress,
    ) -> IngestReport:
        """Add files and folders or bring them up to date; with no paths, all that are known.

        `quick` returns once the text is searchable, with vectors only if they take a moment.
        `cluster` is the address of a Dask scheduler, whose workers are sent the documents.
        """
        request = SyncRequest(_spellings(paths), "keep", include, exclude)
        roots = self.catalog.roots.by_path().values() if self.exists() else ()
        if not request.paths and all(root.one_off for root in roots):
            raise IbidError(f"The collection {self.name} is empty. Name a folder to ingest.")
        return self._sync(request, quick, on_progress, cluster)

    def visit(
        self,
        paths: Paths,
        *,
        remembered: bool = False,
        quick: bool = True,
        on_progress: OnProgress = ignore_progress,
    ) -> IngestReport:
        """Read files and folders for `scope(paths)` alone, as `--from` does.

        Paths that are only `remembered` from a conversation do not override a later exclusion.
        """
        request = SyncRequest(_spellings(paths), "revisit" if remembered else "visit")
        return self._sync(request, quick, on_progress)

    def watch(
        self,
        paths: Paths = (),
        *,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        cluster: str | None = None,
        on_progress: OnProgress = ignore_progress,
    ) -> Iterator[IngestReport]:
        """Ingest, then again after each change, for as long as the caller goes on asking."""
        from ingest.pipeline.watch import changes_under

        request = SyncRequest(_spellings(paths), "follow")
        last = self.ingest(
            request.paths,
            include=include,
            exclude=exclude,
            cluster=cluster,
            on_progress=on_progress,
        )
        yield last
        for _ in changes_under(self.stores, request.paths):
            report = self._sync(request, False, on_progress, cluster)
            news = {*report.failed, *report.missing} - {*last.failed, *last.missing}
            if report.added or report.updated or report.removed or news:
                yield report
            last = report
        raise IbidError(f"The collection {self.name} has been deleted, so the watch has ended.")

    def finish_in_background(self, scope: Scope) -> None:
        """Do what a quick ingest left, in a thread, until `close`."""
        from ingest.pipeline.background import BackgroundWork

        if self._background:
            self._background.stop()
        self._background = BackgroundWork(self.stores, scope)

    def read_scans(self, scope: Scope, on_progress: OnProgress = ignore_progress) -> None:
        """Do the OCR that a quick ingest left, for work that needs all the text but no vectors."""
        if self.exists():
            self._pipeline(on_progress).finish_text(scope)

    def refresh(self, sources: Iterable[str], scope: Scope) -> bool:
        """Read again or drop those files that have changed or are kept out. True if any were."""
        return self.exists() and self._pipeline().refresh(sources, scope)

    def stale(self, sources: Iterable[str]) -> set[str]:
        """Those that `refresh` has yet to read again or drop, as while another process writes."""
        from ingest.pipeline.changes import changes_in

        changes = changes_in(self.catalog, sources)
        return {*changes.to_read, *changes.to_drop}

    def remove(self, path: str | Path) -> int | None:
        """Erase a file or folder, and keep it out until it is ingested by name.

        Returns how many documents went, or None if there is no such path here or on disk.
        """
        if not self.exists():
            return None
        target = resolved(path)
        if not (os.path.exists(target) or self._knows(target)):
            # A bare name is enough, if only one file has it.
            if len(found := self.find(str(path))) != 1:
                return None
            target = found[0]
        removed = self._pipeline().forget(lambda editor: editor.remove(target))
        self.chroma.catch_up()
        return removed

    def forget_lapsed(self) -> None:
        """Erase the one-off paths that have gone or lain unused, unless another process writes."""
        roots = self.catalog.roots.by_path().values() if self.exists() else ()
        if any(root.one_off and root.has_lapsed() for root in roots):
            self._pipeline().forget(lambda editor: editor.forget_lapsed(), patience=0)

    def delete(self) -> None:
        """Delete the whole collection. The documents themselves are untouched."""
        if not self.exists():
            raise IbidError(f"There is no collection named {self.name}.")
        if self.options.chroma_url:
            self.chroma.drop()
        if self._stores:
            self._stores.stop_chroma()  # Windows would not delete its working folder.
        self.close()
        shutil.rmtree(self.folder)

    def is_empty(self, scope: Scope | None = None) -> bool:
        return not self.exists() or self.view(scope).is_empty()

    def documents(self, scope: Scope | None = None) -> list[DocumentInfo]:
        """As they were when they were last read."""
        return self.view(scope).documents() if self.exists() else []

    def current_documents(self, scope: Scope) -> list[DocumentInfo]:
        """As they are on disk now, and without any that have come to be kept out."""
        documents = self.documents(scope)
        if self.refresh([document.source for document in documents], scope):
            documents = self.documents(scope)
            stale = self.stale(document.source for document in documents)
            documents = [document for document in documents if document.source not in stale]
        return documents

    def find(self, name: str, scope: Scope | None = None) -> list[str]:
        """The documents that a path, folder, file name or glob means, in any letter case."""
        return matching(name, [document.source for document in self.documents(scope)])

    def find_stored(self, name: str) -> list[str]:
        """As `find`, but among all files: also one-off ones, and those that could not be read."""
        return matching(name, self.catalog.files.paths() if self.exists() else [])

    def sections(self, source: str | Path) -> Iterator[Section]:
        """A document's text, as it was read."""
        files = self.catalog.files if self.exists() else None
        record = files and (files.get(str(source)) or files.get(resolved(source)))
        if not record or not record.content:
            reason = f"was not read: {record.problem}" if record else "is not in the collection"
            raise IbidError(f"{tail_of(str(source))} {reason}.")
        return self.catalog.texts.sections(record.content)

    @property
    def embedder_name(self) -> str:
        """That of the model that made its vectors, or that would."""
        used = self.catalog.vectors.embedder()[0] if self.exists() else None
        return used or self.options.embedder or DEFAULT_EMBEDDER

    def status(self) -> Status:
        empty = Status(name=self.name, folder=str(self.folder), embedder=self.embedder_name)
        return status_of(self.catalog, self.view(), empty) if self.exists() else empty

    def check_indexes(self) -> list[str]:
        """Open the catalog and both indexes, and return a sentence for each repair."""
        return self.stores.check() if self.exists() else []

    def close(self) -> None:
        with self._opening:
            background, stores = self._background, self._stores
            self._background = self._stores = None
        if background:
            background.stop()
        if stores:
            stores.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open(self, *, create: bool) -> Stores:
        with self._opening:
            if self._stores and self._stores.is_deleted():
                self.close()
            if not self._stores:
                if not (create or self.exists()):
                    raise IbidError(f"There is no collection named {self.name}.")
                make_private(self.home)
                self._stores = Stores(make_private(self.folder), self.options)
            return self._stores

    def _pipeline(self, on_progress: OnProgress = ignore_progress) -> Pipeline:
        """Imported late, so that `status` and the like load no index."""
        from ingest.pipeline import Pipeline

        return Pipeline(self.stores, on_progress)

    def _sync(
        self, request: SyncRequest, quick: bool, on_progress: OnProgress, cluster: str | None = None
    ) -> IngestReport:
        from ingest.pipeline import Pipeline
        from ingest.pipeline.cluster import workers_at

        paths = resolved_paths(request.paths)
        for path in paths if request.purpose != "follow" else ():
            if not (os.path.exists(path) or self._knows(path)):
                raise IbidError(f"There is no file or folder {path}.")
        named = self.scope(paths) if request.is_one_off else self.scope().narrowed(paths)
        finished = named if quick or request.is_one_off else self.scope()
        with workers_at(cluster) as workers:
            stores = self._open(create=request.purpose != "follow")
            report = Pipeline(stores, on_progress, workers).ingest(request, finished, quick=quick)
            report.refused_workers = workers.refused
        stores.catalog.database.shrink()
        report.without_text = self.view(named).without_text()
        return report

    def _knows(self, path: str) -> bool:
        catalog = self.catalog if self.exists() else None
        return bool(catalog and (catalog.files.under(path) or path in catalog.roots.by_path()))


def _spellings(paths: Paths) -> list[str]:
    """Absolute paths that still run through their links, which may be repointed later."""
    return [str(Path(path).expanduser().absolute()) for path in listed_paths(paths)]
