"""Ollama's Chat Completions: free of charge on the user's machine, and with a small window."""

from dataclasses import replace

from assistant.messages import Usage
from assistant.providers.chat_completions import ChatProvider
from assistant.providers.context_window import ask_ollama
from assistant.providers.endpoint import Endpoint, Json

DEFAULT_WINDOW = 4096


class OllamaProvider(ChatProvider):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(replace(endpoint, url=f"{endpoint.url.removesuffix('/v1')}/v1"))
        self._is_hosted = endpoint.model.endswith("cloud") or "//ollama.com" in endpoint.url

    async def context_window(self) -> int | None:
        return None if self._is_hosted else await ask_ollama(self.endpoint, DEFAULT_WINDOW)

    def _usage(self, usage: Json) -> Usage:
        return replace(super()._usage(usage), cost=None if self._is_hosted else 0.0)
