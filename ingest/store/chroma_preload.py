"""Import Chroma in its worker process, without the fifth of its import time that nothing uses."""

import sys
from importlib import import_module
from types import SimpleNamespace
from typing import Any

_modules: dict[str, Any] = sys.modules
_modules["httpx._main"] = None  # Its optional command line.
_modules["opentelemetry.exporter.otlp.proto.grpc.trace_exporter"] = SimpleNamespace(
    OTLPSpanExporter=None
)
import_module("ingest.store.chroma_worker")
