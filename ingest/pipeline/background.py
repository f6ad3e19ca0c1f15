"""Finish an ingest's OCR and embedding while the user goes on asking."""

import threading
from contextlib import suppress

from ingest.errors import IbidError
from ingest.pipeline import Pipeline
from ingest.reports import IngestReport, Progress
from ingest.scope import Scope
from ingest.store.stores import Stores


class _Stopped(Exception):
    pass


class BackgroundWork:
    def __init__(self, stores: Stores, scope: Scope) -> None:
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._finish, args=(stores, scope), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _finish(self, stores: Stores, scope: Scope) -> None:
        # Whatever fails here fails again, with its message, at the next ingest.
        with suppress(_Stopped, IbidError, RuntimeError), stores.lock("ingest", 0) as our_turn:
            if our_turn:
                Pipeline(stores, self._on_progress).finish(scope, IngestReport())

    def _on_progress(self, progress: Progress) -> None:
        if self._stopping.is_set():
            raise _Stopped
