"""Write an ONNX graph node by node, with its matrix products in int8."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

FUSED = "com.microsoft"
"""The domain of ONNX Runtime's own operators."""


def column_scales(matrix: NDArray[Any]) -> NDArray[Any]:
    """The finest scales at which results are right on every processor.

    Without VNNI, x86 adds the products of two neighbouring weights in 16 bits. With inputs of up
    to 255, that overflows unless the two weights add up to no more than 128.
    """
    pairs = np.abs(matrix[0::2] + matrix[1::2]).max(axis=0)
    scales: NDArray[Any] = np.maximum(pairs, np.abs(matrix).max(axis=0)).clip(1e-8) / 127
    return scales


class GraphBuilder:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, values: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
        return name

    def product(self, states: str, matrix: NDArray[Any], bias: NDArray[Any]) -> str:
        """`states @ matrix + bias`."""
        scales = column_scales(matrix)
        return self.node(
            "DynamicQuantizeMatMul",
            states,
            self.constant(np.round(matrix / scales).astype(np.int8)),
            self.constant(scales),
            "",
            self.constant(bias),
            domain=FUSED,
        )

    def model(
        self, inputs: Sequence[ValueInfoProto], outputs: Sequence[ValueInfoProto], opset: int
    ) -> bytes:
        graph = helper.make_graph(self.nodes, "graph", inputs, outputs, self.constants)
        operators = [helper.make_opsetid("", opset), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=9)
        return bytes(model.SerializeToString())
