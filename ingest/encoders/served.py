"""Embeddings from OpenAI or a compatible server."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openai
from numpy.typing import NDArray

from ingest.errors import IbidError
from ingest.options import IndexOptions

TEXTS_PER_REQUEST = 32  # The most that Text Embeddings Inference takes by default.
CONCURRENT_REQUESTS = 8
RETRIES = 6  # The SDK backs off between them, and honours Retry-After.


class ServedEmbedder:
    multilingual = True

    def __init__(self, name: str, options: IndexOptions) -> None:
        self._name = name
        service, _, self._model = name.partition("/")
        url, key = options.embedder_url, options.embedder_key
        if service == "openai":
            url, key = "https://api.openai.com/v1", options.openai_key
            if not key:
                raise IbidError(f"The embedder {name} needs OPENAI_API_KEY.")
        elif service == "ollama":
            url = (url or "http://localhost:11434").rstrip("/").removesuffix("/v1") + "/v1"
        elif not url:
            raise IbidError(f"The embedder {name} needs its server's URL: IBID_EMBEDDER_URL.")
        # Without a placeholder the SDK would send the environment's OpenAI key to this server.
        self._client = openai.OpenAI(
            base_url=url, api_key=key or "none", max_retries=RETRIES, timeout=120
        )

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
        return [item.embedding for item in sorted(items, key=lambda item: item.index)]


def _cause(error: openai.APIError) -> str:
    """In our own words, because a server's may repeat the key."""
    if not isinstance(error, openai.APIStatusError):
        return "could not be reached"
    if error.code == "insufficient_quota":
        return "has no credit left"
    causes = {401: "refused the key", 404: "is unknown to its server", 429: "is rate-limited"}
    return causes.get(error.status_code, f"failed with HTTP status {error.status_code}")
