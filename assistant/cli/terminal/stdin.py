"""Tell text that is piped in from a pipe that was only inherited, and that nobody feeds."""

import io
import json
import os
import select
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import cast

from assistant.cli.terminal.output import err
from assistant.cli.terminal.progress import Activity
from ingest import MAX_FILE_BYTES, IbidError, Skipped

_GRACE_SECONDS = 0.1
_PIPELINE_START_SECONDS = 10


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def piped_text(*, wait: bool = False) -> str:
    if sys.stdin is None or (is_interactive() and not wait):
        return ""
    # Look once more at the end: the writer may finish while we look for it.
    if not (wait or _is_ready(_GRACE_SECONDS) or _ends_a_pipeline() or _is_ready()):
        return ""
    with Activity() as activity:
        if not is_interactive() and err.is_terminal and not _is_ready():
            activity.show("Waiting for piped text")
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise IbidError(f"More than {MAX_FILE_BYTES // 2**30} GB was piped in.")
    if not data:
        return ""
    from ingest.text.decoding import decode

    try:
        return decode(data)
    except Skipped:
        raise IbidError("What was piped in is not text. Name the file with --from.") from None


def piped_lines() -> Iterator[str]:
    """Line by line, so that a program can wait for each answer before it sends the next."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        start = cast(io.BufferedReader, sys.stdin.buffer).peek(4)
        sys.stdin.reconfigure(encoding=json.detect_encoding(start), errors="replace", newline=None)
        yield from sys.stdin


def _is_ready(seconds: float = 0) -> bool:
    try:
        return bool(select.select([sys.stdin], [], [], seconds)[0])
    except (OSError, ValueError):  # Windows cannot poll a pipe.
        return True


def _ends_a_pipeline() -> bool:
    """Whether a command that was started along with this one has our stdin as its stdout."""
    import psutil

    if not Path("/proc/self/fd").is_dir():
        return err.is_terminal  # Then a person typed the command, and sees that it waits.
    pipe = os.fstat(sys.stdin.fileno())
    earliest = psutil.Process().create_time() - _PIPELINE_START_SECONDS
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if process.create_time() < earliest:
                continue
            if os.path.samestat(Path(f"/proc/{process.pid}/fd/1").stat(), pipe):
                return True
    return False
