"""The embedder and the reranker that run on this machine."""

import json
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from ingest.cores import usable_cores
from ingest.encoders.models import prepared
from ingest.words import language_of

Vectors = NDArray[np.float32]

# Single-threaded calls side by side beat one call that uses every core.
_threads = ThreadPoolExecutor(usable_cores(), thread_name_prefix="encoder")


class _Encoder:
    def __init__(self, name: str) -> None:
        folder = prepared(name)
        self._facts = json.loads((folder / "facts.json").read_bytes())
        self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        self._words = np.load(folder / "words.npy", mmap_mode="r").view(np.ndarray)
        with np.load(folder / "small.npz") as small:
            self._weights = dict(small)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False
        # The graph is already as it runs fastest.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(
            folder / "graph.onnx", options, ["CPUExecutionProvider"]
        )

    def can_read(self, text: str) -> bool:
        return bool(self._facts["multilingual"]) or language_of(text) == "english"

    def _states(self, tokens: Sequence[int], types: Sequence[int] | int = 0) -> Vectors:
        embeddings = self._words[tokens] + self._weights["positions"][: len(tokens)]
        embeddings += self._weights["types"][types]
        states: Vectors = self._session.run(None, {"embeddings": embeddings[None]})[0][0]
        return states


class LocalEmbedder(_Encoder):
    @property
    def multilingual(self) -> bool:
        return bool(self._facts["multilingual"])

    def embed(self, texts: Sequence[str], *, queries: bool = False) -> Vectors:
        prefix = self._facts["query_prefix" if queries else "passage_prefix"]
        return np.stack(list(_threads.map(self._embed, [prefix + text for text in texts])))

    def _embed(self, text: str) -> Vectors:
        """A text too long for the model is read in equal windows, so no tail is cut off."""
        opening, *tokens, closing = self._tokenizer.encode(text, padding=None, truncation=None).ids
        windows = max(1, math.ceil(len(tokens) / (self._facts["longest"] - 2)))
        size = math.ceil(len(tokens) / windows)
        total: Vectors = np.sum(
            [
                self._states([opening, *tokens[n * size : (n + 1) * size], closing]).sum(axis=0)
                for n in range(windows)
            ],
            axis=0,
        )
        return total / np.linalg.norm(total)


class Reranker(_Encoder):
    def score(self, question: str, texts: Sequence[str]) -> list[float]:
        """Logits: above zero, the text more likely answers the question than not."""
        return list(_threads.map(self._score, [(question, text) for text in texts]))

    def _score(self, pair: tuple[str, str]) -> float:
        truncation = Truncation(self._facts["longest"])
        encoding = self._tokenizer.encode(pair, padding=None, truncation=truncation)
        state = self._states(encoding.ids, encoding.type_ids)[0]
        weights = self._weights
        # einsum, because a BLAS product this small only wakes threads that then spin.
        dense = np.einsum("ij,j", weights["pooler.dense.weight"], state)
        pooled = np.tanh(dense + weights["pooler.dense.bias"])
        return float(
            (weights["classifier.weight"][0] * pooled).sum() + weights["classifier.bias"][0]
        )
