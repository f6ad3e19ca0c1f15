"""A collection's catalog, its two indexes and its embedder, each opened when first needed."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from ingest.errors import IbidError
from ingest.options import DEFAULT_EMBEDDER, IndexOptions
from ingest.store.catalog import CATALOG_FILE, Catalog
from ingest.system.locks import file_lock

if TYPE_CHECKING:
    from ingest.encoders import Embedder
    from ingest.store.chroma import VectorIndex
    from ingest.store.keywords import KeywordIndex


class Stores:
    def __init__(self, folder: Path, options: IndexOptions) -> None:
        self.catalog = Catalog(folder)
        self.options = options
        self._opened = os.stat(folder / CATALOG_FILE)
        self._opening = threading.Lock()
        self._keywords: KeywordIndex | None = None
        self._chroma: VectorIndex | None = None

    def is_deleted(self) -> bool:
        """Whether another process has deleted the collection, and perhaps made a new one."""
        try:
            return not os.path.samestat(self._opened, os.stat(self.catalog.folder / CATALOG_FILE))
        except FileNotFoundError:
            return True

    @property
    def keywords(self) -> KeywordIndex:
        from ingest.store.keywords import KeywordIndex

        with self._opening:
            self._keywords = self._keywords or KeywordIndex(self.catalog)
            return self._keywords

    @property
    def chroma(self) -> VectorIndex:
        from ingest.store.chroma import VectorIndex

        with self._opening:
            self._chroma = self._chroma or VectorIndex(self.catalog, self.options)
            return self._chroma

    def embedder(self) -> Embedder:
        """The model that made the collection's vectors."""
        from ingest.encoders import load_embedder
        from ingest.encoders.model_cache import fingerprint

        name, made_with = self.catalog.vectors.embedder()
        if name and fingerprint(name) != made_with:
            raise IbidError(f"The model in {name} has changed. Run `ibid ingest` to embed again.")
        return load_embedder(name or DEFAULT_EMBEDDER, self.options)

    def lock(
        self, name: str, patience: float = -1, on_wait: Callable[[], None] | None = None
    ) -> AbstractContextManager[bool]:
        return file_lock(self.catalog.folder / f"{name}.lock", patience=patience, on_wait=on_wait)

    def check(self) -> list[str]:
        """Open the catalog and both indexes, and return a sentence for each repair."""
        self.catalog.database.check()
        repairs = ["The keyword index was rebuilt."] if self.keywords.catch_up() else []
        if self.catalog.vectors.any():
            rebuilt = self.chroma.catch_up()
            if self.chroma.count() != self.catalog.vectors.count():
                rebuilt = self.chroma.catch_up(rebuild=True)
            repairs += ["The vector index was rebuilt."] * rebuilt
        return repairs

    def stop_chroma(self) -> None:
        """End its process, and wait until it has."""
        if self._chroma:
            self._chroma.kill()

    def close(self) -> None:
        if self._chroma:
            self._chroma.close()
        self.catalog.database.close()
