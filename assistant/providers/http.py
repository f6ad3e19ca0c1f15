"""What the wire protocols share: the SDK's client, its stream, and trying again."""

import asyncio
import json
import re
import threading
import time
from abc import abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import Any, ClassVar

from assistant.errors import ContextOverflow
from assistant.events import Notice, Text
from assistant.providers.base import Json, Provider, Reply, Request
from assistant.providers.caching import PromptCache
from assistant.providers.context_window import loaded_window, window_that_cut
from assistant.providers.failures import Failure, explain
from assistant.providers.portable import portable_request
from assistant.settings import Settings
from ingest.system.endpoints import Endpoint

FIRST_PAUSE = 0.5
LEAST_REPLY_LIMIT = 512
"""A smaller number in a server's complaint is something else, such as its status."""

_NUMBER = re.compile(r"(?<![\w.-])\d{3,6}(?![\w-])")  # Not the date in a model's name.


class RemoteProvider(Provider):
    """A model behind an HTTP API. A subclass gives its client, its bodies and its events.

    Both are plain JSON through the SDK's `post`: its typed resources take longer to load than a
    search, and servers stray from their types.
    """

    sdk_name: ClassVar[str]
    path: str
    takes_pictures = True
    optional: ClassVar[tuple[str, ...]] = ()
    """Parameters to do without if a server refuses them."""
    limit_names: ClassVar[tuple[str, ...]]
    """The names of the parameter that limits a reply, in the order in which to try them."""

    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        self.endpoint = endpoint
        self.name = f"{endpoint.provider}/{endpoint.model}"
        self.window: int | None = None
        self.refused: set[str] = set()
        self.cache = PromptCache()
        self._longest_reply: int | None = None
        self._client: Any = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._connecting = threading.Lock()

    @abstractmethod
    def connect(self, sdk: ModuleType) -> Any:
        """The SDK's async client."""

    @abstractmethod
    def encode(self, request: Request) -> Json: ...

    @abstractmethod
    def decode(self, events: AsyncIterator[Json]) -> AsyncGenerator[Text | Reply, None]:
        """Read a stream's events, or one whole response. Raise Failure for what it reports."""

    def warm_up(self) -> None:
        with self._connecting:
            if self._client is None:
                self._client = self.connect(import_module(self.sdk_name))

    async def context_window(self) -> int | None:
        if self.endpoint.url.startswith("http://"):
            self.window = await loaded_window(self.endpoint, afresh=True)
        return self.window

    async def reply(self, request: Request) -> AsyncGenerator[Text | Notice | Reply, None]:
        request, retries = portable_request(request), 0
        has_pictures = any(message.pictures for message in request.messages)
        while True:
            limit = min(request.max_tokens, self._longest_reply or request.max_tokens)
            encoded = self.encode(replace(request, max_tokens=limit))
            body = {name: value for name, value in encoded.items() if name not in self.refused}
            body |= {"model": self.endpoint.model, "stream": request.stream}
            started, has_spoken = time.time(), False
            try:
                async with aclosing(self._events(body)) as events:
                    async for event in events:
                        if isinstance(event, Reply):
                            self._check_all_was_read(request, event.usage.input_tokens)
                            self.cache.note(event.usage, started)
                        has_spoken = True
                        yield event
                return
            except Failure as failure:
                error = explain(failure, self.endpoint, has_pictures=has_pictures)
                if failure.is_passing and retries < self.endpoint.retries:
                    if has_spoken:
                        yield Notice(f"{self.name} failed in mid-answer. It begins again.")
                    await asyncio.sleep(FIRST_PAUSE * 2**retries)
                    retries += 1
                elif isinstance(error, ContextOverflow) or not self.adapt(failure, body):
                    raise error from failure.__cause__  # The failure itself may quote the key.
                elif self.refused.issuperset(self.limit_names) and body.keys() & self.limit_names:
                    yield Notice(f"{self.name} takes no limit on the length of its replies.")

    def limit(self, request: Request) -> Json:
        """The limit on the reply, under the first of its names that has not been refused."""
        names = [name for name in self.limit_names if name not in self.refused]
        return dict.fromkeys(names[:1], request.max_tokens)

    def adapt(self, failure: Failure, body: Json) -> bool:
        """Learn from a refusal. True if the request will now be different."""
        if failure.status not in (400, 422):
            return False
        named = {n for n in (*self.optional, *self.limit_names) if n in body and n in failure.text}
        for name in named.intersection(self.limit_names):
            numbers = map(int, _NUMBER.findall(failure.message.replace(",", "")))
            if allowed := [n for n in numbers if LEAST_REPLY_LIMIT <= n < body[name]]:
                self._longest_reply = max(allowed)
                return True
        self.refused |= named
        return bool(named)

    async def close(self) -> None:
        client, self._client = self._client, None
        if client and self._loop is asyncio.get_running_loop():
            await client.close()
        self._loop = None

    def _check_all_was_read(self, request: Request, tokens_read: int) -> None:
        if self.endpoint.is_custom and (size := window_that_cut(request, tokens_read, self.window)):
            raise ContextOverflow(f"{self.name} reads only {size:,} tokens.", size)

    async def _events(self, body: Json) -> AsyncGenerator[Text | Reply, None]:
        async with (
            self._posted(body) as stream,
            aclosing(_json_objects(stream, body["stream"])) as objects,
            aclosing(self.decode(objects)) as events,
        ):
            try:
                async for event in events:
                    yield event
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise Failure(kind="unreadable") from error

    @asynccontextmanager
    async def _posted(self, body: Json) -> AsyncIterator[Any]:
        if self._loop not in (None, asyncio.get_running_loop()):
            self._client = None  # Its connections belong to another loop.
        self._loop = asyncio.get_running_loop()
        self.warm_up()
        import httpx2

        sdk, stream = import_module(self.sdk_name), None
        try:
            stream = await self._client.post(
                self.path,
                body=body,
                cast_to=object,
                stream=True,
                stream_cls=sdk.AsyncStream[object],
            )
            async with stream:
                yield stream
        except (sdk.APITimeoutError, httpx2.TimeoutException):
            raise Failure(kind="timeout") from None
        except (sdk.APIConnectionError, httpx2.HTTPError) as error:
            kind = "unreachable" if stream is None else "cut"
            raise Failure(str(error.__cause__ or ""), kind=kind) from None
        except sdk.APIError as error:
            status = getattr(error, "status_code", None)
            wait = _wait_asked(error.response.headers) if status else None
            raise Failure(error.body or "", status if stream is None else None, wait=wait) from None


def _wait_asked(headers: Mapping[str, str]) -> float | None:
    for name, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", value := headers.get(name, "")):
            return float(value) * seconds
    return None


async def _json_objects(stream: Any, is_streamed: bool) -> AsyncGenerator[Json, None]:
    content_type = stream.response.headers.get("content-type", "")
    if "event-stream" in content_type or (is_streamed and not content_type):
        async for event in stream:
            yield event
    elif "ndjson" in content_type:
        # JSON may hold characters at which `aiter_lines` would also break.
        rest = b""
        async for data in stream.response.aiter_bytes():
            *lines, rest = (rest + data).split(b"\n")
            for line in filter(bytes.strip, lines):
                yield json.loads(line)
        if rest.strip():
            yield json.loads(rest)
    else:
        yield json.loads(await stream.response.aread())
