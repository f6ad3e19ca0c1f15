"""Tables in running text: their merged cells, their headers and the cells that are only spacing."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ingest.limits import MAX_REPEATED_CHARACTERS
from ingest.text.numbers import is_amount
from ingest.text.rows import format_row

MAX_HEADER_ROWS = 3
COUNTED_ABOVE = "-"
"""The value of a figure that is merged down its rows, in all but the first: it counts once."""

_DASHES = frozenset("-–—")
_BEFORE_A_FIGURE = frozenset("$£¥€")
_AFTER_A_FIGURE = frozenset({")", "%", ")%", "%)"})


class Repeated(str):
    """The text of a cell merged downwards, in a later row, so that each row can be read alone."""

    __slots__ = ()


class Covered(str):
    """The place of a cell that the one to its left spans."""

    __slots__ = ()


class TableLines(NamedTuple):
    lines: list[str]
    header_rows: int
    values: str
    """As in `Section.values`."""


def repeated(text: str) -> str:
    return Repeated(text) if len(text) <= MAX_REPEATED_CHARACTERS else ""


def above(rows: Sequence[Sequence[str]], column: int) -> str:
    """What a cell holds that continues the one above it. `rows` ends with the row above."""
    return repeated(rows[-1][column]) if rows and column < len(rows[-1]) else ""


def table_lines(rows: Iterable[Sequence[str]], header_rows: int) -> TableLines | None:
    """Empty rows and columns are spacing. A single row or column is layout, and gives None."""
    filled = [list(row) for row in rows if any(map(_is_own, row))]
    _join_signs(filled)
    _join_spanned(filled)
    used = sorted({n for row in filled for n, cell in enumerate(row) if cell.strip()})
    if len(filled) < 2 or len(used) < 2:
        return None
    filled = [[row[n] for n in used if n < len(row)] for row in filled]
    header_rows = min(header_rows, len(filled) - 1)
    while header_rows < min(MAX_HEADER_ROWS, len(filled) - 1) and _heads(filled, header_rows):
        header_rows += 1
    values = [
        format_row([COUNTED_ABOVE * _counts_once(cell, n) for n, cell in enumerate(row)])
        for row in filled[header_rows:]
    ]
    lines = list(map(format_row, filled))
    return TableLines(lines, header_rows, "\n".join(values) if any(values) else "")


def _is_own(cell: str) -> bool:
    return bool(cell.strip()) and not isinstance(cell, Repeated)


def _counts_once(cell: str, column: int) -> bool:
    return isinstance(cell, Repeated) and column > 0 and is_amount(cell)


def _heads(rows: list[list[str]], number: int) -> bool:
    """Whether a row names the columns that the row above it groups."""
    row, groups = rows[number], rows[number - 1]
    named = (n for n, cell in enumerate(row) if n and _is_own(cell))
    divides = any(not "".join(groups[n : n + 1]) for n in named)
    return divides and not (_is_own(row[0]) and groups[0]) and not any(map(is_amount, row))


def _is_spanned(row: list[str], number: int) -> bool:
    return isinstance(row[number], Covered) and bool(number and row[number - 1])


def _join_spanned(rows: list[list[str]]) -> None:
    """Two columns under one name are one, if no row has something in both."""
    spanned = {n for row in rows for n in range(len(row)) if _is_spanned(row, n)}
    for number in sorted(spanned, reverse=True):
        long_enough = [row for row in rows if len(row) > number]
        if not any(row[number - 1] and row[number] for row in long_enough):
            for row in long_enough:
                row[number - 1 : number + 1] = row[number - 1] or row[number], ""


def _join_signs(rows: list[list[str]]) -> None:
    """Financial statements line up their figures by giving "$" and ")" columns of their own."""
    signs: dict[int, bool] = {}  # By column: whether it goes before the figures.
    for row in rows:
        for number, (left, right) in enumerate(pairwise(row)):
            if left in _BEFORE_A_FIGURE and (is_amount(right.strip("()")) or right in _DASHES):
                signs[number] = True
            elif right in _AFTER_A_FIGURE and is_amount(left.strip("()")):
                signs[number + 1] = False
    for number, is_before in sorted(signs.items(), reverse=True):
        at = number if is_before else number - 1
        pairs = [row[at : at + 2] for row in rows]
        allowed = _BEFORE_A_FIGURE if is_before else _AFTER_A_FIGURE
        if all(len(pair) < 2 or "" in pair or pair[not is_before] in allowed for pair in pairs):
            for row, pair in zip(rows, pairs, strict=True):
                if len(pair) == 2 and pair[1]:
                    row[at : at + 2] = pair[0] + pair[1], ""
