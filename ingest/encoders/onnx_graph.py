"""Turn BERT or DeBERTa weights into a fused int8 ONNX graph, with no torch.

The graph takes one unpadded text, already looked up in the embedding tables, and the positions of
the tokens to keep. The first layer reads every token; the rest see only those kept, and return
their states. Unpadded single texts are about three times faster than padded batches.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper

from ingest.encoders.graph_builder import FUSED, GraphBuilder

Weights = Mapping[str, NDArray[Any]]
DEBERTA = "deberta-v2"


def build_graph(weights: Weights, config: Mapping[str, Any], *, first_token_only: bool) -> bytes:
    """With `first_token_only` the last layer works on that token alone: nothing reads the rest."""
    graph = (_DebertaGraph if config["model_type"] == DEBERTA else _Graph)(weights, config)
    states = graph.normalise("embeddings.LayerNorm", "embeddings")
    layers = config["num_hidden_layers"]
    for number in range(layers):
        asking = graph.kept(states) if number == 0 else states
        if first_token_only and number == layers - 1:
            asking = graph.first(asking)
        states = graph.layer(f"encoder.layer.{number}", states, asking)
    return graph.serialise(states)


class _Graph(GraphBuilder):
    indexes: tuple[tuple[str, int], ...] = (("kept", 1),)
    """Its inputs besides the embeddings, and how many axes each has."""

    def __init__(self, weights: Weights, config: Mapping[str, Any]) -> None:
        super().__init__()
        self.weights = weights
        self.config = config

    def kept(self, states: str) -> str:
        return self.node("Gather", states, "kept", axis=1)

    def attend(self, name: str, states: str, asking: str) -> str:
        return self.node(
            "MultiHeadAttention",
            self.linear(f"{name}.query", asking),
            self.linear(f"{name}.key", states),
            self.linear(f"{name}.value", states),
            domain=FUSED,
            num_heads=self.config["num_attention_heads"],
        )

    def layer(self, name: str, states: str, asking: str) -> str:
        attended = self.attend(f"{name}.attention.self", states, asking)
        attended = self.linear(f"{name}.attention.output.dense", attended)
        states = self.normalise(f"{name}.attention.output.LayerNorm", attended, asking)
        wide = self.linear(f"{name}.intermediate.dense", states)
        narrow = self.linear(f"{name}.output.dense", self.node("FastGelu", wide, domain=FUSED))
        return self.normalise(f"{name}.output.LayerNorm", narrow, states)

    def linear(self, name: str, states: str) -> str:
        return self.product(states, self.weights[f"{name}.weight"].T, self.weights[f"{name}.bias"])

    def normalise(self, name: str, states: str, *residual: str) -> str:
        # The fused SkipLayerNormalization is five times slower than these two.
        return self.node(
            "LayerNormalization",
            self.node("Add", states, *residual) if residual else states,
            self.constant(self.weights[f"{name}.weight"]),
            self.constant(self.weights[f"{name}.bias"]),
            epsilon=float(self.config["layer_norm_eps"]),
        )

    def first(self, states: str) -> str:
        return self.node("Gather", states, self.constant(np.array([0], np.int64)), axis=1)

    def serialise(self, output: str) -> bytes:
        width = self.config["hidden_size"]
        value = helper.make_tensor_value_info
        inputs = [
            value("embeddings", TensorProto.FLOAT, [1, "tokens", width]),
            *(value(name, TensorProto.INT64, [None] * axes) for name, axes in self.indexes),
        ]
        return self.model(inputs, [value(output, TensorProto.FLOAT, [1, "states", width])], 17)


class _DebertaGraph(_Graph):
    """DeBERTa has no positions in its embeddings. Attention is biased by each distance instead.

    `first` and `last` bound the rows of the table of distances that a text needs. `to_keys` says
    which of these holds from each token to each other, and `to_queries` is its transpose.
    """

    indexes = (("first", 1), ("last", 1), ("to_keys", 4), ("to_queries", 4))

    def kept(self, states: str) -> str:
        return states

    def attend(self, name: str, states: str, asking: str) -> str:
        heads = self.config["num_attention_heads"]
        scale = (3 * self.config["hidden_size"] / heads) ** -0.5
        query, key, value = (
            self.linear(f"{name}.{part}_proj", states) for part in ("query", "key", "value")
        )
        by_query = self.distance_bias(query, f"{name}.key_proj", "to_keys", scale)
        by_key = self.distance_bias(key, f"{name}.query_proj", "to_queries", scale)
        bias = self.node("Add", by_query, self.node("Transpose", by_key, perm=[0, 1, 3, 2]))
        inputs = (query, key, value, "", "", bias)
        return self.node("MultiHeadAttention", *inputs, domain=FUSED, num_heads=heads, scale=scale)

    def distance_bias(self, states: str, projection: str, rows: str, scale: float) -> str:
        weights, heads = self.weights, self.config["num_attention_heads"]
        table = weights["encoder.rel_embeddings.weight"]
        table = (table - table.mean(1, keepdims=True)) / table.std(1, keepdims=True)
        table = table * weights["encoder.LayerNorm.weight"] + weights["encoder.LayerNorm.bias"]
        table = table @ weights[f"{projection}.weight"].T + weights[f"{projection}.bias"]
        table = (table * scale).reshape(len(table), heads, -1).transpose(1, 2, 0)
        last_axis = self.constant(np.array([2], np.int64))
        needed = self.node("Slice", self.constant(table), "first", "last", last_axis)
        shape = self.constant(np.array([1, -1, *table.shape[:2]], np.int64))
        by_head = self.node("Transpose", self.node("Reshape", states, shape), perm=[0, 2, 1, 3])
        return self.node("GatherElements", self.node("MatMul", by_head, needed), rows, axis=3)
