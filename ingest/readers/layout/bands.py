"""Cut a table that is too wide for a passage into bands of columns, each under its own names."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from ingest.document import Section
from ingest.text.rows import SEPARATOR, format_row, parse_row

WIDEST_TABLE = 1500
"""In characters, as are the others."""
BAND_WIDTH = 750
LONGEST_NAME = 400
LONGEST_KEY = 80
_PROSE_WIDTH = 30
"""A longer cell counts as this wide. It is prose, which passages cut where they must."""


def in_bands(section: Section) -> list[Section]:
    """Later bands repeat the first column, which says whose row it is."""
    body = section.text[len(section.header) :].split("\n")[:-1]
    if section.kind != "table" or max(map(len, [section.header, *body])) <= WIDEST_TABLE:
        return [section]
    caption, blank, names = section.header.rpartition("\n\n")
    header = [parse_row(line) for line in names.split("\n")[:-1]]
    rows = [parse_row(line) for line in body]
    shortened = [[name[:LONGEST_NAME] for name in row] for row in header]
    bands = list(_bands(shortened, rows))
    # Names that were cut short are kept whole, as text of their own.
    sections = [] if shortened == header else [Section(names, replace(section.place, rows=None))]
    for band in bands:
        top = caption + blank + "".join(_line(row, band, True) for row in shortened)
        text = top + "".join(_line(row, band, False) for row in rows)
        columns = (band.start + 1, band.stop) if len(bands) > 1 else None
        place = replace(section.place, columns=columns)
        sections.append(Section(text, place, "table", top, "" if band.start else section.values))
    return sections


def _bands(header: list[list[str]], rows: list[list[str]]) -> Iterator[range]:
    widths: list[int] = []
    for row in rows:
        widths[: len(row)] = map(max, zip_longest(widths[: len(row)], map(len, row), fillvalue=0))
    names = (sum(map(len, column)) for column in zip_longest(*header, fillvalue=""))
    gap = len(SEPARATOR) * max(1, len(header))
    pairs = zip_longest(names, widths, fillvalue=0)
    widths = [max(name, min(cell, _PROSE_WIDTH)) + gap for name, cell in pairs]
    start = taken = 0
    for number, width in enumerate(widths) if sum(widths) > WIDEST_TABLE else ():
        if taken and taken + width > BAND_WIDTH:
            yield range(start, number)
            start, taken = number, 0
        taken += width
    yield range(start, len(widths))


def _line(row: list[str], band: range, is_header: bool) -> str:
    cells = row[band.start : band.stop]
    if band.start and (is_header or any(cells)):
        cells.insert(0, row[0] if len(row[0]) <= LONGEST_KEY else "")
    return format_row(cells) + "\n"
