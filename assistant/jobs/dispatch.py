"""Many requests to one model at once, within its rate limit and the run's cost limit."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager

from assistant.errors import ContextOverflow, LimitReached, ModelBusy, ProviderError
from assistant.events import Notice
from assistant.messages import Usage
from assistant.providers import Reply, Request
from assistant.turn.model import Model

FIRST_PAUSE, LONGEST_PAUSE = 1.0, 60.0
MOST_PAUSES = 7
"""In a row, with no reply between them. Together they outlast a limit by the minute."""
MOST_FAILURES = 4
"""In a row. Then the cause is taken to lie with the key or the server, and not with a document."""


class Dispatcher:
    """Requests wait here for their turn, in the order in which they came."""

    def __init__(self, model: Model, note: Callable[[str], None]) -> None:
        self.usage = Usage()
        self._model = model
        self._note = note
        self._width = float(model.settings.concurrency)
        self._in_flight = 0
        self._queue = asyncio.Lock()
        self._ended = asyncio.Event()
        self._resume_at = 0.0
        self._pauses = self._failures = 0
        self._stopped: ProviderError | None = None
        self._dearest: float | None = None
        """The most that a reply has cost, once there has been one."""

    async def send(self, request: Request, expected_cost: float) -> Reply:
        while True:
            async with self._turn(expected_cost):
                started = time.monotonic()
                try:
                    return await self._reply(request)
                except ModelBusy as busy:
                    self._back_off(busy, started)
                except ContextOverflow:
                    raise
                except ProviderError as error:
                    self._failures += 1
                    if self._failures >= MOST_FAILURES:
                        self._stopped = error
                    raise

    async def _reply(self, request: Request) -> Reply:
        async with aclosing(self._model.reply(request)) as events:
            async for event in events:
                if isinstance(event, Notice):
                    self._note(event.text)
        assert isinstance(event, Reply)
        self.usage += event.usage
        self._dearest = max(self._dearest or 0.0, event.usage.cost or 0.0)
        self._pauses = self._failures = 0
        self._width = min(self._width + 1 / self._width, self._model.settings.concurrency)
        return event

    def _back_off(self, busy: ModelBusy, started: float) -> None:
        """All requests pause, and half as many go on. Those sent together count as one refusal."""
        if started < self._resume_at:
            return
        if self._pauses == MOST_PAUSES:
            self._stopped = busy
            return
        pause = FIRST_PAUSE * 2**self._pauses * random.uniform(1, 1.25)
        self._resume_at = time.monotonic() + min(busy.wait or pause, LONGEST_PAUSE)
        self._pauses += 1
        self._width = max(self._width / 2, 1)
        self._note(f"{self._model.provider.name} is busy or at its rate limit. Slowing down.")

    @asynccontextmanager
    async def _turn(self, expected_cost: float) -> AsyncIterator[None]:
        spending = self._model.spending
        async with self._queue:
            while True:
                if self._stopped:
                    raise self._stopped.with_traceback(None)
                cost = max(expected_cost, self._dearest or 0.0)
                if (pause := self._resume_at - time.monotonic()) > 0:
                    await asyncio.sleep(pause)
                elif self._has_room(cost):
                    break
                else:
                    self._ended.clear()
                    await self._ended.wait()
        self._in_flight += 1
        spending.reserved += cost
        try:
            yield
        finally:
            self._in_flight -= 1
            spending.reserved -= cost
            self._ended.set()

    def _has_room(self, cost: float) -> bool:
        """Under a cost limit the first request goes alone, to show what one really costs."""
        spending = self._model.spending
        is_affordable = spending.affords(cost)
        if self._in_flight:
            is_unsure = spending.max_cost is not None and self._dearest is None
            return is_affordable and not is_unsure and self._in_flight < int(self._width)
        if not is_affordable:
            raise LimitReached(
                f"Stopped short of the cost limit of ${spending.max_cost:g}: "
                f"${spending.known_cost:.4f} spent, and the next request would pass it."
            )
        return True
