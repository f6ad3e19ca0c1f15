"""One connection to an MCP server, kept on a thread of its own.

The SDK ties a connection to the task that opened it, while a chat may run each turn on a new
event loop and cancel it at any moment.
"""

import asyncio
import logging
import tempfile
import threading
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import IO, Any, Self, TextIO, cast

import anyio
import httpx2
from mcp import Client, StdioServerParameters, types
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from pydantic import BaseModel, ConfigDict, Field, model_validator

from assistant.errors import ToolError
from assistant.tools.tool import TIME_LIMIT
from ingest.system.network import http_client

CLOSING_SECONDS = 10
_LAST_WORDS = 300

# With no handler at all, Python would print the SDK's tracebacks into the chat.
for _name in ("mcp", "client"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


class ServerSettings(BaseModel):
    """One `[mcp_servers.NAME]` table."""

    model_config = ConfigDict(extra="forbid", strict=True)

    command: str | None = None
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str | None = None
    headers: dict[str, str] = {}
    trusted: bool | list[str] = False
    timeout: float = Field(default=TIME_LIMIT, gt=0)
    start_timeout: float = Field(default=20, gt=0)

    @model_validator(mode="after")
    def _has_command_or_url(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either command or url")
        return self


class Connection:
    def __init__(self, settings: ServerSettings) -> None:
        self.tools: Future[list[types.Tool]] = Future()
        """Settled once the server has listed its tools, or with a `ToolError` if it does not."""
        self.tools.set_running_or_notify_cancel()  # So that no waiter's cancellation reaches it.
        self._settings = settings
        self._client: Client | None = None
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="mcp", daemon=True)
        self._thread.start()

    async def call(self, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        if self._client is None:
            raise ToolError("The connection is closed")
        call = self._client.call_tool(name, arguments)
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(call, self._loop))

    def close(self) -> None:
        with suppress(RuntimeError):  # Its loop has already ended.
            self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(CLOSING_SECONDS)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            # What the server prints is kept off the terminal, but may say why it failed.
            log = tempfile.TemporaryFile()  # noqa: SIM115
            try:
                runner.run(self._until_closed(log))
                self._fail("it was closed")
            except Exception as error:
                self._fail(_cause(error), _last_line(log))
            finally:
                self._client = None
                log.close()

    async def _until_closed(self, log: IO[bytes]) -> None:
        # An anyio scope, since only that kind of cancellation lets the SDK end the process.
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._serve, log)
            with anyio.move_on_after(self._settings.start_timeout):
                await self._closing.wait()
            if self._client is None:
                self._fail(f"it did not answer within {self._settings.start_timeout:g} s")
            else:
                await self._closing.wait()
            tasks.cancel_scope.cancel()

    async def _serve(self, log: IO[bytes]) -> None:
        async with self._connected(log) as client:
            page = await client.list_tools()
            tools = list(page.tools)
            while page.next_cursor:
                page = await client.list_tools(cursor=page.next_cursor)
                tools += page.tools
            self._client = client
            self.tools.set_result(tools)
            await anyio.sleep_forever()

    @asynccontextmanager
    async def _connected(self, log: IO[bytes]) -> AsyncIterator[Client]:
        settings = self._settings
        async with AsyncExitStack() as stack:
            if settings.url:
                options = {"headers": settings.headers, "timeout": settings.timeout}
                http = http_client(httpx2.AsyncClient, settings.url, **options)
                await stack.enter_async_context(http)
                transport = streamable_http_client(settings.url, http_client=http)
            else:
                command = settings.command or ""
                parameters = StdioServerParameters(
                    command=str(Path(command).expanduser()) if command[0] == "~" else command,
                    args=settings.args,
                    env=settings.env,
                    cwd=settings.cwd and Path(settings.cwd).expanduser(),
                )
                transport = stdio_client(parameters, errlog=cast(TextIO, log))
            yield await stack.enter_async_context(Client(transport))

    def _fail(self, *causes: str) -> None:
        if not self.tools.done():
            self.tools.set_exception(ToolError(": ".join(filter(None, causes))))


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error) or type(error).__name__


def _last_line(log: IO[bytes]) -> str:
    log.seek(max(0, log.seek(0, 2) - _LAST_WORDS))
    return log.read().decode(errors="replace").strip().rpartition("\n")[2]
