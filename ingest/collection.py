"""A named set of documents: the one door to ingesting, inspecting and forgetting them."""

from __future__ import annotations

import os
import re
import shutil
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ingest.discovery.lookup import matching
from ingest.document import Section
from ingest.errors import IbidError
from ingest.options import DEFAULT_EMBEDDER, IndexOptions
from ingest.reports import DocumentInfo, IngestReport, OnProgress, Status, ignore_progress
from ingest.store.catalog import CATALOG_FILE, Catalog
from ingest.system.paths import Paths, data_folder, make_private, resolved, resolved_paths

if TYPE_CHECKING:
    from ingest.pipeline import Syncer
    from ingest.store.chroma import VectorIndex

_NAME = re.compile(r"\w[\w.-]{0,63}")


def list_collections(home: Path | None = None) -> list[str]:
    catalogs = ((home or data_folder()) / "collections").glob(f"*/{CATALOG_FILE}")
    return sorted(catalog.parent.name for catalog in catalogs)


class Collection:
    """Nothing is created on disk until the first ingest. Safe to share between threads."""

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
        self._home = Path(home).expanduser().absolute() if home else data_folder()
        self.folder = self._home / "collections" / name
        self._opening = threading.RLock()
        self._catalog: Catalog | None = None
        self._chroma: VectorIndex | None = None
        self._syncer: Syncer | None = None

    def exists(self) -> bool:
        return (self.folder / CATALOG_FILE).exists()

    @property
    def catalog(self) -> Catalog:
        with self._opening:
            if self._catalog is None:
                make_private(self._home)
                self._catalog = Catalog(make_private(self.folder))
            return self._catalog

    @property
    def chroma(self) -> VectorIndex:
        with self._opening:
            if self._chroma is None:
                from ingest.store.chroma import VectorIndex

                self._chroma = VectorIndex(self.catalog, self.options)
            return self._chroma

    @property
    def syncer(self) -> Syncer:
        """The indexes and all that writes to them, which `status` and the like never import."""
        with self._opening:
            if self._syncer is None:
                from ingest.pipeline import Syncer

                self._syncer = Syncer(self.catalog, self.chroma, self.options)
            return self._syncer

    def ingest(
        self,
        paths: Paths = (),
        *,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        quick: bool = False,
        on_progress: OnProgress = ignore_progress,
    ) -> IngestReport:
        """Add files and folders or bring them up to date; with no paths, all that are known.

        `quick` returns once the text is searchable, with vectors only if they take a moment.
        """
        named = resolved_paths(paths)
        if not named and not (self.exists() and self.catalog.files.roots()):
            raise IbidError(f"The collection {self.name} is empty. Name a folder to ingest.")
        for path in named:
            if not os.path.exists(path) and not (self.exists() and self.catalog.files.under(path)):
                raise IbidError(f"There is no file or folder {path}.")
        return self.syncer.ingest(named, include, exclude, quick, on_progress)

    def watch(
        self,
        paths: Paths = (),
        *,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        on_progress: OnProgress = ignore_progress,
    ) -> Iterator[IngestReport]:
        """Ingest, then again after each change, for as long as the caller goes on asking."""
        from ingest.pipeline.watch import watch

        named = resolved_paths(paths)
        yield self.ingest(named, include=include, exclude=exclude, on_progress=on_progress)
        yield from watch(self.syncer, named, on_progress)

    def finish_in_background(self) -> None:
        """Do what a quick ingest left, in a thread, until `close`."""
        if self.exists():
            self.syncer.finish_in_background()

    def refresh(self, sources: Iterable[str]) -> bool:
        """Read again those files that have changed or gone. True if any had."""
        return self.exists() and self.syncer.refresh(sources)

    def remove(self, path: str | Path) -> int:
        """Forget a file or folder, leaving none of its text. Return how many documents went."""
        target = resolved(path)
        if not self.exists():
            return 0
        files = self.catalog.files
        if not files.under(target) and all(root.path != target for root in files.roots()):
            # A bare name is enough, if only one file has it.
            found = [] if os.path.exists(target) else self.find(str(path))
            if len(found) != 1:
                return 0
            target = found[0]
        return self.syncer.remove(target)

    def delete(self) -> None:
        """Delete the whole collection. The documents themselves are untouched."""
        if not self.exists():
            raise IbidError(f"There is no collection named {self.name}.")
        if self.options.chroma_url:
            self.chroma.drop()
        self.close()
        shutil.rmtree(self.folder)

    def is_empty(self) -> bool:
        return not (self.exists() and self.catalog.files.any_document())

    def documents(self, within: Paths = ()) -> list[DocumentInfo]:
        return self.catalog.files.documents(resolved_paths(within)) if self.exists() else []

    def find(self, name: str, within: Paths = ()) -> list[str]:
        """The documents that a path, folder, file name or glob means, in any letter case."""
        return matching(name, [document.source for document in self.documents(within)])

    def sections(self, source: str | Path) -> Iterator[Section]:
        """A document's text, as it was read."""
        record = self.catalog.files.get(resolved(source)) if self.exists() else None
        if not record or not record.content:
            reason = f"was not read: {record.problem}" if record else "is not in the collection"
            raise IbidError(f"{source} {reason}.")
        return self.catalog.texts.sections(record.content)

    def status(self) -> Status:
        embedder = self.options.embedder or DEFAULT_EMBEDDER
        if not self.exists():
            return Status(self.name, str(self.folder), [], 0, 0, 0, 0, 0, embedder, [], [], 0)
        catalog = self.catalog
        documents, pages = catalog.files.totals()
        return Status(
            name=self.name,
            folder=str(self.folder),
            paths=[root.path for root in catalog.files.roots() if not root.forgotten],
            documents=documents,
            pages=pages,
            passages=catalog.texts.count(),
            awaiting_vectors=catalog.vectors.count_awaited(),
            awaiting_ocr=len(catalog.texts.awaiting_ocr()),
            embedder=catalog.vectors.embedder()[0] or embedder,
            failed=catalog.files.failures(),
            without_text=catalog.texts.without_text(),
            disk_bytes=_disk_bytes(self.folder),
        )

    def check_indexes(self) -> list[str]:
        """Open the catalog and both indexes, and return a sentence for each repair."""
        return self.syncer.check() if self.exists() else []

    def close(self) -> None:
        with self._opening:
            syncer, chroma, catalog = self._syncer, self._chroma, self._catalog
            self._syncer = self._chroma = self._catalog = None
        if syncer:
            syncer.close()
        if chroma:
            chroma.close()
        if catalog:
            catalog.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _disk_bytes(folder: Path) -> int:
    total = 0
    for file in folder.rglob("*"):
        with suppress(OSError):  # An ingest may be replacing it.
            total += file.stat().st_size if file.is_file() else 0
    return total
