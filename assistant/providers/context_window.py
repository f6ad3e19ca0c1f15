"""Ollama, on any protocol, drops the start of a prompt that is too long and reports no error."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from assistant.util.tokens import estimate

if TYPE_CHECKING:
    from assistant.providers.endpoint import Endpoint, Json

ASKING_SECONDS = 2
SMALLEST_WINDOW = 2048


async def ask_ollama(endpoint: Endpoint, otherwise: int | None = None) -> int | None:
    """The model's window; `otherwise` if the server does not say; None if it does not answer."""
    import httpx2

    names = (endpoint.model.lower(), f"{endpoint.model.lower()}:latest")
    headers = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    root = endpoint.url.removesuffix("/v1")
    uses_tls = not root.startswith("http://")  # Certificates take a while to load.
    async with httpx2.AsyncClient(
        base_url=root, headers=headers, timeout=ASKING_SECONDS, verify=uses_tls
    ) as http:
        try:
            for is_loaded in (False, True):
                for each in (await http.get("/api/ps")).json()["models"]:
                    if each["name"].lower() in names:
                        return int(each["context_length"])
                if not is_loaded:  # Only a loaded model has a window, and we would load it anyway.
                    load = {"model": endpoint.model}
                    await http.post("/api/generate", json=load, timeout=endpoint.timeout)
        except httpx2.ConnectError:
            return None
        except (httpx2.HTTPError, ValueError, LookupError, TypeError):
            pass  # It is another server, or a proxy that passes on nothing but chat.
    return otherwise


def was_truncated(body: Json, tokens_read: int) -> bool:
    """A server that cuts a prompt reports just its window, and that is a power of two."""
    is_window = tokens_read >= SMALLEST_WINDOW and tokens_read.bit_count() == 1
    return is_window and estimate(json.dumps(body, ensure_ascii=False)) > tokens_read
