"""The embedder and the reranker that run on this machine."""

import json
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from ingest.encoders.model_cache import prepared
from ingest.encoders.runtime import load_graph
from ingest.options import DEFAULT_EMBEDDER
from ingest.system.cores import usable_cores
from ingest.system.portability import after_fork
from ingest.text.language import ENGLISH_STOP_WORDS

Vectors = NDArray[np.float32]

REMEMBERED_SCORES = 64


@cache
def _threads() -> ThreadPoolExecutor:
    """Single-threaded calls side by side beat one call that uses every core."""
    return ThreadPoolExecutor(usable_cores(), thread_name_prefix="encoder")


after_fork(_threads.cache_clear)


class Encoder:
    """A prepared model, loaded."""

    def __init__(self, name: str) -> None:
        folder = prepared(name)
        self._facts = json.loads((folder / "facts.json").read_bytes())
        self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        self._words = np.load(folder / "words.npy", mmap_mode="r").view(np.ndarray)
        with np.load(folder / "small.npz") as small:
            self._weights = dict(small)
        self._session = load_graph(folder / "graph.onnx", optimise=False)

    def _states(
        self, tokens: Sequence[int], kept: NDArray[np.intp], types: Sequence[int] | int = 0
    ) -> Vectors:
        embeddings = self._words[tokens] + self._weights["positions"][: len(tokens)]
        embeddings += self._weights["types"][types]
        inputs = {"embeddings": embeddings[None], "kept": kept}
        states: Vectors = self._session.run(None, inputs)[0][0]
        return states

    def _dense(self, name: str, state: Vectors) -> Vectors:
        # einsum, because a BLAS product this small only wakes threads that then spin.
        product: Vectors = np.einsum("ij,j", self._weights[f"{name}.weight"], state)
        product += self._weights[f"{name}.bias"]
        return product


class LocalEmbedder(Encoder):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.multilingual = bool(self._facts["multilingual"])
        self._merges_repeats = name == DEFAULT_EMBEDDER  # The only model it was measured on.
        stop_words = " ".join(ENGLISH_STOP_WORDS)
        encoding = self._tokenizer.encode(stop_words, padding=None, truncation=None)
        self._is_kept = np.ones(len(self._words), bool)
        self._is_kept[encoding.ids[1:-1]] = False

    def embed(self, texts: Sequence[str], *, queries: bool = False) -> Vectors:
        prefix = self._facts["query_prefix" if queries else "passage_prefix"]
        merge = self._merges_repeats and not queries
        return np.stack(list(_threads().map(lambda text: self._embed(prefix + text, merge), texts)))

    def _embed(self, text: str, merge: bool) -> Vectors:
        """A text too long for the model is read in equal windows, so no tail is cut off."""
        opening, *tokens, closing = self._tokenizer.encode(text, padding=None, truncation=None).ids
        windows = max(1, math.ceil(len(tokens) / (self._facts["longest"] - 2)))
        size = math.ceil(len(tokens) / windows)
        total: Vectors = np.sum(
            [
                self._summed([opening, *tokens[n * size : (n + 1) * size], closing], merge)
                for n in range(windows)
            ],
            axis=0,
        )
        return total / np.linalg.norm(total)

    def _summed(self, tokens: list[int], merge: bool) -> Vectors:
        """Half of all tokens are repeats or stop words, which with `merge` only layer one reads.

        The first of each repeated token then stands for them all.
        """
        kept, counts = np.arange(len(tokens)), np.ones(len(tokens), int)
        if merge:
            distinct, kept, counts = np.unique(tokens, return_index=True, return_counts=True)
            kept, counts = kept[self._is_kept[distinct]], counts[self._is_kept[distinct]]
        states = self._states(tokens, kept)
        weights = counts[: len(states), None].astype(np.float32)
        summed: Vectors = (states * weights).sum(axis=0)
        return summed


class Reranker(Encoder):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._remembered = lru_cache(REMEMBERED_SCORES)(self._score)

    def score(self, question: str, texts: Sequence[str]) -> list[float]:
        """Logits: above zero, the text more likely answers the question than not."""
        return list(_threads().map(self._remembered, [(question, text) for text in texts]))

    def _score(self, pair: tuple[str, str]) -> float:
        truncation = Truncation(self._facts["longest"])
        encoding = self._tokenizer.encode(pair, padding=None, truncation=truncation)
        tokens, types = encoding.ids, encoding.type_ids
        # After the first layer, a repeated token goes unless it is one of the question's.
        is_kept = np.isin(tokens, tokens[: types.count(0)])
        is_kept[np.unique(tokens, return_index=True)[1]] = True
        state = self._states(tokens, np.flatnonzero(is_kept), types)[0]
        return float(self._dense("classifier", np.tanh(self._dense("pooler.dense", state)))[0])
