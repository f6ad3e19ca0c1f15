"""Call functions in a child process, so that a crash, a hang or a leak costs only that call.

`multiprocessing` is not used: it imports the caller's main module again in each child, which
breaks any script without a `__main__` guard.
"""

import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from ingest.errors import IbidError

Result = TypeVar("Result")

CRASHED = "crashed"
WATCH_SECONDS = 0.1
GRACE_SECONDS = 10
"""How long a child whose parent has gone may take to finish its call."""


class WorkerDied(IbidError):
    """The child crashed or passed a limit. The message completes "it ..."."""


class _Call(NamedTuple):
    process: "subprocess.Popen[bytes]"
    started: float
    seconds: float
    memory: int | None


class Worker:
    """One child process, started when first needed and again after it dies."""

    def __init__(self, *, preload: str = "", folder: Path | None = None) -> None:
        self._preload = preload
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None
        self._calling = threading.RLock()
        self._verdict = ""
        self._call: _Call | None = None
        self._is_watched = False
        self._watching = threading.Lock()

    def start(self) -> "subprocess.Popen[bytes]":
        """Return at once; the child imports `preload` meanwhile."""
        with self._calling:
            if self._process is None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__, self._preload],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    cwd=self._folder,
                    env={
                        **os.environ,
                        "PYTHONPATH": os.pathsep.join(str(Path(p).absolute()) for p in sys.path),
                        "OPENBLAS_NUM_THREADS": "1",
                    },
                    start_new_session=True,  # Ctrl-C is for the parent to handle.
                )
            return self._process

    def call(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        timeout: float,
        memory: int | None = None,
    ) -> Result:
        """Return what the function returns, or raise what it raises."""
        with self._calling:
            process = self.start()
            assert process.stdin and process.stdout
            self._verdict = CRASHED
            with self._watching:
                self._call = _Call(process, time.monotonic(), timeout, memory)
                if not self._is_watched:
                    self._is_watched = True
                    threading.Thread(target=self._watch, daemon=True).start()
            try:
                pickle.dump((function, arguments), process.stdin)
                process.stdin.flush()
                failure, result = pickle.load(process.stdout)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                self.kill()
                raise WorkerDied(self._verdict) from None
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
                    call.process.kill()
                elif call.memory and _resident_bytes(call.process.pid) > call.memory:
                    self._verdict = f"needed more than {call.memory / 2**30:.3g} GB of memory"
                    call.process.kill()

    def kill(self) -> None:
        """End the child now, even in the middle of another thread's call."""
        if process := self._process:
            process.kill()
        self.close()

    def close(self) -> None:
        """Let the child finish its call and end, without waiting for it."""
        process, self._process = self._process, None
        if process and process.stdin:
            with suppress(OSError):
                process.stdin.close()
            threading.Thread(target=_reap, args=(process,), daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()


def _reap(process: "subprocess.Popen[bytes]") -> None:
    process.wait()
    if process.stdout:
        process.stdout.close()


def _resident_bytes(pid: int) -> int:
    import psutil

    try:
        return int(psutil.Process(pid).memory_info().rss)
    except psutil.Error:
        return 0


def _serve(preload: str) -> None:
    # Libraries print, so replies get a descriptor of their own.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        with suppress(Exception):
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        requests.put(None)
        time.sleep(GRACE_SECONDS)
        os._exit(1)

    gc.set_threshold(50_000)  # Imports make many objects and no garbage.
    if preload:
        __import__(preload)
    threading.Thread(target=listen, daemon=True).start()
    while request := requests.get():
        function, arguments = request
        try:
            reply = (None, function(*arguments))
        except IbidError as error:
            reply = (error, None)  # type: ignore[assignment]
        except Exception as error:
            # A library's own exception may not survive pickling, and would import it over there.
            builtin = type(error).__module__ == "builtins"
            reply = (error if builtin else RuntimeError(str(error)), None)  # type: ignore[assignment]
        pickle.dump(reply, replies)
        replies.flush()
        del reply
    os._exit(0)


if __name__ == "__main__":
    _serve(sys.argv[1])
