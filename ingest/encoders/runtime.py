"""Load an ONNX graph to run on one thread."""

from pathlib import Path
from typing import Any

import onnxruntime


def load_graph(file: Path, *, optimise: bool) -> Any:
    """Optimising takes time, and does nothing for a graph that is already as it runs fastest."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
