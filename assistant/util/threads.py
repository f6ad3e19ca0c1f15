"""Crossing between blocking code and async code."""

import asyncio
import queue
import threading
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from concurrent.futures import Future
from contextlib import aclosing
from functools import cache
from typing import Any, TypeVar

from ingest.system.portability import after_fork

T = TypeVar("T")


def start_thread(function: Callable[[], T]) -> Future[T]:
    """Run in a daemon thread. An executor's are joined at exit, so one stuck call would hold it."""
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(function())
            except StopIteration:
                future.set_exception(RuntimeError("StopIteration"))  # Futures cannot carry it.
            except BaseException as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def in_thread(function: Callable[[], T]) -> asyncio.Future[T]:
    return asyncio.wrap_future(start_thread(function))


def run_blocking(coroutine: Coroutine[Any, Any, T]) -> T:
    future = asyncio.run_coroutine_threadsafe(coroutine, _background_loop())
    try:
        return future.result()
    finally:
        future.cancel()


def iterate_blocking(items: AsyncGenerator[T, None]) -> Generator[T, None, None]:
    """The producer waits while the caller handles an item, and is cancelled if the caller stops."""
    loop = _background_loop()
    produced: queue.SimpleQueue[T | None] = queue.SimpleQueue()
    wanted = asyncio.Semaphore(0)

    async def produce() -> None:
        async with aclosing(items):
            async for item in items:
                produced.put(item)
                await wanted.acquire()

    future = asyncio.run_coroutine_threadsafe(produce(), loop)
    future.add_done_callback(lambda _: produced.put(None))
    try:
        while (item := produced.get()) is not None:
            yield item
            loop.call_soon_threadsafe(wanted.release)
        future.result()
    finally:
        future.cancel()


@cache
def _background_loop() -> asyncio.AbstractEventLoop:
    """A loop of our own, since the caller's thread may be running one, as in a notebook."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="ibid", daemon=True).start()
    return loop


after_fork(_background_loop.cache_clear)
