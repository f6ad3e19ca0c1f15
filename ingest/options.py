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
    """Sent to OpenAI alone, and only by an `openai/` embedder."""
    chroma_url: str | None = None
    """A Chroma server's URL, or `cloud`. None is embedded Chroma."""
    chroma_key: str | None = field(default=None, repr=False)
    chroma_tenant: str | None = None
    chroma_database: str | None = None
