"""Closeness in meaning: Chroma finds the candidates, and the catalog's vectors score them."""

from collections.abc import Iterable, Sequence

import numpy as np

from assistant.retrieval.lexical import Scores
from ingest.collection import Collection
from ingest.encoders.local import Vectors
from ingest.words import LATIN_LANGUAGES, language_of


class Meanings:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._embedder = collection.syncer.embedder()

    def can_read(self, text: str) -> bool:
        return self._embedder.multilingual or language_of(text) in LATIN_LANGUAGES

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._embedder.embed(texts, queries=True)

    def nearest(self, vectors: Vectors, limit: int, contents: Iterable[int] | None) -> list[int]:
        texts = self._collection.catalog.texts
        spans = None if contents is None else list(texts.spans(contents).values())
        found = self._collection.chroma.nearest(vectors, limit, spans)
        return [passage for passages in found for passage in passages]

    def closeness(self, vectors: Vectors, passages: Sequence[int]) -> list[Scores]:
        """Cosines, a row for each vector.

        A passage with no vector yet gets the middle value, so that the others cannot crowd it out.
        """
        present, stored = self._collection.catalog.vectors.of(passages)
        rows = []
        for vector in vectors:
            cosines = np.einsum("ij,j", stored, vector) if present else np.zeros(1)
            known = dict(zip(present, cosines.tolist(), strict=False))
            middle = float(np.median(cosines))
            rows.append(np.array([known.get(passage, middle) for passage in passages]))
        return rows
