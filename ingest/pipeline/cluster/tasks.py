"""What runs in a Dask worker. It calls the same functions as an ingest on one machine does."""

import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ingest.errors import IbidError
from ingest.options import IndexOptions
from ingest.pipeline.cluster.build import Build, difference, installed_build
from ingest.pipeline.workers import Calls, ReaderProcesses
from ingest.system.scratch import ScratchFolder, delete_abandoned

IDLE_SECONDS = 20
"""Readers are ended after this long without work, so that they remember no document."""
SAME_VECTOR = 0.99
PROBE = "Which model gives this sentence its vector?"
_MOST_READERS = 1024  # Dask's threads are the real limit.
_LOADED = installed_build()


def objection(wanted: Build) -> str:
    """Why this worker must not be used, if so. Its readers load what is on the disk by then."""
    stale = difference(_LOADED, wanted) and "has not been restarted since ibid was updated"
    return difference(installed_build(), wanted) or stale


def perform(wanted: Build, request: bytes, *content: bytes) -> bytes | str:
    """The pickled result, or why this worker cannot do the work.

    Both ways it is bytes, so that the scheduler has nothing to unpack. The build is checked again
    since another worker may have taken this one's address.
    """
    if reason := difference(_LOADED, wanted):
        return reason
    try:
        function, arguments = pickle.loads(request)
        return pickle.dumps(function(*arguments, *content))
    except Exception as error:
        return f"failed ({str(error).rstrip('.') or type(error).__name__})"


def run_on_file(
    function: Callable[..., Any], calls: Calls, bounds: tuple[int, int], name: str, content: bytes
) -> list[Any]:
    with _bench.in_use() as (processes, scratch), TemporaryDirectory(dir=scratch) as folder:
        (path := Path(folder, name)).write_bytes(content)
        return [processes.run(function, (path, *call), *bounds) for call in calls]


def embed(name: str, texts: list[str], probe: Any) -> Any:
    """`probe` is the vector that the coordinator's copy of the model gives to PROBE."""
    if _probe_vector(name) @ probe < SAME_VECTOR:
        raise IbidError(f"its copy of {name} gives other vectors")
    return _embedder(name).embed(texts)


@cache
def _probe_vector(name: str) -> Any:
    return _embedder(name).embed([PROBE])[0]


def _embedder(name: str) -> Any:
    from ingest.encoders import load_embedder

    return load_embedder(name, IndexOptions())


class _Bench:
    """A worker's reader processes and scratch folder, which last for as long as work comes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: tuple[ReaderProcesses, ScratchFolder] | None = None
        self._users = 0
        self._timer: threading.Timer | None = None

    @contextmanager
    def in_use(self) -> Iterator[tuple[ReaderProcesses, Path]]:
        with self._lock:
            if not self._held:
                delete_abandoned()
                self._held = ReaderProcesses(_MOST_READERS), ScratchFolder()
            processes, scratch = self._held
            self._users += 1
        try:
            yield processes, scratch.path
        finally:
            with self._lock:
                self._users -= 1
                if self._timer:
                    self._timer.cancel()
                self._timer = threading.Timer(IDLE_SECONDS, self._clear)
                self._timer.daemon = True
                self._timer.start()

    def _clear(self) -> None:
        with self._lock:
            if self._held and not self._users:
                for each in self._held:
                    each.close()
                self._held = None


_bench = _Bench()
