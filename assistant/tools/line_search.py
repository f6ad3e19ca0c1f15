"""Match a model's regular expression in a child process, which can be ended if it never does."""

import faulthandler
import re
import time
from collections.abc import Sequence
from typing import Self

from assistant.errors import ToolError
from ingest.system.worker import Worker, WorkerDied

PATTERN_SECONDS = 10.0
"""For one batch of texts, which a sound pattern gets through in a fraction of a second."""
PATTERN_MEMORY = 2**30
LONGEST_HIT = 400

Span = tuple[int, int]


class LineSearch:
    """Counts every matching line, and places the first `most` of them."""

    def __init__(self, pattern: str, *, regex: bool, ignore_case: bool, most: int) -> None:
        if not pattern.strip():
            raise ToolError("The pattern is empty.")
        # A phrase may be wrapped over two lines, as it often is in a PDF.
        self._pattern = pattern if regex else r"\s+".join(map(re.escape, pattern.split()))
        self._flags = re.MULTILINE | (re.IGNORECASE if ignore_case else re.NOFLAG)
        self._room = most
        self._worker = Worker()

    def __enter__(self) -> Self:
        self._worker.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._worker.kill()

    def search(self, texts: Sequence[str]) -> list[tuple[int, list[Span]]]:
        """For each text, how many lines match and where those that are placed stand."""
        job = (self._pattern, self._flags, texts, self._room, PATTERN_SECONDS)
        began = time.monotonic()
        try:
            found = self._worker.call(_search, *job, timeout=PATTERN_SECONDS, memory=PATTERN_MEMORY)
        except WorkerDied:
            seconds = time.monotonic() - began
            raise ToolError(f"Gave up after {seconds:.0f} s. Use a simpler pattern.") from None
        self._room -= sum(len(spans) for _, spans in found)
        return found


def _search(
    pattern: str, flags: int, texts: Sequence[str], room: int, seconds: float
) -> list[tuple[int, list[Span]]]:
    # Matching holds the interpreter, so if the parent has gone only this timer can end it.
    faulthandler.dump_traceback_later(seconds + 5, exit=True)
    try:
        compiled = re.compile(pattern, flags)
        found = []
        for text in texts:
            spans = _lines(compiled, text)
            found.append((len(spans), spans[:room]))
            room -= len(found[-1][1])
        return found
    except (re.error, OverflowError, RecursionError) as error:
        raise ToolError(f"That is not a valid regular expression: {error}.") from None
    finally:
        faulthandler.cancel_dump_traceback_later()


def _lines(pattern: re.Pattern[str], text: str) -> list[Span]:
    spans = []
    position = 0
    while position < len(text) and (match := pattern.search(text, position)):
        if match.start() == len(text) and text.endswith("\n"):
            break
        start = text.rfind("\n", 0, match.start()) + 1
        end = text.find("\n", max(match.start(), match.end() - 1))
        end = len(text) if end < 0 else end
        position = end + 1
        if end - start > LONGEST_HIT:
            start = max(start, match.start() - LONGEST_HIT // 2)
            end = min(end, start + LONGEST_HIT)
        spans.append((start, end))
    return spans
