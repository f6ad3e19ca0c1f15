"""Put the lines that OCR found in order: columns of prose one by one, tables row by row."""

from typing import NamedTuple

MIN_COLUMN_LINES = 5
MIN_PROSE_CHARACTERS = 24


class Box(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


def in_reading_order(boxes: list[Box]) -> str:
    boxes = sorted(boxes, key=lambda box: box.middle)
    gutter = _gutter(boxes)
    if gutter is None:
        return _by_rows(boxes)
    # A line across the gutter, such as a heading, ends the columns above it.
    blocks: list[list[Box]] = [[], []]
    for box in boxes:
        if _crosses(box, gutter):
            blocks += [[box], [], []]
        else:
            blocks[-1 if box.left + box.right > 2 * gutter else -2].append(box)
    return "\n".join(in_reading_order(block) for block in blocks if block)


def _crosses(box: Box, x: float) -> bool:
    slack = (box.bottom - box.top) / 2
    return box.left + slack < x < box.right - slack


def _gutter(boxes: list[Box]) -> float | None:
    """Where a gap runs down the page with prose on both sides of it."""
    starts = {box.left for box in boxes if len(box.text) >= MIN_PROSE_CHARACTERS}
    for x in sorted(starts, key=lambda x: sum(_crosses(box, x) for box in boxes)):
        apart = [box for box in boxes if not _crosses(box, x)]
        left = [box for box in apart if box.left + box.right <= 2 * x]
        right = [box for box in apart if box.left + box.right > 2 * x]
        if _is_prose(left) and _is_prose(right):
            return x
    return None


def _is_prose(boxes: list[Box]) -> bool:
    long_lines = sum(len(box.text) >= MIN_PROSE_CHARACTERS for box in boxes)
    return long_lines >= max(MIN_COLUMN_LINES, 0.6 * len(boxes))


def _by_rows(boxes: list[Box]) -> str:
    rows: list[list[Box]] = []
    for box in boxes:
        first = rows[-1][0] if rows else None
        if (
            first
            and box.middle - first.middle < min(box.bottom - box.top, first.bottom - first.top) / 2
        ):
            rows[-1].append(box)
        else:
            rows.append([box])
    lines = []
    for above, row in zip([rows[0], *rows], rows, strict=False) if rows else ():
        if row[0].top - above[0].bottom > 0.7 * (row[0].bottom - row[0].top):
            lines.append("")
        lines.append(" ".join(box.text for box in sorted(row, key=lambda box: box.left)))
    return "\n".join(lines)
