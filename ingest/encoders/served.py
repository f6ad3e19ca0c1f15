"""Embeddings from OpenAI or a compatible server."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openai
from numpy.typing import NDArray

from ingest.errors import IbidError
from ingest.options import IndexOptions
from ingest.system.endpoints import COMPATIBLE, OLLAMA, OPENAI

TEXTS_PER_REQUEST = 32  # The most that Text Embeddings Inference takes by default.
CONCURRENT_REQUESTS = 8
RETRIES = 6  # The SDK backs off between them, and honours Retry-After.

_HOSTS = {host.name: host for host in (OPENAI, OLLAMA, COMPATIBLE)}


class ServedEmbedder:
    multilingual = True

    def __init__(self, name: str, options: IndexOptions) -> None:
        self._name = name
        provider, _, self._model = name.partition("/")
        host, (url, key) = _HOSTS[provider], options.embedder_server(name)
        if not (url or host.url):
            raise IbidError(f"The embedder {name} needs its server's URL: IBID_EMBEDDER_URL.")
        variable = "IBID_EMBEDDER_KEY" if key and key == options.embedder_key else host.key_variable
        endpoint = host.endpoint(
            self._model, url, key, key_variable=variable, timeout=120, retries=RETRIES
        )
        self._client = openai.OpenAI(**endpoint.openai_options(openai, openai.DefaultHttpxClient))

    def embed(self, texts: Sequence[str], *, queries: bool = False) -> NDArray[np.float32]:
        # Someone is waiting for a query.
        client = self._client.with_options(max_retries=1, timeout=15) if queries else self._client
        starts = range(0, len(texts), TEXTS_PER_REQUEST)
        batches = [texts[start : start + TEXTS_PER_REQUEST] for start in starts]
        with ThreadPoolExecutor(CONCURRENT_REQUESTS) as threads:
            replies = threads.map(lambda batch: self._request(client, batch), batches)
            vectors = np.array([vector for reply in replies for vector in reply], np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
        return vectors

    def _request(self, client: openai.OpenAI, texts: Sequence[str]) -> list[list[float]]:
        try:
            reply = client.embeddings.create(
                model=self._model, input=[text or " " for text in texts], encoding_format="float"
            )
        except openai.APIError as error:
            raise IbidError(f"The embedder {self._name} {_cause(error)}.") from error
        items = getattr(reply, "data", None) or []
        if len(items) != len(texts):
            raise IbidError(f"The embedder {self._name} did not return one vector for each text.")
        # Gemini leaves out an index of 0.
        return [item.embedding for item in sorted(items, key=lambda item: item.index or 0)]


def _cause(error: openai.APIError) -> str:
    """In our own words, because a server's may repeat the key."""
    if not isinstance(error, openai.APIStatusError):
        return "could not be reached"
    if error.code == "insufficient_quota":
        return "has no credit left"
    causes = {401: "refused the key", 404: "is unknown to its server", 429: "is rate-limited"}
    return causes.get(error.status_code, f"failed with HTTP status {error.status_code}")
