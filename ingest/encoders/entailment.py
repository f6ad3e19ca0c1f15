"""The model that says whether one English text follows from another, or goes against it."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Truncation

from ingest.encoders.local import Encoder

REMEMBERED_JUDGEMENTS = 1024
COMMON_WORDS = 500
RAREST = 1.5


class Judgement(NamedTuple):
    """Probabilities. What they leave of 1 is that the premise does not settle it."""

    contradiction: float
    entailment: float


class EntailmentModel(Encoder):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.judge = lru_cache(REMEMBERED_JUDGEMENTS)(self._judge)
        """Takes a premise and a hypothesis."""

    def rarity(self, word: str) -> float:
        """From 0 for the commonest words to `RAREST`. The vocabulary is in order of frequency."""
        pieces = self._tokenizer.encode(word, padding=None, truncation=None).ids[1:-1]
        if len(pieces) != 1:
            return RAREST
        return min(math.log10(max(pieces[0] / COMMON_WORDS, 1)), RAREST)

    def _judge(self, premise: str, hypothesis: str) -> Judgement:
        truncation = Truncation(self._facts["max_position_embeddings"])
        tokens = self._tokenizer.encode(
            (premise, hypothesis), padding=None, truncation=truncation
        ).ids
        rows = self._distance_rows(len(tokens))
        shape = (1, self._facts["num_attention_heads"], *rows.shape)
        inputs = {
            "embeddings": self._words[tokens].astype(np.float32)[None],
            "first": np.array([rows.min()]),
            "last": np.array([rows.max() + 1]),
            "to_keys": np.broadcast_to(rows - rows.min(), shape).copy(),
            "to_queries": np.broadcast_to(rows.T - rows.min(), shape).copy(),
        }
        pooled = self._dense("pooler.dense", self._session.run(None, inputs)[0][0, 0])
        pooled *= (
            1 + np.tanh(math.sqrt(2 / math.pi) * (pooled + 0.044715 * pooled**3))
        ) / 2  # GELU
        odds = np.exp(self._dense("classifier", pooled))
        labels = self._facts["label2id"]
        return Judgement(*(float(odds[labels[label]] / odds.sum()) for label in Judgement._fields))

    def _distance_rows(self, length: int) -> NDArray[np.int64]:
        """Near distances have a row each in the model's table. Far ones share, on a log scale."""
        buckets, longest = self._facts["position_buckets"], self._facts["max_position_embeddings"]
        near = buckets // 2
        distances = np.arange(1 - length, length)
        size = np.abs(distances)
        far = np.ceil(np.log(size.clip(1) / near) / math.log((longest - 1) / near) * (near - 1))
        rows = (np.sign(distances) * np.where(size <= near, size, far + near)).astype(np.int64)
        positions = np.arange(length)
        found: NDArray[np.int64] = rows[positions[:, None] - positions + length - 1] + buckets
        return found
