"""What Chroma's process does for a collection; see `chroma.py` for why it is a process."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ingest.options import IndexOptions
from ingest.store.catalog import Catalog
from ingest.store.chroma_embedded import EmbeddedChroma
from ingest.store.chroma_queries import (
    CLOUD_BATCH,
    CLOUD_IDS,
    Neighbours,
    nearest_by_dropping,
    nearest_by_ids,
)
from ingest.store.chroma_server import ServedChroma
from ingest.system.locks import file_lock


class ChromaSession:
    def __init__(self, folder: Path, options: IndexOptions) -> None:
        self._catalog = catalog = Catalog(folder)
        self._is_served = bool(options.chroma_url)
        self._index = ServedChroma(catalog, options) if self._is_served else EmbeddedChroma(catalog)

    def connect(self) -> None:
        with self._opened():
            pass

    def advance(self, end: int, rebuild: bool) -> tuple[bool, float]:
        """Follow the catalog's log one step towards `end`. Other processes get a turn between.

        Returns whether the index was empty, and the share of the way that it has come.
        """
        with self._opened(rebuild) as last:
            return self._index.position == 0, self._index.step(min(end, last))

    def nearest(self, vectors: Any, limit: int, among: Sequence[range] | None) -> list[list[int]]:
        found = self._neighbours(
            vectors, min(limit, CLOUD_BATCH) if self._is_served else limit, among
        )
        return [[number for _, number in row] for row in found]

    def count(self) -> int:
        with self._synced():
            return self._index.count()

    def drop(self) -> None:
        self._index.drop()

    def _neighbours(self, vectors: Any, limit: int, among: Sequence[range] | None) -> Neighbours:
        if among is None:
            with self._synced():
                return self._index.query(vectors, limit)
        if sum(map(len, among)) > CLOUD_IDS:
            with self._synced():
                if found := nearest_by_dropping(self._index, vectors, limit, among):
                    return found
        # Listed before the index is synced, since Chroma rejects an id that it does not have.
        if not (numbers := self._catalog.vectors.embedded(among)):
            return []
        batch = CLOUD_IDS if self._is_served else len(numbers)
        with self._synced():
            return nearest_by_ids(self._index, vectors, limit, numbers, batch)

    @contextmanager
    def _synced(self) -> Iterator[None]:
        with self._opened() as end:
            while self._index.step(end) < 1:
                pass
            yield

    @contextmanager
    def _opened(self, rebuild: bool = False) -> Iterator[int]:
        """Yield the end of the catalog's log."""
        index = self._index
        with file_lock(self._catalog.folder / "chroma.lock"):
            epoch, end = self._catalog.vectors.position()
            if rebuild or not index.load() or index.epoch != epoch or index.position > end:
                index.start_over(epoch)
            yield end
            index.save()


# Chroma configures itself from these, and could be sent to another server by them.
for _name in [name for name in os.environ if name.upper().startswith("CHROMA_")]:
    del os.environ[_name]
