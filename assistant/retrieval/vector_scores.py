"""Closeness in meaning: Chroma finds the candidates, and the catalog's vectors score them."""

from collections.abc import Iterable, Sequence

import numpy as np

from ingest import Stores, View
from ingest.encoders.local import Vectors
from ingest.keyword_search import Scores
from ingest.text.language import LATIN_LANGUAGES, language_of


class VectorScorer:
    def __init__(self, stores: Stores, view: View) -> None:
        self._view = view
        self._stores = stores
        self._embedder = stores.embedder()

    @property
    def is_loading(self) -> bool:
        return self._stores.chroma.is_loading

    def can_read(self, text: str) -> bool:
        return self._embedder.multilingual or language_of(text) in LATIN_LANGUAGES

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._embedder.embed(texts, queries=True)

    def nearest(self, vectors: Vectors, limit: int, contents: Iterable[int] | None) -> list[int]:
        spans = None
        if contents is not None:
            whole = self._stores.catalog.texts.spans(contents).items()
            spans = [s for content, span in whole for s in self._view.spans.get(content, [span])]
        found = self._stores.chroma.nearest(vectors, limit, spans)
        return [passage for passages in found for passage in passages]

    def closeness(self, vectors: Vectors, passages: Sequence[int]) -> list[Scores]:
        """Cosines, a row for each vector. They are NaN for passages that have no vector."""
        present, stored = self._stores.catalog.vectors.of(passages)
        cosines = np.full((len(vectors), len(passages)), np.nan)
        if present:
            columns = {passage: column for column, passage in enumerate(passages)}
            cosines[:, [columns[p] for p in present]] = np.einsum("qj,pj->qp", vectors, stored)
        return list(cosines)
