"""The rows of a sheet or CSV as sections: its tables, with the titles and notes around them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, count, pairwise, tee, zip_longest
from typing import NamedTuple

from ingest.document import Place, Section
from ingest.readers.layout.bands import in_bands
from ingest.readers.layout.outline import MAX_HEADING_CHARACTERS
from ingest.readers.layout.table_finding import find_tables
from ingest.text.rows import format_row, parse_row

ROWS_IN_A_SECTION = 2000
LONGEST_GAP = 10


GridRow = tuple[int, str, str]
"""Its number from 0, then what it shows and its values, as lines made by `format_row`."""


class _Grid(NamedTuple):
    """Rows in three lists, which can be cut and joined without a step for each row."""

    numbers: list[int]
    shown: list[str]
    values: list[str]

    def between(self, start: int, end: int) -> "_Grid":
        return _Grid(self.numbers[start:end], self.shown[start:end], self.values[start:end])


def text_rows(rows: Iterable[Sequence[str]]) -> Iterator[GridRow]:
    """For cells that show their values. `rows` starts at the first, and leaves out no empty one."""
    shown, values = tee(map(format_row, rows))
    return zip(count(), shown, values)


def grid_sections(filled: Iterable[GridRow], sheet: str | None = None) -> list[Section]:
    grid = _with_short_gaps(filled)
    sections: list[Section] = []
    for start, top, body, notes, end in find_tables(grid.values):
        title = " ".join(filter(None, grid.shown[start:top]))[:MAX_HEADING_CHARACTERS].strip(" |")
        header = "".join(line + "\n" for line in grid.shown[top:body] if line)
        sections += _sections(grid.between(start, top), Place(sheet=sheet), None)
        place = Place(sheet=sheet, headings=(title,) if title else ())
        sections += _sections(grid.between(body, notes), place, header)
        sections += _sections(grid.between(notes, end), place, None)
    return sections


def _with_short_gaps(rows: Iterable[GridRow]) -> _Grid:
    """A run of empty rows parts two tables no better for being long."""
    numbers, shown, values = grid = _Grid([], [], [])
    expected = 0
    for number, line, value_line in rows:
        if value_line:
            if number > expected:
                numbers += (gap := range(expected, number)[:LONGEST_GAP])
                shown += [""] * len(gap)
                values += [""] * len(gap)
            expected = number + 1
            numbers.append(number)
            shown.append(line)
            values.append(value_line)
    return grid


def _sections(grid: _Grid, place: Place, header: str | None) -> Iterator[Section]:
    jumps = [at for at, (last, this) in enumerate(pairwise(grid.numbers), 1) if this != last + 1]
    for low, high in pairwise([0, *jumps, len(grid.numbers)]):
        for start in range(low, high, ROWS_IN_A_SECTION):
            batch = grid.between(start, min(high, start + ROWS_IN_A_SECTION))
            if filled := list(compress(count(), batch.values)):
                yield from _section(batch.between(filled[0], filled[-1] + 1), place, header)


def _section(grid: _Grid, place: Place, header: str | None) -> list[Section]:
    place = replace(place, rows=(grid.numbers[0] + 1, grid.numbers[-1] + 1))
    if header is None:
        return [Section("".join(line.lstrip(" |") + "\n" for line in grid.shown), place)]
    text = header + "\n".join(grid.shown) + "\n"
    values = "" if grid.shown == grid.values else "\n".join(map(_behind, grid.shown, grid.values))
    return in_bands(Section(text, place, "table", header, values.rstrip("\n")))


def _behind(line: str, value_line: str) -> str:
    if line == value_line:
        return ""
    pairs = zip_longest(parse_row(line), parse_row(value_line), fillvalue="")
    return format_row(["" if shown == value else value for shown, value in pairs])
