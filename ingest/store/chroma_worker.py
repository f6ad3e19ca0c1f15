"""The code that touches Chroma. It runs in a worker process; see `chroma.py` for why."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import chromadb
from chromadb.api import ClientAPI
from chromadb.config import DEFAULT_DATABASE, DEFAULT_TENANT, Settings

from ingest.options import IndexOptions
from ingest.store.catalog import Catalog
from ingest.store.chroma_queries import (
    CLOUD_BATCH,
    CLOUD_IDS,
    nearest_by_dropping,
    nearest_by_ids,
    nearest_of_all,
)
from ingest.store.seal import chroma_seal
from ingest.system.locks import file_lock
from ingest.system.network import is_loopback

STEP = 5000
"""About how many vectors one write takes. Other processes get their turn between writes."""
_HNSW: Any = {"space": "cosine", "ef_construction": 100, "ef_search": 400, "max_neighbors": 16}
# Whatever Chroma has not flushed, it replays at every start.
_FLUSH_AT_ONCE = {"sync_threshold": 2}


@dataclass
class _State:
    catalog: str
    epoch: int
    position: int = 0
    dropped: int = 0
    build: str = field(default_factory=lambda: os.urandom(8).hex())
    """Tells this index from one that another process built anew to the same position."""


class ChromaSession:
    _collection: chromadb.Collection

    def __init__(self, folder: Path, options: IndexOptions) -> None:
        self._catalog = Catalog(folder)
        self._options = options
        self._embedded = not options.chroma_url
        self._folder = folder / "chroma"
        self._seal = chroma_seal(folder)
        self._name = f"ibid-{self._catalog.id}"
        self._client: ClientAPI | None = None
        self._state = _State("", 0)

    def connect(self) -> None:
        with self._opened():
            pass

    def advance(self, rebuild: bool) -> tuple[int, int]:
        """Follow the catalog's log for one step. Return the positions before and after."""
        with self._opened(rebuild):
            start = self._state.position
            self._step()
            return start, self._state.position

    def nearest(self, vectors: Any, limit: int, among: Sequence[range] | None) -> list[list[int]]:
        limit = limit if self._embedded else min(limit, CLOUD_BATCH)
        if among is None:
            with self._opened():
                return nearest_of_all(self._synced(), vectors, limit)
        if sum(map(len, among)) > CLOUD_IDS:
            with self._opened():
                if found := nearest_by_dropping(self._synced(), vectors, limit, among):
                    return found
        # Listed before the index is synced, since Chroma rejects an id that it does not have.
        if not (numbers := self._catalog.vectors.embedded(among)):
            return []
        batch = len(numbers) if self._embedded else CLOUD_IDS
        with self._opened():
            return nearest_by_ids(self._synced(), vectors, limit, numbers, batch)

    def count(self) -> int:
        with self._opened():
            return self._synced().count()

    def drop(self) -> None:
        with suppress(chromadb.errors.NotFoundError):
            self._connect().delete_collection(self._name)

    def _synced(self) -> chromadb.Collection:
        while self._step():
            pass
        return self._collection

    def _step(self) -> bool:
        """False if there was nothing to do."""
        state = self._state
        changes = self._catalog.vectors.changes_after(state.position, STEP)
        if not changes:
            return False
        is_empty = state.position == 0 and not self._collection.count()
        added: set[int] = set()
        dropped: set[int] = set()
        for position, span, went in changes:
            (dropped if went else added).update(span)
            state.position = position
            if len(added) + len(dropped) >= STEP:
                break
        if dropped and not is_empty:
            self._delete(sorted(dropped))
        self._add(sorted(added - dropped))
        self._collection.modify(metadata=vars(state))
        # Deleted vectors stay in the graph, where they cost space and recall.
        if state.dropped > self._collection.count():
            self._start_over()
        return True

    def _delete(self, numbers: list[int]) -> None:
        before = self._collection.count()
        for batch in self._batches(numbers):
            self._collection.delete([str(number) for number in batch])
        self._state.dropped += before - self._collection.count()

    def _add(self, numbers: list[int]) -> None:
        for batch in self._batches(numbers):
            present, vectors = self._catalog.vectors.of(batch)
            if present:
                self._collection.upsert([str(number) for number in present], vectors)

    def _batches(self, numbers: list[int]) -> list[list[int]]:
        size = STEP if self._embedded else CLOUD_BATCH
        return [numbers[start : start + size] for start in range(0, len(numbers), size)]

    @contextmanager
    def _opened(self, rebuild: bool = False) -> Iterator[None]:
        with file_lock(self._folder.with_suffix(".lock")):
            if not self._embedded or (sealed := self._seal.state()) != vars(self._state):
                if self._embedded:
                    # Embedded Chroma does not see another process's writes until it is reopened.
                    self._disconnect()
                    rebuild = rebuild or not sealed
                rebuild = rebuild or not self._load()
            epoch, end = self._catalog.vectors.position()
            if rebuild or self._state.epoch != epoch or self._state.position > end:
                self._start_over()
            yield
            if self._embedded:
                self._seal.close(vars(self._state))  # Even reading touches Chroma's files.

    def _load(self) -> bool:
        try:
            self._collection = self._connect().get_collection(self._name, embedding_function=None)
        except chromadb.errors.NotFoundError:
            return False
        self._state = _State(**self._collection.metadata)
        return True

    def _start_over(self) -> None:
        if self._embedded:
            self._disconnect()
            shutil.rmtree(self._folder, ignore_errors=True)
        else:
            self.drop()
        self._state = _State(self._catalog.id, self._catalog.vectors.position()[0])
        self._collection = self._connect().create_collection(
            self._name,
            configuration={"hnsw": _HNSW | _FLUSH_AT_ONCE if self._embedded else _HNSW},
            metadata=vars(self._state),
            embedding_function=None,
        )

    def _connect(self) -> ClientAPI:
        self._client = self._client or self._new_client()
        return self._client

    def _new_client(self) -> ClientAPI:
        options = self._options
        settings = Settings(anonymized_telemetry=False)
        if not options.chroma_url:
            return chromadb.PersistentClient(self._folder, settings)
        if options.chroma_url == "cloud":
            return chromadb.CloudClient(
                options.chroma_tenant, options.chroma_database, options.chroma_key, settings
            )
        if is_loopback(options.chroma_url):
            os.environ["no_proxy"] = "*"  # Its client has no such option, and this process is ours.
        return chromadb.HttpClient(
            options.chroma_url,
            headers={"X-Chroma-Token": options.chroma_key} if options.chroma_key else None,
            settings=settings,
            tenant=options.chroma_tenant or DEFAULT_TENANT,
            database=options.chroma_database or DEFAULT_DATABASE,
        )

    def _disconnect(self) -> None:
        if self._client:
            self._client.close()  # type: ignore[attr-defined]
            self._client = None


# Chroma configures itself from these, and could be sent to another server by them.
for _name in [name for name in os.environ if name.upper().startswith("CHROMA_")]:
    del os.environ[_name]
