"""Gather a document's sections into whole tables, with the values that SQL is to see."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from ingest.document import Place, Section
from ingest.text.numbers import is_amount
from ingest.text.rows import SEPARATOR, format_row, parse_row
from ingest.text.secrets.values import BLANKED

_ODD_SPACES = ["\xa0", *map(chr, range(0x2000, 0x200B)), "\u202f", "\u3000"]
_BAR = re.compile(r"(?<!\\)\|")
_RULER = re.compile(r"[-=+:| ]*")


class StoredTable(NamedTuple):
    """Its sections have row numbers, and a header of nothing but the columns' names."""

    place: Place
    sections: list[Section]


def stored_tables(sections: Iterable[Section]) -> list[StoredTable]:
    tables: list[StoredTable] = []
    previous = None
    for section in _with_bands_joined(sections):
        is_grid = bool(section.place.rows)
        if section.kind != "table" or not (is_grid or section.header):
            if previous and not (previous.place.rows or previous.place.page):
                previous = None  # Text parts two tables, but for that at the turn of a page.
            continue
        section = _with_values(section if is_grid else _with_names_alone(section))
        if not (previous and _continues(section, previous)):
            tables.append(StoredTable(section.place, []))
        previous = section
        parts = tables[-1].sections
        parts.append(section if is_grid else _numbered(section, parts))
    return [_with_all_rows(table) for table in tables]


def _continues(section: Section, previous: Section) -> bool:
    here, before = section.place, previous.place
    if (section.header, here.part, here.sheet) != (previous.header, before.part, before.sheet):
        return False
    if here.rows:
        return here.headings == before.headings
    return bool(here.page and before.page and here.page == before.page + 1)


def _body(section: Section) -> list[str]:
    return section.text[len(section.header) :].split("\n")[:-1]


def _with_bands_joined(sections: Iterable[Section]) -> Iterator[Section]:
    bands: list[Section] = []
    for section in sections:
        is_later_band = section.place.columns and section.place.columns[0] > 1
        if bands and not is_later_band:
            yield _joined(bands)
            bands = []
        if section.place.columns:
            bands.append(section)
        else:
            yield section
    if bands:
        yield _joined(bands)


def _joined(bands: list[Section]) -> Section:
    """Each band after the first repeats the first column."""
    caption, blank, names = bands[0].header.rpartition("\n\n")
    rows: list[list[str]] = []
    for band in bands:
        first = band.place.columns[0] - 1 if band.place.columns else 0
        lines = band.text[len(caption + blank) :].split("\n")[:-1]
        rows += [[] for _ in lines[len(rows) :]]
        for row, line in zip(rows, lines, strict=False):
            if line:
                row += [""] * (first - len(row)) + parse_row(line)[bool(first) :]
    lines = [format_row(row) + "\n" for row in rows]
    header = "".join(lines[: names.count("\n")])
    place = replace(bands[0].place, columns=None)
    return replace(bands[0], text="".join(lines), header=header, place=place)


def _with_names_alone(section: Section) -> Section:
    """Without the caption, and without the bars and rulers of a table in Markdown or Org."""
    names = section.header.rpartition("\n\n")[2].split("\n")[:-1]
    names, body = [line for line in names if "|" in line], _body(section)
    if section.place.lines:
        names, body = (
            [_from_markup(line) for line in lines if not _RULER.fullmatch(line)]
            for lines in (names, body)
        )
    cells = [cell for line in names for cell in line.split(SEPARATOR)]
    values = section.values
    if 2 * sum(map(is_amount, cells)) >= len(cells):  # Only taken for a header by its position.
        names, body, values = [], names + body, values and "\n" * len(names) + values
    header = "".join(line + "\n" for line in names)
    text = header + "".join(line + "\n" for line in body)
    return replace(section, text=text, header=header, values=values)


def _from_markup(line: str) -> str:
    cells = _BAR.split(line.strip().removeprefix("|").removesuffix("|"))
    return format_row([cell.strip(" *`").replace("\\|", "|") for cell in cells])


def _with_values(section: Section) -> Section:
    """A query that asks for 'North Cliff' must find it with a no-break space too."""
    text = section.text
    if section.values:
        names = section.header.split("\n")
        pairs = zip_longest(_body(section), section.values.split("\n"), fillvalue="")
        lines = (line if line in names else _exact(line, values) for line, values in pairs)
        text = section.header + "".join(line + "\n" for line in lines)
    header = section.header
    for space in () if text.isascii() else _ODD_SPACES:
        header, text = header.replace(space, " "), text.replace(space, " ")
    return replace(section, text=text, header=header, values="")


def _exact(line: str, values: str) -> str:
    if not values:
        return line
    pairs = zip_longest(parse_row(line), parse_row(values), fillvalue="")
    return format_row([shown if BLANKED in shown else value or shown for shown, value in pairs])


def _numbered(section: Section, earlier: list[Section]) -> Section:
    done = (earlier[-1].place.rows or (0, 0))[1] if earlier else 0
    return replace(section, place=Place(rows=(done + 1, done + len(_body(section)))))


def _with_all_rows(table: StoredTable) -> StoredTable:
    first, last = table.place.rows, table.sections[-1].place.rows
    rows = (first[0], last[1]) if first and last else None
    return table._replace(place=replace(table.place, rows=rows))
