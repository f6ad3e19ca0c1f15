"""Put a table that was drawn column by column back into rows.

PDFium gives lines in the order in which they were drawn. For prose, in columns or not, and for most
tables, that is the order to read them in. Filled forms and some invoices are the exception: there
a stack of bare figures comes long after the labels that stand level with them.
"""

import re
from bisect import bisect_left, bisect_right
from itertools import groupby, pairwise

from ingest.readers.pdf.geometry import Geometry

MIN_ROWS = 3
MAX_CELL_CHARACTERS = 80

_FIGURE = r"[^\w\n]{0,3}+\d[\d.,'’/:-]*+(?: \d{3}[\d.,]*+)*+[^\w\n]{0,4}+"
_IS_FIGURE = re.compile(_FIGURE).fullmatch
_STACK = re.compile(rf"\n(?:{_FIGURE}\n){{{MIN_ROWS}}}")


def in_rows(geometry: Geometry) -> dict[int, str]:
    """The page's lines by their numbers. A row takes the place of its first cell."""
    lines = dict(enumerate(geometry.lines))
    if _STACK.search("\n".join([*geometry.lines, ""])):
        for row in _rows(geometry):
            if all(number in lines for number in row):
                cells = [lines.pop(number).strip() for number in row]
                lines[min(row)] = " ".join(cells)
    return dict(sorted(lines.items()))


def _rows(geometry: Geometry) -> list[tuple[int, ...]]:
    """For each row, the numbers of its lines from left to right."""
    lines = geometry.lines
    cells = [n for n, line in enumerate(lines) if 0 < len(line.strip()) <= MAX_CELL_CHARACTERS]
    starts = {number: geometry.start(number) for number in cells}
    cells.sort(key=lambda number: starts[number].y)
    heights = [starts[number].y for number in cells]

    def row_of(number: int) -> tuple[int, ...]:
        _, y, height = starts[number]
        level = cells[bisect_left(heights, y - height / 4) : bisect_right(heights, y + height / 4)]
        return tuple(sorted(level, key=lambda other: starts[other].x))

    found: list[tuple[int, ...]] = []
    for is_figure, run in groupby(starts, lambda number: bool(_IS_FIGURE(lines[number]))):
        stack = list(run)
        if not is_figure or len(stack) < MIN_ROWS:
            continue
        rows = [row for n in stack if (row := row_of(n)) and not _IS_FIGURE(lines[row[0]])]
        # Labels follow one another, unlike the lines beside a chart's axis or a margin's numbers.
        in_step = sum(0 < below[0] - above[0] <= 2 for above, below in pairwise(rows))
        if in_step + 1 >= max(MIN_ROWS, 0.7 * len(stack)):
            found += [*(row_of(n) for n in [stack[0] - 1] if n in starts), *rows]
    return [row for row in dict.fromkeys(found) if len(row) > 1]
