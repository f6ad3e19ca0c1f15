"""The connection to a Dask scheduler. All of it runs in one event loop, on a thread of its own.

Each task is pinned to a worker that has been checked, so that no other is ever sent a document.
"""

import asyncio
import logging
import time
import uuid
from collections.abc import Coroutine
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import distributed

from ingest.errors import IbidError
from ingest.pipeline.cluster import tasks
from ingest.pipeline.cluster.build import installed_build
from ingest.pipeline.cluster.roster import Node, Roster

CONNECT_SECONDS = 10
SILENT_SECONDS = 60
"""How long the scheduler may take to answer, and the cluster may be without a usable worker."""
LOOK_SECONDS = 0.5
ATTEMPTS = 3
MISHAPS = 3

_LOSSES = (OSError, KeyError, CancelledError, distributed.KilledWorker)
"""What Dask raises when a worker, the scheduler or the data on one has gone."""
_RESUME = "Finished work is kept, and the next ingest goes on from there."


@dataclass(eq=False)
class Upload:
    """A file's bytes on the cluster. They go up once, and workers fetch them from each other."""

    path: Path
    future: Any = None
    holders: set[Node] = field(default_factory=set)
    is_closed: bool = False
    sending: asyncio.Lock = field(default_factory=asyncio.Lock)


class Dispatcher:
    def __init__(self, address: str) -> None:
        self.roster = Roster()
        self._address = address
        self._build = installed_build()
        self._client: Any = None
        self._chores: set[asyncio.Task[None]] = set()
        self._log = logging.getLogger("distributed")
        self._log_level = self._log.level

    async def open(self) -> None:
        self._log.setLevel(logging.CRITICAL)  # It logs a traceback for each loss that we handle.
        try:
            self._client = distributed.Client(  # type: ignore[no-untyped-call]
                self._address, timeout=CONNECT_SECONDS, asynchronous=True, set_as_default=False
            )
            await asyncio.wait_for(self._client, 2 * CONNECT_SECONDS)
        except Exception as error:
            raise IbidError(_why_unreachable(self._address, error)) from error
        self._start(self._follow())
        self.roster.release(await self.roster.take())

    async def close(self) -> None:
        self.roster.fail("The cluster has been left.")
        for chore in self._chores:
            chore.cancel()
        if self._client:
            with suppress(Exception):
                await asyncio.wait_for(self._client.close(), CONNECT_SECONDS)
        self._log.setLevel(self._log_level)

    async def run(self, request: bytes, upload: Upload | None = None) -> tuple[Node, bytes] | None:
        """Who did the task, and its result. None if it was lost each time that it was tried."""
        for _ in range(ATTEMPTS):
            node = await self.roster.take(upload.holders if upload else ())
            attempt = asyncio.create_task(self._attempt(node, request, upload))
            gone = asyncio.create_task(node.gone.wait())
            try:
                await asyncio.wait([attempt, gone], return_when=asyncio.FIRST_COMPLETED)
                reply = attempt.result() if attempt.done() and not attempt.cancelled() else None
            finally:
                attempt.cancel()
                gone.cancel()
                self.roster.release(node)
            if isinstance(reply, bytes):
                return node, reply
            if upload and upload.is_closed:
                break
            if reply:
                self.roster.judge(node, reply)
            else:
                await asyncio.sleep(2 * LOOK_SECONDS)  # By then the roster knows who has gone.
        return None

    def withdraw(self, upload: Upload) -> None:
        """Let the workers forget a file."""
        upload.is_closed, upload.future = True, None

    def blame(self, node: Node, problem: str) -> None:
        node.mishaps += 1
        if node.mishaps == MISHAPS:
            self.roster.judge(node, f"fails on files that this machine can read ({problem})")

    async def _attempt(self, node: Node, request: bytes, upload: Upload | None) -> Any:
        """What `tasks.perform` returns, or None if something was lost on the way."""
        future = None
        try:
            content = [await self._sent(upload, node)] if upload else []
            future = self._client.submit(
                *(tasks.perform, self._build, request, *content),
                key=f"ibid-{uuid.uuid4().hex}",
                workers=[node.address],
            )
            return await future
        except _LOSSES:
            return None
        except Exception as error:
            if self._client.status != "running":
                return None
            cause = str(error).partition("\n")[0][:200]
            return f"could not be given a task; the scheduler needs ibid too ({cause})"
        finally:
            if future is not None:
                future.release()

    async def _sent(self, upload: Upload, node: Node) -> Any:
        upload.holders.add(node)
        async with upload.sending:
            future = upload.future
            if not upload.is_closed and (future is None or future.status != "finished"):
                content = await asyncio.to_thread(upload.path.read_bytes)
                future = await self._client.scatter(content, workers=[node.address], hash=False)
            if upload.is_closed:
                raise CancelledError
            upload.future = future
            return future

    async def _follow(self) -> None:
        """Keep the roster in step with the scheduler, until either can do no more."""
        roster, staffed = self.roster, time.monotonic()
        while (threads := await self._threads_by_worker()) is not None:
            for node in roster.update(threads):
                self._start(self._check(node))
            if roster.threads:
                staffed = time.monotonic()
            nodes = roster.nodes.values()
            all_refused = nodes and all(node.refusal for node in nodes)
            # One that was admitted and has gone may well be restarted.
            is_hopeless = all_refused and not roster.has_lost_usable
            if is_hopeless or time.monotonic() > staffed + SILENT_SECONDS:
                return roster.fail(self._why_unstaffed())
            await asyncio.sleep(LOOK_SECONDS)
        return roster.fail(f"The scheduler at {self._address} was lost. {_RESUME}")

    async def _threads_by_worker(self) -> dict[str, int] | None:
        """None if the scheduler has gone. Dask would wait for it to come back."""
        deadline = time.monotonic() + SILENT_SECONDS
        with suppress(Exception):
            asked = asyncio.ensure_future(self._client.nthreads())
            try:
                while self._client.status == "running" and time.monotonic() < deadline:
                    if (await asyncio.wait([asked], timeout=LOOK_SECONDS))[0]:
                        return dict(asked.result())
            finally:
                asked.cancel()
        return None

    async def _check(self, node: Node) -> None:
        """Not by a task, since one that a worker cannot unpickle may bring the worker down."""
        while not node.gone.is_set():
            try:
                replies = await self._client.run(
                    tasks.objection, self._build, workers=[node.address], on_error="return"
                )
                reply = replies[node.address]
            except Exception as error:
                reply = error
            if not isinstance(reply, _LOSSES):
                if not isinstance(reply, str):
                    reply = f"has no ibid, or another version ({reply})"
                return self.roster.judge(node, reply)
            await asyncio.sleep(LOOK_SECONDS)
        return None

    def _start(self, chore: Coroutine[Any, Any, None]) -> None:
        self._chores.add(task := asyncio.create_task(chore))
        task.add_done_callback(self._chores.discard)

    def _why_unstaffed(self) -> str:
        if not (refused := self.roster.refused):
            return f"The cluster at {self._address} had no worker for {SILENT_SECONDS} s. {_RESUME}"
        return (
            f"The cluster at {self._address} has no worker that can be used: {refused[-1].source} "
            f"{refused[-1].reason}. Each needs the same ibid as this machine. {_RESUME}"
        )


def _why_unreachable(address: str, error: BaseException) -> str:
    cause = error
    while cause.__cause__:
        cause = cause.__cause__
    remedy = "Check that `dask scheduler` runs there, and whether it takes tcp:// or tls://."
    if address.startswith("tls:"):
        remedy = (
            "Check that `dask scheduler` runs there, and the files that "
            "DASK_DISTRIBUTED__COMM__TLS__CA_FILE, __CLIENT__CERT and __CLIENT__KEY name."
        )
    detail = str(cause).partition("\n")[0][:200].rstrip(".") or "no answer"
    return f"Could not reach a Dask scheduler at {address} ({detail}). {remedy}"
