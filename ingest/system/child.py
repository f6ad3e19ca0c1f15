"""The process behind a `Worker`: the parent's handle on it, and the loop that it runs."""

import gc
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import weakref
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ingest.errors import IbidError
from ingest.system.portability import detach_stdin, python_processes

GRACE_SECONDS = 10
"""How long a child whose parent has gone may take to finish its call."""
KEPT_STDERR_BYTES = 4000


class Child:
    def __init__(self, preload: str, folder: Path | None, defaults: Mapping[str, str]) -> None:
        # A file, since a pipe would have to be drained, and would break when the parent goes.
        self._stderr = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._stderr.close)
        self._stderr_start = 0
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, preload],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            cwd=folder,
            env={
                **defaults,
                **os.environ,
                "PYTHONPATH": os.pathsep.join(str(Path(p).absolute()) for p in sys.path),
                "OPENBLAS_NUM_THREADS": "1",
            },
            start_new_session=True,  # Ctrl-C is for the parent to handle.
        )
        self.pid = self._process.pid

    def exchange(self, request: object) -> Any:
        assert self._process.stdin and self._process.stdout
        pickle.dump(request, self._process.stdin)
        self._process.stdin.flush()
        reply = pickle.load(self._process.stdout)
        self._stderr_start = self._stderr.tell()
        return reply

    def last_words(self) -> str:
        """The end of what it wrote to stderr since its last reply."""
        self._stderr.seek(max(self._stderr_start, self._stderr.tell() - KEPT_STDERR_BYTES))
        return self._stderr.read().decode(errors="replace").strip()

    def resident_bytes(self) -> int:
        import psutil

        with suppress(psutil.Error):
            return sum(process.memory_info().rss for process in python_processes(self.pid))
        return 0

    def is_running(self) -> bool:
        return self._process.poll() is None

    def dismiss(self) -> None:
        """It ends once it has finished its call."""
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        threading.Thread(target=self._reap, daemon=True).start()

    def _reap(self) -> None:
        assert self._process.stdout
        self._process.wait()
        self._process.stdout.close()

    def kill(self) -> None:
        """Return when it has gone."""
        import psutil

        launched = python_processes(self.pid)[1:] if self.is_running() else []
        for process in launched:
            with suppress(psutil.Error):
                process.kill()
                process.wait(GRACE_SECONDS)
        self._process.kill()
        with suppress(subprocess.TimeoutExpired):  # Stuck on a disk that has gone.
            self._process.wait(GRACE_SECONDS)


def _serve(preload: str) -> None:
    # Libraries print, so replies get a descriptor of their own.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    incoming = detach_stdin()
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(incoming))
        except EOFError:
            pass
        except Exception:  # Loading a request imports its function's module, which can fail.
            traceback.print_exc()
        requests.put(None)
        time.sleep(GRACE_SECONDS)
        os._exit(1)

    gc.set_threshold(300_000)  # Imports and readers make many objects and no garbage.
    if preload:
        __import__(preload)
    threading.Thread(target=listen, daemon=True).start()
    while request := requests.get():
        pickle.dump(_outcome(*request), replies)
        replies.flush()
    os._exit(0)


def _outcome(function: Any, arguments: tuple[Any, ...]) -> tuple[Exception | None, Any]:
    try:
        return None, function(*arguments)
    except Exception as error:
        # A library's own exception may not survive pickling, and would import it over there.
        travels = isinstance(error, IbidError) or type(error).__module__ == "builtins"
        return error if travels else RuntimeError(str(error)), None


if __name__ == "__main__":
    _serve(sys.argv[1])
