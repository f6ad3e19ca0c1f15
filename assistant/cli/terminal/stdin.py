"""Read piped text, and leave alone a stdin that was only inherited."""

import io
import json
import os
import stat
import sys
from collections.abc import Iterator
from typing import cast

from assistant.cli.terminal.output import err, note
from assistant.cli.terminal.progress import Activity
from ingest import MAX_FILE_BYTES, IbidError, Skipped
from ingest.system.portability import has_input

SILENT_SECONDS = 5.0
"""How long a pipe may stay silent when nobody is at a terminal to see that we wait."""


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def piped_text(*, wait: bool = False) -> str:
    """The text on stdin, or "" if none is meant for this command. `wait` takes it in any case."""
    if sys.stdin is None or not (wait or _is_meant_for_us()):
        return ""
    with Activity() as activity:
        if err.is_terminal and _is_pipe() and not has_input(sys.stdin.fileno(), 0):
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


def refuse_further_questions(text: str) -> None:
    """Stop `cat questions | while read q; do ibid ask "$q"; done`, whose pipe looks like any."""
    lines = text.strip().splitlines()
    if lines and all(line.rstrip().endswith(("?", "？", "؟")) for line in lines if line.strip()):
        raise IbidError(
            "Only questions were piped in. In a loop, add </dev/null to the ibid command. "
            "To ask about the piped text itself, add --from -."
        )


def _is_meant_for_us() -> bool:
    if is_interactive():
        return False
    if not _is_pipe():
        # A file that something has begun to read belongs to that, as to a `while read` loop.
        return sys.stdin.seekable() and sys.stdin.buffer.tell() == 0
    if err.file.isatty() or has_input(sys.stdin.fileno(), SILENT_SECONDS):
        return True
    note(
        f"Nothing came on stdin in {SILENT_SECONDS:g} s, so it is not used. "
        "Add --from - to wait for it, or </dev/null not to wait at all."
    )
    return False


def _is_pipe() -> bool:
    try:
        mode = os.fstat(sys.stdin.fileno()).st_mode
    except OSError:  # A host program's stream in memory.
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)
