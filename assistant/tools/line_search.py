"""Find the lines that match a model's regular expression, and give up on one that never ends."""

import math
import re
import time
from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from assistant.errors import ToolError
from assistant.tools.prefilter import Prefilter, Span

if TYPE_CHECKING:
    from regex import Pattern

PATTERN_SECONDS = 10.0
"""For one batch of text, which a sound pattern gets through in a fraction of a second."""
BATCH_BYTES = 4_000_000
PREFILTER_BYTES = 1_000_000
"""Less text than this is searched in the time that it takes to set up a prefilter."""
MOST_REPEATS = 100_000
LONGEST_HIT = 400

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
        self._compile = partial(engine.compile, flags=engine.M | (engine.I if ignore_case else 0))
        try:
            self._pattern = self._compile(pattern)
        except (engine.error, ValueError, OverflowError, RecursionError) as error:
            raise ToolError(f"That is not a valid regular expression: {error}.") from None
        self._ignore_case = ignore_case
        self._room = most
        self._searched = self._batch_end = 0
        self._deadline = 0.0

    def search(self, data: bytes) -> tuple[int, list[Span]]:
        """How many lines of some UTF-8 match, and the bytes of the matches that are placed."""
        self._searched += len(data)
        if self._searched > self._batch_end:
            self._batch_end = self._searched + BATCH_BYTES
            self._deadline = time.monotonic() + PATTERN_SECONDS * max(len(data) / BATCH_BYTES, 1)
        prefilter = self._prefilter if self._searched > PREFILTER_BYTES else None
        count = 0
        placed: list[Span] = []
        try:
            for start, end in prefilter.candidates(data) if prefilter else [(0, len(data))]:
                text = data[start:end].decode()
                if prefilter and not self._room:
                    count += len(self._to_line_end.findall(text, timeout=self._seconds_left()))
                    continue
                counted = 0
                for first, last in self._matches(text):
                    count += 1
                    if self._room:
                        self._room -= 1
                        start, counted = start + len(text[counted:first].encode()), first
                        placed.append((start, start + len(text[first:last].encode())))
        except (TimeoutError, MemoryError):
            raise ToolError("The search took too long. Use a simpler pattern.") from None
        return count, placed

    def _matches(self, text: str) -> Iterator[Span]:
        """The first on each line."""
        position = 0
        while position < len(text):
            match = self._pattern.search(text, position, timeout=self._seconds_left())
            if not match or (match.start() == len(text) and text.endswith("\n")):
                return
            yield match.span()
            position = text.find("\n", max(match.start(), match.end() - 1)) + 1 or len(text)

    def _seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    @cached_property
    def _prefilter(self) -> Prefilter | None:
        try:
            return Prefilter(self._pattern.pattern, ignore_case=self._ignore_case)
        except ValueError:
            return None

    @cached_property
    def _to_line_end(self) -> "Pattern[str]":
        """Matches once for each line, given a plain pattern such as the prefilter takes."""
        return self._compile(rf"(?:{self._pattern.pattern})(?:(?<=\n)|.*\n?)()")


def lines_around(text: str, match: Span, context: int = 0) -> Span:
    """The lines of a match, and so many before and after. Of a long line, what is near it."""
    first, last = match[0], max(match[0], match[1] - 1)
    start, end = first + 1, last - 1
    for _ in range(context + 1):
        start = text.rfind("\n", 0, max(start - 1, 0)) + 1
        end = found if (found := text.find("\n", end + 1)) >= 0 else len(text)
    if end - start > (longest := LONGEST_HIT * (2 * context + 1)):
        start = max(start, first - longest // 2)
        end = min(end, start + longest)
    return start, end


def _repeats(pattern: str) -> int:
    """At most how often a part must repeat. Compiling takes memory for each time."""
    counts = [(bool(group), max(int(count), 1)) for group, count in _COUNT.findall(pattern)]
    inner = max((count for is_group, count in counts if not is_group), default=1)
    return inner * math.prod(count for is_group, count in counts if is_group)
