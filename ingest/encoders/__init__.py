"""The embedder, the reranker and the entailment model, each loaded once, when first needed."""

from __future__ import annotations

import math
import threading
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Protocol

from ingest.encoders.model_cache import SERVED_PREFIXES, is_downloaded
from ingest.encoders.model_names import ENTAILMENT_MODEL
from ingest.options import RERANKER, IndexOptions

if TYPE_CHECKING:
    from ingest.encoders.entailment import EntailmentModel
    from ingest.encoders.local import Reranker, Vectors

__all__ = [
    "ENTAILMENT_MODEL",
    "Embedder",
    "is_downloaded",
    "load_embedder",
    "load_entailment_model",
    "load_reranker",
    "reranker_reads",
    "sigmoid",
]

_loading = threading.Lock()
_loading_entailment = threading.Lock()  # Its download must not hold up a search.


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


def reranker_reads(*languages: str) -> bool:
    return all(language == "english" for language in languages)


def sigmoid(logit: float) -> float:
    """A logit as a probability. This form cannot overflow."""
    return (1 + math.tanh(logit / 2)) / 2


def load_entailment_model() -> EntailmentModel:
    with _loading_entailment:
        return _entailment_model()


@cache
def _entailment_model() -> EntailmentModel:
    from ingest.encoders.entailment import EntailmentModel

    return EntailmentModel(ENTAILMENT_MODEL)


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
