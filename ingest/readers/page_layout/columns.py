"""Part a page at its gutters, so that columns are read one after the other however they were drawn.

What tells columns from a table is running prose: lines that start in the middle of a sentence.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_high

from ingest.readers.page_layout.cell_text import is_figure
from ingest.readers.page_layout.geometry import RIGHT_TO_LEFT, Line, Span, by_order, in_lines

MIN_PROSE_CHARACTERS = 20
MIN_LINES = 3
MAX_DEPTH = 6

_FIRST_CASELESS_LETTER = "\u05d0"


def in_columns(lines: list[Line], depth: int = 0) -> list[list[Line]]:
    """The regions of the page in reading order."""
    for x in _gutters(lines) if depth < MAX_DEPTH else ():
        if len(regions := _parted(lines, x)) > 1:
            return [inner for region in regions for inner in in_columns(region, depth + 1)]
    return [lines]


def _running(spans: list[Span]) -> list[Span]:
    return [
        span
        for span in spans
        if (len(text := span.text) >= MIN_PROSE_CHARACTERS and text[0].islower())
        or (text[0] >= _FIRST_CASELESS_LETTER and text[0].isalpha() and len(text) > 11)
    ]


def _gutters(lines: list[Line]) -> Iterator[float]:
    """Just left of a stack of prose, or of what stands beside it on the right."""
    beside = [span for line in lines if len(line) > 1 for span in line]
    for above, below in pairwise(lines):
        if below[0].middle - above[0].middle < 0.8 * below[0].height:
            beside += above + below
    if not _running(beside):
        return
    spans = [span for line in lines for span in line]
    stacks = defaultdict(list)
    for span in _running(spans):
        edge = span.right if RIGHT_TO_LEFT.match(span.text) else span.left
        stacks[round(edge / 6)].append(span)
    for stack in sorted(stacks.values(), key=len, reverse=True)[:4]:
        if len(stack) < 2:
            break
        slack = stack[0].height
        top, bottom = stack[0].middle - 2 * slack, stack[-1].middle + 2 * slack
        level = [span for span in spans if top < span.middle < bottom]
        left = min(span.left for span in stack)
        if ends := [span.right for span in level if span.right < left and len(span.text) > 3]:
            yield max(left - 1.5 * slack, (max(ends) + left) / 2)
        elif sum(span.right < left and span.text.isdigit() for span in level) >= MIN_LINES:
            yield left - 1
        right = median_high(span.right for span in stack)
        if len(starts := sorted(span.left for span in level if span.left > right)) >= MIN_LINES:
            yield starts[0] - 1


def _parted(lines: list[Line], x: float) -> list[list[Line]]:
    """A line across the gutter, such as a heading, ends the columns above it. So does a table."""
    regions: list[list[Line]] = [[]]
    for crosses, band in groupby(lines, lambda line: any(s.left < x < s.right for s in line)):
        if crosses:
            regions[-1] += band
            continue
        for is_table, strips in groupby(_strips(list(band)), lambda strip: _is_table(strip, x)):
            piece = [line for strip in strips for line in strip]
            left = [span for line in piece for span in line if span.left < x]
            right = [span for line in piece for span in line if span.left >= x]
            if is_table or not _are_columns(left, right):
                regions[-1] += piece
                continue
            backwards = 2 * sum(bool(RIGHT_TO_LEFT.match(s.text)) for s in right) > len(right)
            regions += [*map(in_lines, (right, left) if backwards else (left, right)), []]
    return [region for region in regions if region]


def _strips(lines: list[Line]) -> list[list[Line]]:
    """Cut where white space runs right across."""
    strips = [[lines[0]]]
    for above, line in pairwise(lines):
        if line[0].middle - above[0].middle > 1.8 * line[0].height:
            strips.append([])
        strips[-1].append(line)
    return strips


def _is_table(strip: list[Line], x: float) -> bool:
    rows = sum(line[0].left < x <= line[-1].left and is_figure(line[-1].text) for line in strip)
    running = _running([span for line in strip for span in line])
    return rows >= max(2, len(strip) / 2) and len(running) < len(strip) / 5


def _are_columns(left: list[Span], right: list[Span]) -> bool:
    if not left or not right:
        return False
    prose = _is_prose(left), _is_prose(right)
    if not any(prose):
        return False
    on_right = set(right)
    drawn = sorted(left + right, key=by_order)
    runs = [list(run) for _, run in groupby(drawn, on_right.__contains__)]
    if all(prose):
        # A table is drawn a cell at a time, and the cells of a row start level.
        rows = sum(
            abs(one[0].middle - other[0].middle) < 1 and min(len(one), len(other)) > 1
            for one, other in pairwise(runs)
            if other[0] in on_right
        )
        return rows < MIN_LINES
    if len(runs) > max(3, len(drawn) / 16):
        return False
    levels = {round(span.middle) for span in left}
    rows_of_right = in_lines(right)
    figures = sum(
        is_figure(row[0].text) and round(row[0].middle) in levels for row in rows_of_right
    )
    is_wordy = 2 * len(_running(left)) > len(left) > 2 * MIN_LINES
    return is_wordy or figures < 0.7 * len(rows_of_right)


def _is_prose(spans: list[Span]) -> bool:
    long = sum(len(span.text) >= MIN_PROSE_CHARACTERS for span in spans)
    running = len(_running(spans))
    lines = len({round(span.middle) for span in spans})
    return running >= max(2, 0.2 * lines) and max(long, running) >= max(MIN_LINES, 0.4 * lines)
