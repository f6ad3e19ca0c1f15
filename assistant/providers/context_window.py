"""Learning how much a server's model reads, and noticing when it has read less than it was sent.

On the protocols of others, Ollama drops the start of a long prompt and reports no error.
"""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from assistant.providers.base import Request
from ingest.system.endpoints import Endpoint
from ingest.system.network import http_client

ASKING_SECONDS = 2
SMALLEST_WINDOW = 2048
MOST_KEPT = 16
"""The most tokens by which a cut prompt is longer than half a window."""

# Tokenizers begin a new token at each of these, and most need more.
_PIECE = re.compile(r"[\u2e80-\ud7ff]{1,3}|[^\w\s]?[^\W\d\u2e80-\ud7ff]+|\d{1,3}|[^\w\s]+")


@asynccontextmanager
async def asking(endpoint: Endpoint) -> AsyncIterator[Any]:
    """A client for Ollama's own API. The block ends early if the server turns out to be another."""
    import httpx2

    headers = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    root = endpoint.url.removesuffix("/v1")
    options = {"headers": headers, "params": endpoint.query, "timeout": ASKING_SECONDS}
    async with http_client(httpx2.AsyncClient, root, base_url=root, **options) as http:
        with suppress(httpx2.HTTPError, ValueError, LookupError, TypeError, AttributeError):
            yield http


async def loaded_window(endpoint: Endpoint, *, afresh: bool) -> int | None:
    """The model's window, if the server is an Ollama. Only a loaded model has one.

    `afresh` loads it as a request that names no window would, whatever another client asked for.
    """
    async with asking(endpoint) as http:
        window = await _running_window(http, endpoint.model)
        if afresh or not window:
            load = {"model": endpoint.model}
            await http.post("/api/generate", json=load, timeout=endpoint.timeout)
            window = await _running_window(http, endpoint.model)
        return window
    return None


async def _running_window(http: Any, model: str) -> int | None:
    names = (model.lower(), f"{model.lower()}:latest")
    running = (await http.get("/api/ps")).json()["models"]
    return next((int(m["context_length"]) for m in running if m["name"].lower() in names), None)


def window_that_cut(request: Request, tokens_read: int, known: int | None) -> int | None:
    """The window to which a server cut this request, or None if it read the whole.

    Ollama cuts a prompt to its window or, in later versions, to just over half. Some servers
    leave cached tokens out of their count, so a low count of another shape proves nothing.
    """
    spare = min(tokens_read % 512, tokens_read % 500)
    if known and tokens_read >= known:
        return known
    if known and 0 <= tokens_read - known // 2 <= MOST_KEPT:
        window = known
    elif tokens_read % 1024 == 0:
        window = tokens_read
    elif 0 < spare <= MOST_KEPT:
        window = 2 * (tokens_read - spare)
    else:
        return None
    texts = [request.system, *(message.content for message in request.messages)]
    texts += [f"{tool.description} {tool.parameters}" for tool in request.tools]
    fewest_tokens = sum(_PIECE.subn("", text)[1] for text in texts)
    return window if window >= SMALLEST_WINDOW and fewest_tokens > tokens_read else None
