"""Load large tables for SQL beside the rest of an ingest, so that no query waits for that."""

from collections.abc import Container
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self

from ingest.limits import READ_SECONDS, READER_MEMORY_BYTES
from ingest.store.catalog import Catalog
from ingest.store.tables.cache import cached_tables
from ingest.system.worker import Worker

LARGE_PASSAGES = 5000
"""About 4 MB of text. The tables of a smaller file load in the time that a query takes anyway."""


class LargeTables:
    """Leaving it waits for the loads. One that fails is left to the first query, which says why."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="tables")
        self._worker = Worker()

    def start_loading(self, paths: Container[str]) -> None:
        digests = self._catalog.texts.with_tables(LARGE_PASSAGES)
        for content, copies in self._catalog.files.paths_of(digests).items():
            if source := next((path for path in copies if path in paths), None):
                self._thread.submit(self._load_in_child, digests[content], source)

    def _load_in_child(self, digest: str, source: str) -> None:
        arguments = self._catalog.folder, digest, source
        self._worker.call(_load, *arguments, timeout=READ_SECONDS, memory=READER_MEMORY_BYTES)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        try:
            self._thread.shutdown(wait=not failure)
        finally:  # Ctrl-C may also come during the wait.
            self._thread.shutdown(wait=False, cancel_futures=True)
            self._worker.kill()


def _load(folder: Path, digest: str, source: str) -> None:
    cached_tables(Catalog(folder), digest, source)
