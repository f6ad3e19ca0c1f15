"""Find the tables in a sheet or CSV: their titles, headers and rows, and the notes under them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

from ingest.text.dates import read_date
from ingest.text.numbers import are_units, is_blank, is_year, read_number
from ingest.text.rows import parse_row

SAMPLE_ROWS = 40

_NEXT_PAGE = re.compile(r"\b(?:page|seite|página|pagina|continued)\b|^\W*$", re.IGNORECASE)
_FIGURES = {"number", "year", "date"}


@dataclass(slots=True)
class _Row:
    at: int
    cells: list[str]
    kinds: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def is_labels(self) -> bool:
        return "number" not in self.kinds and "date" not in self.kinds


class TableSpan(NamedTuple):
    """The lines at which each part of a table starts."""

    title: int
    header: int
    body: int
    notes: int
    end: int


def find_tables(lines: list[str]) -> Iterator[TableSpan]:
    """`lines` has the rows as `format_row` writes them. The spans cover them all."""
    start = 0
    while sample := _sample(lines, start, SAMPLE_ROWS):
        top, body = _find_header(sample)
        end = _table_end(lines, [row for row in sample if row.at >= top], body)
        notes = _notes_start(lines, body, end, max(row.filled for row in sample))
        if not any(lines[body:notes]):
            top = body = notes = end
        yield TableSpan(start, top, body, notes, end)
        start = end


def _sample(lines: list[str], start: int, count: int) -> list[_Row]:
    filled = islice((at for at in range(start, len(lines)) if lines[at]), count)
    return [_Row(at, cells := parse_row(lines[at]), list(map(_kind, cells))) for at in filled]


def _kind(cell: str) -> str:
    if is_blank(cell):
        return ""
    if is_year(cell):
        return "year"
    return "number" if read_number(cell) else "date" if read_date(cell) else "text"


def _column_kinds(rows: list[_Row]) -> dict[int, str]:
    """The commonest kind of value in each column."""
    counts = Counter(pair for row in rows for pair in enumerate(row.kinds) if pair[1])
    return dict(pair for pair, _ in reversed(counts.most_common()))


def _find_header(sample: list[_Row]) -> tuple[int, int]:
    """Where the header starts and where the body does: the same if there is no header."""
    sample = [row for row in sample if not row.cells[0].startswith("# ")] or sample
    widest = max(row.filled for row in sample)
    wide = [row for row in sample if row.filled > widest / 2]
    first = next(
        (row for row, below in pairwise(wide) if not _is_preamble(row, below, sample)), wide[0]
    )
    above = sample[sample.index(first) - 1]
    has_labels_above = above.at == first.at - 1 and above.filled > 1 and above.is_labels
    kinds = _column_kinds([row for row in sample if row.at > first.at])
    if any(kind in _FIGURES and kinds.get(n) == kind for n, kind in enumerate(first.kinds)):
        return (above.at if has_labels_above else first.at), first.at
    under = next((row for row in sample if row.at == first.at + 1), None)
    if under and _continues_header(first, under, [row for row in sample if row.at > under.at]):
        return first.at, under.at + 1
    groups_columns = has_labels_above and "" in above.cells
    return (above.at if groups_columns else first.at), first.at + 1


def _continues_header(first: _Row, under: _Row, body: list[_Row]) -> bool:
    """Whether a second row gives the units, or names the columns that the first row groups."""
    figures = [n for n, kind in _column_kinds(body).items() if kind in _FIGURES]
    has_gaps = any(first.cells[n : n + 1] in ([], [""]) for n in figures)
    names_all = len(figures) > 1 and all(under.kinds[n : n + 1] == ["text"] for n in figures)
    return bool(figures) and (are_units(under.cells) or (has_gaps and names_all))


def _is_preamble(row: _Row, below: _Row, sample: list[_Row]) -> bool:
    """Whether a row about as wide as the table, such as "Exported: | 2024-05-01", is above it."""
    if row.cells[0].endswith(":") and not all(c.endswith(":") for c in row.cells):
        return True
    later = [other for other in sample if other.at > below.at]
    if not below.is_labels or not later:
        return False
    kinds = _column_kinds(later)
    figures = [n for n, kind in kinds.items() if kind in _FIGURES]
    heads = [n for n in figures if below.kinds[n : n + 1] == ["text"]]
    is_narrower = row.filled < below.filled - (not row.cells[0])
    if figures:
        is_odd = is_narrower or not row.is_labels or below.at > row.at + 1
        return len(heads) > len(figures) / 2 and is_odd
    return is_narrower and below.at > row.at + 1


def _table_end(lines: list[str], table: list[_Row], body: int) -> int:
    """Empty rows alone end nothing: a different header must follow them."""
    at = body
    while True:
        try:
            at = lines.index("", at + 1)
        except ValueError:
            return len(lines)
        if any(lines[at + 1 : at + 2]) and _starts_table(lines, at, table, body):
            return at


def _starts_table(lines: list[str], gap: int, table: list[_Row], body: int) -> bool:
    if (next_row := _sample(lines, gap, 1)[0]).filled > 1 and not next_row.is_labels:
        return False
    ahead = _sample(lines, gap, 6)
    wide = [row for row in ahead if row.filled > 1]
    if len(wide) < 2 or not wide[0].is_labels:
        return False
    old = table[0]
    if wide[0].cells == old.cells:  # Printed reports repeat their header, and any title with it.
        title = lines[ahead[0].at]
        is_new = title not in lines[max(0, old.at - SAMPLE_ROWS) : old.at + 1]
        return is_new and not _NEXT_PAGE.search(title)
    if len(wide) > 2 and not _FIGURES.intersection(wide[1].kinds):
        del wide[0]  # It names groups of columns.
    new = wide[0]
    kinds = _column_kinds([row for row in table if body <= row.at < gap])
    if not kinds or not _FIGURES.intersection(wide[1].kinds):
        return False
    heads = [
        kind
        for kind, under in zip(new.kinds, wide[1].kinds, strict=False)
        if kind and under in _FIGURES
    ]
    if not heads or (new.kinds.count("year") and new.kinds == wide[1].kinds):
        return False
    # One word in one column of figures may be a mere "pending".
    shares_a_name = not set(filter(None, new.cells)).isdisjoint(old.cells)
    return (
        len(heads) > 1 or new is not ahead[0] or shares_a_name or len(new.cells) != len(old.cells)
    )


def _notes_start(lines: list[str], body: int, end: int, width: int) -> int:
    """Where remarks such as "Source: ..." begin, under a table's last row."""
    start = end
    for at in range(end - 1, body, -1) if width > 1 else ():
        cells = [cell for cell in parse_row(lines[at]) if cell]
        if len(cells) > 1 or (cells and _kind(cells[0]) != "text"):
            break
        if cells and (":" in cells[0] or cells[0].count(" ") > 3 or cells[0][0] in "*#`"):
            start = at
    return start
