"""Find the lines that match a model's regular expression, and give up on one that never ends."""

import math
import re
import time
from collections.abc import Sequence

from assistant.errors import ToolError

PATTERN_SECONDS = 10.0
"""For one batch of texts, which a sound pattern gets through in a fraction of a second."""
MOST_REPEATS = 100_000
LONGEST_HIT = 400

Span = tuple[int, int]

_COUNT = re.compile(r"(\))?\s*\{\s*(\d{1,30})")


class LineSearch:
    """Counts every matching line, and places the first `most` of them."""

    def __init__(self, pattern: str, *, regex: bool, ignore_case: bool, most: int) -> None:
        import regex as engine  # Unlike re, it has a timeout.

        if not pattern.strip():
            raise ToolError("The pattern is empty.")
        if not regex:  # A phrase may be wrapped over two lines, as it often is in a PDF.
            pattern = r"\s+".join(map(re.escape, pattern.split()))
        elif _repeats(pattern) > MOST_REPEATS:
            raise ToolError("That repeats too often. Use a simpler pattern.")
        flags = engine.MULTILINE | (engine.IGNORECASE if ignore_case else 0)
        try:
            self._pattern = engine.compile(pattern, flags)
        except (engine.error, ValueError, OverflowError, RecursionError) as error:
            raise ToolError(f"That is not a valid regular expression: {error}.") from None
        self._room = most

    def search(self, texts: Sequence[str]) -> list[tuple[int, list[Span]]]:
        """For each text, how many lines match and where those that are placed stand."""
        deadline = time.monotonic() + PATTERN_SECONDS
        found = []
        for text in texts:
            try:
                spans = self._lines(text, deadline)
            except (TimeoutError, MemoryError):
                raise ToolError("The search took too long. Use a simpler pattern.") from None
            found.append((len(spans), spans[: self._room]))
            self._room -= len(found[-1][1])
        return found

    def _lines(self, text: str, deadline: float) -> list[Span]:
        spans = []
        position = 0
        while position < len(text):
            seconds = max(deadline - time.monotonic(), 0)
            match = self._pattern.search(text, position, timeout=seconds)
            if not match or (match.start() == len(text) and text.endswith("\n")):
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


def _repeats(pattern: str) -> int:
    """At most how often a part must repeat. Compiling takes memory for each time."""
    counts = [(bool(group), max(int(count), 1)) for group, count in _COUNT.findall(pattern)]
    inner = max((count for is_group, count in counts if not is_group), default=1)
    return inner * math.prod(count for is_group, count in counts if is_group)
