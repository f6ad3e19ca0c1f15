"""Ollama's Chat Completions: free of charge on the user's machine, and with a small window."""

from dataclasses import replace

from assistant.conversation.messages import Usage
from assistant.providers.chat_completions import ChatProvider
from assistant.providers.remote import Endpoint, Json
from assistant.providers.windows import ask_ollama

DEFAULT_WINDOW = 4096


class OllamaProvider(ChatProvider):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(replace(endpoint, address=f"{endpoint.address.removesuffix('/v1')}/v1"))
        self._is_hosted = endpoint.model.endswith("cloud") or "//ollama.com" in endpoint.address

    async def context_window(self) -> int | None:
        return None if self._is_hosted else await ask_ollama(self.endpoint, DEFAULT_WINDOW)

    def _usage(self, usage: Json) -> Usage:
        return replace(super()._usage(usage), cost=None if self._is_hosted else 0.0)
