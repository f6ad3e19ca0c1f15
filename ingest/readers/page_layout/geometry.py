"""What stands where on a page, measured from its top left."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter, itemgetter

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

LEVEL_SLACK = 0.4
"""By this share of the taller one's height, two spans on a line may differ in level."""

by_left = attrgetter("left")
by_order = attrgetter("order")
_by_middle = attrgetter("middle")


@dataclass(slots=True, eq=False)
class Span:
    """Words on one line with no wide gap between them: a line of prose, or of a cell."""

    text: str
    left: float
    right: float
    middle: float
    """Half way down the type."""
    height: float
    order: int
    """Rises in the order in which the page was drawn."""
    bold: bool = False

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


Line = list[Span]
"""The spans that are level with each other, from left to right."""


Rule = tuple[float, float, float]
"""A drawn line, across or down: where it lies, and where along that it starts and ends."""

Words = Callable[[Span], list[Span]]
"""Gives a span's words, for cells that stand no further apart than words do."""


def whole(span: Span) -> list[Span]:
    return [span]


@dataclass(slots=True)
class PageContent:
    """All that the layout of one page is found from."""

    lines: list[Line] = field(default_factory=list)
    across: list[Rule] = field(default_factory=list)
    down: list[Rule] = field(default_factory=list)
    words: Words = whole


def in_lines(spans: list[Span]) -> list[Line]:
    """From the top down."""
    lines: list[Line] = []
    line: Line = []
    level, size = float("-inf"), 0.0
    for span in sorted(spans, key=_by_middle):
        drop = (span.middle - level) / LEVEL_SLACK
        if drop > size and (drop > span.height or drop > 1.6 * size):
            level, size = span.middle, span.height
            lines.append(line := [span])
        else:
            line.append(span)
    for line in lines:
        if len(line) > 1:
            line.sort(key=by_left)
    return lines


def joined(spans: list[Span]) -> Span:
    """Spans of one line, from left to right, as one."""
    first = spans[0]
    if len(spans) == 1:
        return first
    text = " ".join([span.text for span in spans])
    if not text.isascii() and 3 * len(RIGHT_TO_LEFT.findall(text)) > len(text):
        text = " ".join([span.text for span in reversed(spans)])
    last = spans[-1]
    main = first if len(first.text) > len(last.text) else last
    right = last.right if last.right > first.right else first.right
    bold = main.bold and (last.bold or len(last.text) < 3)
    return Span(text, first.left, right, main.middle, main.height, first.order, bold)


def merged_rules(rules: list[Rule], slack: float = 2.5) -> list[Rule]:
    """A table's lines are often drawn a cell at a time, and doubled."""
    levels: list[list[Rule]] = []
    for rule in sorted(rules):
        if levels and rule[0] - levels[-1][0][0] <= slack:
            levels[-1].append(rule)
        else:
            levels.append([rule])
    merged = []
    for level in levels:
        at = level[0][0]
        level.sort(key=itemgetter(1))
        _, start, end = level[0]
        for _, next_start, next_end in level:
            if next_start > end + slack:
                merged.append((at, start, end))
                start = next_start
            if next_end > end:
                end = next_end
        merged.append((at, start, end))
    return merged
