"""What the three wire protocols share: the SDK's client, its stream and its failures."""

import asyncio
import json
import threading
from abc import abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import Any, ClassVar

from assistant.errors import ContextOverflow
from assistant.events import Notice, Text
from assistant.providers.base import Provider, Reply, Request
from assistant.providers.context_window import ask_ollama, was_truncated
from assistant.providers.endpoint import Endpoint, Json
from assistant.providers.failures import Failure, explain
from assistant.providers.portable import portable, well_formed

CONNECT_SECONDS = 10
NO_KEY = "none"
"""Sent to a server that needs no key. Given nothing, an SDK sends the one in the environment."""


class RemoteProvider(Provider):
    """Bodies and events are plain JSON through the SDK's `post`.

    Its typed resources take longer to load than a search, and servers stray from their types.
    """

    sdk_name: ClassVar[str]
    path: ClassVar[str]
    optional: ClassVar[tuple[str, ...]] = ()
    """Parameters to do without if a server refuses them."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.name = f"{endpoint.provider}/{endpoint.model}"
        self._client: Any = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._refused: set[str] = set()
        self._connecting = threading.Lock()

    @abstractmethod
    def connect(self, sdk: ModuleType, **options: Any) -> Any:
        """The SDK's async client."""

    @abstractmethod
    def encode(self, request: Request) -> Json: ...

    @abstractmethod
    def decode(self, events: AsyncIterator[Json]) -> AsyncGenerator[Text | Reply, None]:
        """Read a stream's events, or one whole response. Raise Failure for what it reports."""

    def warm_up(self) -> None:
        with self._connecting:
            if self._client is None:
                sdk, endpoint = import_module(self.sdk_name), self.endpoint
                connect = min(CONNECT_SECONDS, endpoint.timeout)
                timeout = sdk.Timeout(endpoint.timeout, connect=connect)
                self._client = self.connect(
                    sdk, base_url=endpoint.url, timeout=timeout, max_retries=endpoint.retries
                )

    async def context_window(self) -> int | None:
        is_nearby = self.endpoint.url.startswith("http://")
        return await ask_ollama(self.endpoint) if is_nearby else None

    async def reply(self, request: Request) -> AsyncGenerator[Text | Notice | Reply, None]:
        request = replace(
            request, system=well_formed(request.system), messages=portable(request.messages)
        )
        body = self.encode(request) | {"model": self.endpoint.model, "stream": request.stream}
        while True:
            sent = {name: value for name, value in body.items() if name not in self._refused}
            try:
                async with aclosing(self._post(sent)) as raw, aclosing(self.decode(raw)) as events:
                    async for event in events:
                        if isinstance(event, Reply):
                            self._check_all_was_read(sent, event.usage.input_tokens)
                        yield event
                return
            except Failure as failure:
                error = explain(failure, self.endpoint)
                named = {name for name in self.optional if name in sent and name in failure.text}
                if not named or failure.status not in (400, 422) or type(error) is ContextOverflow:
                    raise error from None  # The cause may quote the key.
                self._refused |= named
            except (ValueError, LookupError, TypeError, AttributeError):
                raise explain(Failure(kind="unreadable"), self.endpoint) from None

    async def close(self) -> None:
        client, self._client = self._client, None
        if client and self._loop is asyncio.get_running_loop():
            await client.close()
        self._loop = None

    def _check_all_was_read(self, body: Json, tokens_read: int) -> None:
        if self.endpoint.is_custom and was_truncated(body, tokens_read):
            raise ContextOverflow(f"{self.name} reads only {tokens_read:,} tokens.", tokens_read)

    async def _post(self, body: Json) -> AsyncGenerator[Json, None]:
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
                options={"follow_redirects": False},  # A redirect could carry the key away.
            )
            async with stream:
                content_type = stream.response.headers.get("content-type", "")
                if "event-stream" in content_type or (body["stream"] and not content_type):
                    async for event in stream:
                        yield event
                else:
                    yield json.loads(await stream.response.aread())
        except (sdk.APITimeoutError, httpx2.TimeoutException):
            raise Failure(kind="timeout") from None
        except (sdk.APIConnectionError, httpx2.HTTPError) as error:
            kind = "unreachable" if stream is None else "cut"
            raise Failure(str(error.__cause__ or ""), kind=kind) from None
        except sdk.APIError as error:
            raise Failure(error.body or "", getattr(error, "status_code", None)) from None
