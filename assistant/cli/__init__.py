"""The `ibid` command. It parses arguments and renders results; the Python API does the work."""

import gc
import io
import logging
import os
import sys
import warnings
from contextlib import suppress
from typing import NoReturn

from ingest.system.portability import prepare_output

_INTERRUPTED = 130


def main() -> NoReturn:
    status = _INTERRUPTED
    if not os.environ.get("IBID_DEBUG"):
        _silence_libraries()
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()  # If closed.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            prepare_output(stream)
    gc.set_threshold(50_000)  # Imports make many objects and no garbage.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads slow the start.
    with suppress(KeyboardInterrupt):
        from assistant.cli.app import run

        status = run()
    # Each command has closed what it opened. An ordinary exit would unload the SDKs and models,
    # which is slow, and could wait for ever on a pool's thread that Ctrl-C caught starting.
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)


def _silence_libraries() -> None:
    """Keep their logs and warnings off the screen. Failures that matter reach us as errors."""
    logging.getLogger().addHandler(logging.NullHandler())
    warnings.simplefilter("ignore")
    sys.unraisablehook = lambda _: None
