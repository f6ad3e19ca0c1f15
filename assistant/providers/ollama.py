"""Ollama, which drops the start of a prompt that is too long and reports no error."""

from dataclasses import replace

from assistant.conversation.messages import Usage
from assistant.providers.chat_completions import ChatProvider
from assistant.providers.remote import Endpoint, Json

SMALLEST_DEFAULT_WINDOW = 4096
ASKING_SECONDS = 2


class OllamaProvider(ChatProvider):
    def __init__(self, endpoint: Endpoint) -> None:
        self._root = endpoint.address.removesuffix("/v1")
        self._is_hosted = endpoint.model.endswith("cloud") or "//ollama.com" in self._root
        super().__init__(replace(endpoint, address=f"{self._root}/v1"))
        self._window: int | None = None

    async def context_window(self) -> int | None:
        if self._is_hosted:
            return None
        if self._window is None:
            self._window = await self._ask_window()
        return self._window

    async def _ask_window(self) -> int:
        """Only a loaded model has a window, and the question would load it anyway."""
        import httpx2

        model, key = self.endpoint.model, self.endpoint.key
        names = (model.lower(), f"{model.lower()}:latest")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        async with httpx2.AsyncClient(base_url=self._root, headers=headers) as http:
            try:
                for is_loaded in (False, True):
                    running = (await http.get("/api/ps", timeout=ASKING_SECONDS)).json()["models"]
                    for each in running:
                        if each["name"].lower() in names:
                            return int(each["context_length"])
                    if not is_loaded:
                        load = {"model": model}
                        await http.post("/api/generate", json=load, timeout=self.endpoint.timeout)
            except (httpx2.HTTPError, ValueError, LookupError, TypeError):
                pass  # A proxy may pass on nothing but chat.
        return SMALLEST_DEFAULT_WINDOW

    def _usage(self, usage: Json) -> Usage:
        return replace(super()._usage(usage), cost=None if self._is_hosted else 0.0)
