"""Call functions in a child process, so that a crash, a hang or a leak costs only that call.

`multiprocessing` is not used: it imports the caller's main module again in each child, which
breaks any script without a `__main__` guard.
"""

import pickle
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar
from weakref import WeakSet

from ingest.errors import IbidError
from ingest.system.child import Child
from ingest.system.portability import after_fork

Result = TypeVar("Result")

CRASHED = "crashed"
WATCH_SECONDS = 0.1


class WorkerDied(IbidError):
    """The child crashed or passed a limit. The message completes "it ..."."""

    def __init__(self, verdict: str, stderr: str = "") -> None:
        self.crashed = verdict == CRASHED
        cause = stderr.rpartition("\n")[2][:200] if self.crashed else ""
        super().__init__(f"{verdict}: {cause}" if cause else verdict)
        if stderr:
            self.add_note(stderr)  # A traceback shows it.


class _Call(NamedTuple):
    child: Child
    started: float
    seconds: float
    memory: int | None


class Worker:
    """One child process, started when first needed and again after it dies."""

    def __init__(
        self,
        *,
        preload: str = "",
        folder: Path | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        """Variables that this process has set win over those of `environment`."""
        self._environment = environment or {}
        self._preload = preload
        self._folder = folder
        self._reset()
        _workers.add(self)

    def _reset(self) -> None:
        self._child: Child | None = None
        self._closing: list[Child] = []
        self._calling = threading.RLock()
        self._verdict = ""
        self._call: _Call | None = None
        self._is_watched = False
        self._watching = threading.Lock()

    def start(self) -> Child:
        """Return at once; the child imports `preload` meanwhile."""
        with self._calling:
            if self._child is None:
                self._child = Child(self._preload, self._folder, self._environment)
            return self._child

    def call(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        timeout: float,
        memory: int | None = None,
    ) -> Result:
        """Return what the function returns, or raise what it raises."""
        with self._calling:
            child = self.start()
            self._verdict = CRASHED
            with self._watching:
                self._call = _Call(child, time.monotonic(), timeout, memory)
                if not self._is_watched:
                    self._is_watched = True
                    threading.Thread(target=self._watch, daemon=True).start()
            try:
                failure, result = child.exchange((function, arguments))
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                self.kill()
                raise WorkerDied(self._verdict, child.last_words()) from None
            except BaseException:
                self.close()  # Its reply would be taken for the next call's.
                raise
            finally:
                self._call = None
        if failure:
            raise failure
        return result  # type: ignore[no-any-return]

    def _watch(self) -> None:
        """One thread serves a run of calls: starting one takes longer than reading a small file."""
        while True:
            time.sleep(WATCH_SECONDS)
            with self._watching:
                if not (call := self._call):
                    self._is_watched = False
                    return
                if time.monotonic() > call.started + call.seconds:
                    self._verdict = f"took more than {call.seconds:g} s"
                    call.child.kill()
                elif call.memory and call.child.resident_bytes() > call.memory:
                    self._verdict = f"needed more than {call.memory / 2**30:.3g} GB of memory"
                    call.child.kill()

    def kill(self) -> None:
        """End the child now, even in another thread's call, and wait until its files are free."""
        for child in filter(None, [self._child, *self._closing]):
            child.kill()
        self.close()

    def close(self) -> None:
        """Let the child finish its call and end, without waiting for it."""
        child, self._child = self._child, None
        if child:
            self._closing = [*filter(Child.is_running, self._closing), child]
            child.dismiss()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()


def _forget_children() -> None:
    for worker in _workers:
        worker._reset()


_workers: WeakSet[Worker] = WeakSet()
after_fork(_forget_children)
