"""The embedder and the reranker, each loaded once and only when first needed."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Protocol

from ingest.encoders.model_cache import SERVED_PREFIXES, is_downloaded
from ingest.options import RERANKER, IndexOptions

if TYPE_CHECKING:
    from ingest.encoders.local import Reranker, Vectors

__all__ = ["Embedder", "is_downloaded", "load_embedder", "load_reranker"]

_loading = threading.Lock()


class Embedder(Protocol):
    @property
    def multilingual(self) -> bool: ...

    def embed(self, texts: Sequence[str], *, queries: bool = False) -> Vectors:
        """One unit vector for each text."""


def load_embedder(name: str, options: IndexOptions) -> Embedder:
    with _loading:
        return _embedder(name, options)


def load_reranker() -> Reranker:
    with _loading:
        return _reranker()


@cache
def _embedder(name: str, options: IndexOptions) -> Embedder:
    if name.startswith(SERVED_PREFIXES):
        from ingest.encoders.served import ServedEmbedder

        return ServedEmbedder(name, options)
    from ingest.encoders.local import LocalEmbedder

    return LocalEmbedder(name)


@cache
def _reranker() -> Reranker:
    from ingest.encoders.local import Reranker

    return Reranker(RERANKER)
