"""The vector index: Chroma, kept in step with the catalog.

Chroma runs in a process of its own. Its long import then overlaps ours, a damaged index cannot
crash us, and calls to a server get the timeout that its client lacks.
"""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ingest.errors import IbidError
from ingest.options import IndexOptions
from ingest.reports import OnProgress, Progress, ignore_progress
from ingest.store.catalog import Catalog
from ingest.store.chroma_sizes import SERVER_VECTORS, SHARD_VECTORS
from ingest.store.seal import chroma_seal
from ingest.system.worker import Worker

if TYPE_CHECKING:
    from ingest.encoders.local import Vectors

EMBEDDED_SECONDS = 600
SERVER_WRITE_SECONDS = 180
SERVER_READ_SECONDS = 20


class VectorIndex:
    def __init__(self, catalog: Catalog, options: IndexOptions) -> None:
        self._catalog = catalog
        self._options = options
        # Chroma reads a .env in its working folder.
        self._worker = Worker(preload="ingest.store.chroma_worker", folder=catalog.folder)
        self._lock = threading.RLock()
        self._position: tuple[int, int] | None = None
        self._has_answered = False

    def start(self) -> None:
        self._worker.start()

    @property
    def is_loading(self) -> bool:
        return not self._has_answered

    @property
    def best_batch(self) -> int:
        """How many new vectors a long ingest should gather before each `catch_up`."""
        return SERVER_VECTORS if self._options.chroma_url else SHARD_VECTORS

    def catch_up(self, on_progress: OnProgress = ignore_progress, *, rebuild: bool = False) -> bool:
        """Bring the index in sync with the catalog. True if it was filled from nothing."""
        with self._lock:
            position = self._catalog.vectors.position()
            if not rebuild and (position == self._position or self._sealed_at(position)):
                return False
            try:
                filled = self._follow_log(position[1], on_progress, rebuild)
            except IbidError:
                if rebuild or self._options.chroma_url:
                    raise
                return self.catch_up(on_progress, rebuild=True)
            self._position = position
            return filled

    def _sealed_at(self, position: tuple[int, int]) -> bool:
        """Whether the embedded index is whole and in sync. This does not start Chroma."""
        state = {} if self._options.chroma_url else chroma_seal(self._catalog.folder).state()
        return (state.get("epoch"), state.get("position")) == position

    def _follow_log(self, end: int, on_progress: OnProgress, rebuild: bool) -> bool:
        if self._options.chroma_url:
            self._call("connect")  # Finds a silent server long before a write would give up.
        was_empty, share = self._call("advance", end, rebuild, seconds=SERVER_WRITE_SECONDS)
        total = self._catalog.vectors.count() if share < 1 else 0
        while share < 1:
            on_progress(Progress("indexing", int(share * total), total))
            _, share = self._call("advance", end, False, seconds=SERVER_WRITE_SECONDS)
        return bool(was_empty and end)

    def nearest(
        self, vectors: Vectors, limit: int, among: Sequence[range] | None = None
    ) -> list[list[int]]:
        """For each vector, the numbers of the closest passages, in those spans if given."""
        with self._lock:
            self.catch_up()
            try:
                found: list[list[int]] = self._call("nearest", vectors, limit, among)
                if all(found) or among is not None:
                    return found
            except IbidError:
                if self._options.chroma_url:
                    raise
            self.catch_up(rebuild=True)
            return list(self._call("nearest", vectors, limit, among))

    def count(self) -> int:
        return int(self._call("count"))

    def drop(self) -> None:
        self._call("drop")

    def close(self) -> None:
        self._worker.close()

    def kill(self) -> None:
        """End Chroma's process and wait for it, so that its folder can be deleted."""
        self._worker.kill()

    def _call(self, method: str, *arguments: object, seconds: int = 0) -> Any:
        url = self._options.chroma_url
        try:
            result = self._worker.call(
                _call_session,
                *(self._catalog.folder, self._options, method, arguments),
                timeout=(seconds or SERVER_READ_SECONDS) if url else EMBEDDED_SECONDS,
            )
        except Exception as error:
            self._worker.kill()
            self._position = None
            cause = str(error).partition("\n")[0][:200].rstrip(".")
            if key := self._options.chroma_key:
                cause = cause.replace(key, "...")
            which = "The Chroma server" if url else f"Chroma, in {self._catalog.folder},"
            remedy = "that it is up" if url else "that the disk has space"
            if "ImportError" in cause or "ModuleNotFoundError" in cause:
                remedy = "that ibid is installed whole"
            raise IbidError(
                f"{which} failed ({cause}). Nothing is lost: check {remedy}, and try again."
            ) from error
        self._has_answered = True
        return result


def _call_session(folder: Path, options: IndexOptions, method: str, arguments: Any) -> Any:
    return getattr(_session(folder, options), method)(*arguments)


@cache
def _session(folder: Path, options: IndexOptions) -> object:
    from ingest.store.chroma_worker import ChromaSession

    return ChromaSession(folder, options)
