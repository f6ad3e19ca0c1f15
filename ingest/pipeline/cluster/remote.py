"""A cluster as `Workers`.

A file is never failed on a worker's word that its reader died, nor because workers were lost. Such
a call is made again on this machine, whose verdict counts.
"""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anyio.from_thread import BlockingPortal

from ingest import limits
from ingest.encoders.model_cache import SERVED_PREFIXES
from ingest.errors import Unreadable
from ingest.pipeline.cluster import tasks
from ingest.pipeline.cluster.dispatch import Dispatcher, Upload
from ingest.pipeline.workers import (
    THIS_MACHINE,
    Calls,
    Capacity,
    Crashed,
    FileAtWork,
    Inaccessible,
    LocalFile,
    PastLimit,
    Result,
    ahead_of_use,
)
from ingest.reports import Problem

if TYPE_CHECKING:
    from ingest.encoders import Embedder
    from ingest.encoders.local import Vectors

MOST_TASKS = 1024
TASKS_AHEAD_PER_THREAD = 4
BYTES_AHEAD = 1_000_000_000
PAGES_PER_TASK = 16
"""A worker needs the whole of a scanned file for any page of it, so it is given several."""


class Cluster:
    def __init__(self, portal: BlockingPortal, dispatcher: Dispatcher) -> None:
        self._portal = portal
        self._dispatcher = dispatcher

    @property
    def capacity(self) -> Capacity:
        ahead = min(TASKS_AHEAD_PER_THREAD * max(self._dispatcher.roster.threads, 1), MOST_TASKS)
        return Capacity(MOST_TASKS, ahead, BYTES_AHEAD, PAGES_PER_TASK)

    @property
    def refused(self) -> list[Problem]:
        return list(self._dispatcher.roster.refused)

    def take(self, file: LocalFile) -> FileAtWork:
        return _RemoteFile(file, self._portal, self._dispatcher)

    def embed(
        self, name: str, embedder: Embedder, batches: Iterable[list[str]]
    ) -> Iterator[Iterable[Vectors]]:
        # A server's key stays on this machine, and so does a model's folder.
        if name.startswith(SERVED_PREFIXES) or Path(name).is_absolute():
            yield from THIS_MACHINE.embed(name, embedder, batches)
            return
        [probe] = embedder.embed([tasks.PROBE])

        def start(texts: list[str]) -> Future[Any]:
            request = pickle.dumps((tasks.embed, (name, texts, probe)))
            return self._portal.start_task_soon(self._dispatcher.run, request)

        started = ((texts, start(texts) if texts else None) for texts in batches)
        for texts, future in ahead_of_use(started, self):
            if not future:
                yield ()
            elif done := future.result():
                yield pickle.loads(done[1])
            else:
                yield embedder.embed(texts)


class _RemoteFile:
    def __init__(self, file: LocalFile, portal: BlockingPortal, dispatcher: Dispatcher) -> None:
        self._file = file
        self._portal = portal
        self._dispatcher = dispatcher
        self._upload = Upload(file.path)

    def run(self, function: Callable[..., Result], calls: Calls) -> list[Result | Unreadable]:
        bounds = limits.READ_SECONDS, limits.READER_MEMORY_BYTES
        request = pickle.dumps((tasks.run_on_file, (function, calls, bounds, self._file.path.name)))
        done = self._portal.call(self._dispatcher.run, request, self._upload)
        if self._upload.is_closed:
            return [Inaccessible("cancelled") for _ in calls]
        if not done:
            return self._file.run(function, calls)
        node, outcomes = done[0], pickle.loads(done[1])
        for number, outcome in enumerate(outcomes):
            if isinstance(outcome, Crashed | PastLimit):
                [outcomes[number]] = self._file.run(function, [calls[number]])
                if not isinstance(outcomes[number], Unreadable):
                    self._portal.call(self._dispatcher.blame, node, str(outcome))
        return list(outcomes)

    def close(self) -> None:
        with suppress(RuntimeError):  # The connection has been closed, and all uploads with it.
            self._portal.call(self._dispatcher.withdraw, self._upload)
