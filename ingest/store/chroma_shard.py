"""One embedded Chroma database, which holds the vectors of a range of passages.

Chroma stores four bytes for each dimension, so a large shard is given only the principal
components of its vectors. It finds spare candidates, and the catalog's vectors put them in order.
"""

import math
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chromadb
import numpy as np
from chromadb.api import ClientAPI
from chromadb.config import Settings

from ingest.store.catalog.vectors import StoredVectors
from ingest.store.chroma_queries import Neighbours

REDUCED_FROM = 2000
"""Fewer vectors than this take little room, and say too little of those that may follow."""
KEPT_SHARE = 0.4
"""Of the dimensions. With the default model they hold nine tenths of a vector's squared length."""
FEWEST_DIMENSIONS = 160
FITTED_ON = 4000
SPARE_CANDIDATES = 150
WRITE_BATCH = 1000
"""Chroma's file keeps the room that its largest write took."""

_NAME = "vectors"
_HNSW: Any = {
    "space": "ip",  # The vectors have unit length.
    "ef_construction": 100,
    "ef_search": 300,
    "max_neighbors": 16,
    "sync_threshold": 2,  # Whatever Chroma has not flushed, it replays at every start.
}


@dataclass
class ShardState:
    start: int
    """Its first passage number. It reaches to the start of the next shard."""
    position: int = 0
    """How far it has followed the catalog's log."""
    built: int = 0
    """How many vectors it was built with."""
    changed: int = 0
    """How many it has gained or lost since."""
    count: int = 0


class Shard:
    """An empty one has no files."""

    def __init__(self, parent: Path, stored: StoredVectors, state: ShardState) -> None:
        self.state = state
        self._folder = parent / str(state.start)
        self._stored = stored
        self._client: ClientAPI | None = None
        self._components: Any = None

    def is_worn_by(self, added: int, dropped: int) -> bool:
        """Whether to build it anew: deleted vectors stay in the graph, and components age."""
        state = self.state
        if not dropped and 0 < state.count < REDUCED_FROM - added:
            return False
        return state.changed + added + dropped > state.built / 2

    def build(self, numbers: list[int]) -> None:
        self.close()
        if self._folder.exists():
            shutil.rmtree(self._folder)
        self.state.built, self.state.changed, self.state.count = len(numbers), 0, 0
        if not numbers:
            return
        self._folder.mkdir()
        if len(numbers) >= REDUCED_FROM:
            _, sample = self._stored.of(numbers[:: math.ceil(len(numbers) / FITTED_ON)])
            if (components := _principal_components(sample)) is not None:
                np.save(self._folder / "components.npy", components.astype(np.float16))
        self._write(numbers, [])

    def update(self, added: list[int], dropped: list[int]) -> None:
        if added or dropped:
            self.state.changed += len(added) + len(dropped)
            self._write(added, dropped)

    def query(self, vectors: Any, limit: int, among: Sequence[int] | None) -> Neighbours:
        collection = self._opened()
        found = collection.query(
            self._reduced(vectors),
            n_results=limit if self._components is None else limit + SPARE_CANDIDATES,
            ids=None if among is None else [*map(str, among)],
            include=[],
        )
        rows = []
        for vector, ids in zip(vectors, found["ids"], strict=True):
            present, stored = self._stored.of([*map(int, ids)])
            distances = (1 - stored @ vector).tolist() if present else []
            rows.append(sorted(zip(distances, present, strict=True))[:limit])
        return rows

    def close(self) -> None:
        if self._client:
            self._client.close()  # type: ignore[attr-defined]
            self._client = None

    def _write(self, added: list[int], dropped: list[int]) -> None:
        collection = self._opened()
        for start in range(0, len(dropped), WRITE_BATCH):
            collection.delete([*map(str, dropped[start : start + WRITE_BATCH])])
        for start in range(0, len(added), WRITE_BATCH):
            present, vectors = self._stored.of(added[start : start + WRITE_BATCH])
            if present:
                collection.add([*map(str, present)], self._reduced(vectors))
        self.state.count = collection.count()

    def _reduced(self, vectors: Any) -> Any:
        return vectors if self._components is None else vectors @ self._components

    def _opened(self) -> chromadb.Collection:
        if not self._client:
            file = self._folder / "components.npy"
            self._components = np.load(file).astype(np.float32) if file.exists() else None
            client = chromadb.PersistentClient(self._folder, Settings(anonymized_telemetry=False))
            self._collection = client.get_or_create_collection(
                _NAME, configuration={"hnsw": _HNSW}, embedding_function=None
            )
            self._client = client
        return self._collection


def _principal_components(sample: Any) -> Any:
    """As columns. None if the vectors are short enough as they are."""
    dimensions = sample.shape[1]
    kept = max(FEWEST_DIMENSIONS, 16 * math.ceil(dimensions * KEPT_SHARE / 16))
    # Not centred, since it is inner products that must stay the same.
    return np.linalg.eigh(sample.T @ sample)[1][:, -kept:] if kept < dimensions else None
