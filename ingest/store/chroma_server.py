"""A collection's vectors on a Chroma server, whole and in one of its collections."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import chromadb
from chromadb.api import ClientAPI
from chromadb.config import DEFAULT_DATABASE, DEFAULT_TENANT, Settings

from ingest.options import IndexOptions
from ingest.store.catalog import Catalog
from ingest.store.chroma_queries import CLOUD_BATCH, Neighbours
from ingest.store.chroma_sizes import SERVER_VECTORS
from ingest.system.network import is_loopback

_HNSW: Any = {"space": "cosine", "ef_construction": 100, "ef_search": 400, "max_neighbors": 16}


class ServedChroma:
    """The server keeps, in the collection's metadata, how far it has followed the catalog's log."""

    _collection: chromadb.Collection

    def __init__(self, catalog: Catalog, options: IndexOptions) -> None:
        self._catalog = catalog
        self._options = options
        self._name = f"ibid-{catalog.id}"
        self.epoch = self.position = self._dropped = 0

    def load(self) -> bool:
        """False if the server does not have it."""
        try:
            self._collection = self._client.get_collection(self._name, embedding_function=None)
        except chromadb.errors.NotFoundError:
            return False
        state = self._collection.metadata
        self.epoch, self.position = state["epoch"], state["position"]
        self._dropped = state["dropped"]
        return True

    def save(self) -> None:
        """Each step has saved itself."""

    def start_over(self, epoch: int) -> None:
        self.drop()
        self.epoch, self.position, self._dropped = epoch, 0, 0
        self._collection = self._client.create_collection(
            self._name, configuration={"hnsw": _HNSW}, metadata=self._state, embedding_function=None
        )

    def drop(self) -> None:
        with suppress(chromadb.errors.NotFoundError):
            self._client.delete_collection(self._name)

    def step(self, end: int) -> float:
        """Return the share of the way to `end` that it has come."""
        if self.position >= end:
            return 1
        changes = self._catalog.vectors.changes(self.position, end, most=SERVER_VECTORS)
        if changes.dropped and (before := self.count()):
            for batch in _batches(changes.dropped):
                self._collection.delete([*map(str, batch)])
            self._dropped += before - self.count()
        for batch in _batches(changes.added):
            present, vectors = self._catalog.vectors.of(batch)
            if present:
                self._collection.upsert([*map(str, present)], vectors)
        self.position = changes.position
        self._collection.modify(metadata=self._state)
        # Deleted vectors stay in the graph, where they cost space and recall.
        if self._dropped > self.count():
            self.start_over(self.epoch)
        return self.position / end

    def count(self) -> int:
        return self._collection.count()

    def query(self, vectors: Any, limit: int, among: Sequence[int] | None = None) -> Neighbours:
        ids = None if among is None else [*map(str, among)]
        found = self._collection.query(vectors, n_results=limit, ids=ids, include=["distances"])
        rows = zip(found["distances"] or [], found["ids"], strict=True)
        return [[*zip(distances, map(int, ids), strict=True)] for distances, ids in rows]

    @property
    def _state(self) -> dict[str, int]:
        return {"epoch": self.epoch, "position": self.position, "dropped": self._dropped}

    @cached_property
    def _client(self) -> ClientAPI:
        options = self._options
        settings = Settings(anonymized_telemetry=False)
        if options.chroma_url == "cloud":
            return chromadb.CloudClient(
                options.chroma_tenant, options.chroma_database, options.chroma_key, settings
            )
        assert options.chroma_url
        if is_loopback(options.chroma_url):
            os.environ["no_proxy"] = "*"  # Its client has no such option, and this process is ours.
        return chromadb.HttpClient(
            options.chroma_url,
            headers={"X-Chroma-Token": options.chroma_key} if options.chroma_key else None,
            settings=settings,
            tenant=options.chroma_tenant or DEFAULT_TENANT,
            database=options.chroma_database or DEFAULT_DATABASE,
        )


def _batches(numbers: list[int]) -> list[list[int]]:
    return [numbers[start : start + CLOUD_BATCH] for start in range(0, len(numbers), CLOUD_BATCH)]
