"""Load an ONNX graph to run on one thread."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import onnxruntime

# Graphs share their working memory. Otherwise each keeps the most that it ever needed.
with suppress(RuntimeError):  # The program that uses ibid has already set this up.
    onnxruntime.create_and_register_allocator(
        onnxruntime.OrtMemoryInfo(
            "Cpu",
            onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR,
            0,
            onnxruntime.OrtMemType.DEFAULT,
        ),
        None,
    )


def load_graph(file: Path, *, optimise: bool) -> Any:
    """Optimising takes time, and does nothing for a graph that is already as it runs fastest."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.use_env_allocators", "1")
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
