"""Which models and servers a collection uses."""

from dataclasses import dataclass, field

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


@dataclass(frozen=True, slots=True, kw_only=True)
class IndexOptions:
    embedder: str | None = None
    """A hub name, a folder, `openai/ID`, `ollama/ID` or `compatible/ID`.

    None keeps the collection's own. Another one takes effect at the next ingest.
    """
    embedder_url: str | None = None
    """The server of a `compatible/` or `ollama/` embedder."""
    embedder_key: str | None = field(default=None, repr=False)
    """Sent to `embedder_url` alone."""
    openai_key: str | None = field(default=None, repr=False)
    """Sent only by an `openai/` embedder."""
    openai_url: str | None = None
    """A gateway that stands in for OpenAI."""
    ollama_url: str | None = None
    """The server of an `ollama/` embedder, if there is no `embedder_url`."""
    ollama_key: str | None = field(default=None, repr=False)
    chroma_url: str | None = None
    """A Chroma server's URL, or `cloud`. None is embedded Chroma."""
    chroma_key: str | None = field(default=None, repr=False)
    chroma_tenant: str | None = None
    chroma_database: str | None = None

    def embedder_server(self, embedder: str) -> tuple[str | None, str | None]:
        """The URL and the key that were given for an embedder. A key goes only with its own URL."""
        own = (self.embedder_url, self.embedder_key)
        servers = {
            "openai": (self.openai_url, self.openai_key),
            "ollama": own if self.embedder_url else (self.ollama_url, self.ollama_key),
            "compatible": own,
        }
        return servers.get(embedder.partition("/")[0], (None, None))
