"""Rewrite the two PP-OCR networks that come with RapidOCR in the form that runs fastest.

Most of their work is in pairs of 1 by 1 convolutions, which become int8 matrix products. The
recogniser is made to take lines of any height, and its last layer becomes a graph of its own.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from ingest.encoders.graph_builder import FUSED, GraphBuilder

FIRST_EAST_ASIAN = "\u2e80"
_GELU = ["Div", "Erf", "Add", "Mul", "Mul"]
_MIXER = ["Conv", "Add", *_GELU, "Conv", "Add"]
_CLASSIFIER = ["MatMul", "Add", "Softmax"]
_OPSET = 11


def write_graphs(detector: Path, recogniser: Path, target: Path) -> None:
    target.mkdir()
    graph = _Rewritten(detector)
    (target / "detector.onnx").write_bytes(graph.serialise(graph.copy(graph.steps)))

    graph = _Rewritten(recogniser)
    states = graph.copy(graph.steps[: -len(_CLASSIFIER)])
    matrix, bias = map(graph.weights_of, graph.steps[-len(_CLASSIFIER) : -1])
    letters = np.array(["", *graph.metadata["character"].split("\n"), " "])
    is_western = letters < FIRST_EAST_ASIAN
    logits = graph.product(states, matrix[:, is_western], bias[is_western])
    outputs = graph.node("Softmax", logits, axis=2), graph.node("ReduceMax", logits, axes=[2])
    (target / "recogniser.onnx").write_bytes(graph.serialise(*outputs, states))

    # Western letters come first, so that a letter has one number in both graphs.
    order = np.argsort(~is_western, kind="stable")
    whole = GraphBuilder()
    chances = whole.node("Softmax", whole.product("x", matrix[:, order], bias[order]), axis=2)
    (target / "classifier.onnx").write_bytes(whole.model(_floats("x"), _floats(chances), _OPSET))
    (target / "letters.json").write_text(json.dumps(letters[order].tolist()))


def _floats(*names: str, shape: Sequence[int | None] | None = None) -> list[onnx.ValueInfoProto]:
    return [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in names]


class _Rewritten(GraphBuilder):
    def __init__(self, file: Path) -> None:
        super().__init__()
        model = onnx.load(file)
        self.metadata = {entry.key: entry.value for entry in model.metadata_props}
        self._weights = {tensor.name: tensor for tensor in model.graph.initializer}
        self._renamed: dict[str, str] = {}
        self.steps: list[NodeProto] = []
        aliases: dict[str, str] = {}
        for node in model.graph.node:
            node.input[:] = [aliases.get(name, name) for name in node.input]
            if node.op_type == "Identity":
                aliases[node.output[0]] = node.input[0]
            else:
                self.steps.append(node)

    def weights_of(self, step: NodeProto) -> NDArray[Any]:
        return numpy_helper.to_array(self._weights[step.input[1]])

    def copy(self, steps: list[NodeProto]) -> str:
        """Add the steps, or quicker ones that do the same. Returns the last one's output."""
        while steps:
            is_mixer = [step.op_type for step in steps[: len(_MIXER)]] == _MIXER
            taken = len(_MIXER) if is_mixer else 1
            output = self._mixer(steps[:taken]) if is_mixer else self._step(steps[0])
            self._renamed[steps[taken - 1].output[0]] = output
            steps = steps[taken:]
        return output

    def serialise(self, *outputs: str) -> bytes:
        return self.model(_floats("x", shape=[1, 3, None, None]), _floats(*outputs), _OPSET)

    def _input(self, name: str) -> str:
        if name in self._weights and name not in self._renamed:
            self.constants.append(self._weights[name])
        return self._renamed.setdefault(name, name)

    def _step(self, step: NodeProto) -> str:
        inputs = [self._input(name) for name in step.input]
        attributes = {each.name: helper.get_attribute_value(each) for each in step.attribute}
        if step.op_type == "ReduceMean" and attributes["axes"] == [2, 3]:
            return self.node("GlobalAveragePool", *inputs)
        if step.op_type == "AveragePool":  # Over all rows, however many there are.
            row = self.node("ReduceMean", *inputs, axes=[2])
            return self.node("AveragePool", row, kernel_shape=[1, 2], strides=[1, 2])
        return self.node(step.op_type, *inputs, **attributes)

    def _mixer(self, steps: list[NodeProto]) -> str:
        def convolved(pixels: str, convolution: NodeProto, addition: NodeProto) -> str:
            matrix = self.weights_of(convolution).squeeze((2, 3)).T
            return self.product(pixels, matrix, self.weights_of(addition).ravel())

        pixels = self.node("Transpose", self._input(steps[0].input[0]), perm=[0, 2, 3, 1])
        wide = self.node("FastGelu", convolved(pixels, *steps[:2]), domain=FUSED)
        return self.node("Transpose", convolved(wide, *steps[-2:]), perm=[0, 3, 1, 2])
