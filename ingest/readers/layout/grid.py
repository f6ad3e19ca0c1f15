"""The rows of a sheet or CSV as sections: its tables, with the titles and notes around them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest
from typing import NamedTuple

from ingest.document import Place, Section
from ingest.readers.layout.bands import in_bands
from ingest.readers.layout.outline import MAX_HEADING_CHARACTERS
from ingest.readers.layout.table_finding import find_tables
from ingest.text.rows import format_row, parse_row

ROWS_IN_A_SECTION = 2000
LONGEST_GAP = 10


class GridRow(NamedTuple):
    number: int
    """From 0."""
    shown: str
    values: str
    """Both are lines made by `format_row`."""


def text_rows(rows: Iterable[Sequence[str]]) -> Iterator[GridRow]:
    """For cells that show their values. `rows` starts at the first, and leaves out no empty one."""
    return (GridRow(number, line, line) for number, line in enumerate(map(format_row, rows)))


def grid_sections(filled: Iterable[GridRow], sheet: str | None = None) -> list[Section]:
    rows = list(_with_short_gaps(filled))
    sections: list[Section] = []
    for start, top, body, notes, end in find_tables([row.values for row in rows]):
        title = " ".join(row.shown for row in rows[start:top] if row.shown)
        title = title[:MAX_HEADING_CHARACTERS].strip(" |")
        header = "".join(row.shown + "\n" for row in rows[top:body] if row.shown)
        sections += _sections(rows[start:top], Place(sheet=sheet), None)
        place = Place(sheet=sheet, headings=(title,) if title else ())
        sections += _sections(rows[body:notes], place, header)
        sections += _sections(rows[notes:end], place, None)
    return sections


def _with_short_gaps(rows: Iterable[GridRow]) -> Iterator[GridRow]:
    """A run of empty rows parts two tables no better for being long."""
    expected = 0
    for row in rows:
        if row.values:
            if row.number > expected:
                yield from (GridRow(n, "", "") for n in range(expected, row.number)[:LONGEST_GAP])
            expected = row.number + 1
            yield row


def _sections(rows: list[GridRow], place: Place, header: str | None) -> Iterator[Section]:
    jumps = [at for at in range(1, len(rows)) if rows[at].number != rows[at - 1].number + 1]
    for low, high in pairwise([0, *jumps, len(rows)]):
        for start in range(low, high, ROWS_IN_A_SECTION):
            batch = rows[start : min(high, start + ROWS_IN_A_SECTION)]
            if filled := [at for at, row in enumerate(batch) if row.values]:
                yield from _section(batch[filled[0] : filled[-1] + 1], place, header)


def _section(rows: list[GridRow], place: Place, header: str | None) -> list[Section]:
    place = replace(place, rows=(rows[0].number + 1, rows[-1].number + 1))
    if header is None:
        return [Section("".join(row.shown.lstrip(" |") + "\n" for row in rows), place)]
    text = header + "\n".join(row.shown for row in rows) + "\n"
    values = "\n".join("" if row.shown == row.values else _behind(row) for row in rows)
    return in_bands(Section(text, place, "table", header, values.rstrip("\n")))


def _behind(row: GridRow) -> str:
    pairs = zip_longest(parse_row(row.shown), parse_row(row.values), fillvalue="")
    return format_row(["" if shown == value else value for shown, value in pairs])
