"""Excel and OpenDocument workbooks. Cells give their values, not what a format rounds them to."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import reduce
from html import unescape
from itertools import repeat
from xml.etree.ElementTree import Element

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
)

from ingest.document import Document, Place, Section
from ingest.errors import LOCKED, Unreadable
from ingest.readers.layout.grid import grid_sections
from ingest.readers.office.containers import Package, attribute
from ingest.readers.office.paragraphs import comment, open_document_comment, paragraphs
from ingest.readers.source import Source

_NO_VALUE = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"(?![^>]* t="str")[^>]*><f[^>]*>([^<]+)')

Formulas = dict[int, dict[int, str]]
"""By row and column, from 0."""


def read(source: Source) -> Document:
    remarks: dict[str, list[str]] = {}
    formulas: dict[str, Formulas] = {}
    if source.head.startswith(b"PK"):
        with Package(source) as package:
            remarks = dict(_open_document_remarks(package))
            for name, entry in _entries(package):
                remarks[name] = _remarks(package, entry)
                formulas[name] = _uncalculated(package.read(entry))
    sections = []
    with _opened(source) as workbook:
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                sections += grid_sections(_rows(sheet, formulas.get(about.name, {})), about.name)
            if lines := remarks.get(about.name):
                sections.append(Section("\n".join(lines) + "\n", Place(sheet=about.name)))
    return Document(sections)


@contextmanager
def _opened(source: Source) -> Iterator[CalamineWorkbook]:
    try:
        with source.open() as file, CalamineWorkbook.from_filelike(file) as workbook:
            yield workbook
    except PasswordError:
        raise Unreadable(LOCKED) from None
    except CalamineError as error:
        if limit := re.match(r"Cell limit exceeded.* max (\d+)", str(error)):
            raise Unreadable(
                f"a sheet spans more than the limit of {int(limit[1]):,} cells; "
                "clear any stray cell far from the rest"
            ) from None
        raise


def _rows(sheet: CalamineSheet, formulas: Formulas) -> Iterator[list[str]]:
    if sheet.start is None:
        return
    top, left = sheet.start
    yield from repeat([], top)
    rows: Sequence[Sequence[object]] = sheet.to_python(preserve_errors=True)
    for number, row in enumerate(rows, top):
        cells = list(map(_text, row))
        if missing := formulas.get(number):
            cells = [missing.get(column, cell) for column, cell in enumerate(cells, left)]
        yield cells


def _uncalculated(sheet: bytes) -> Formulas:
    """Scripts write formulas without their values. Left empty, they would falsify a sum unseen."""
    found: Formulas = {}
    for end in _NO_VALUE.finditer(sheet):
        if cell := _FORMULA.match(sheet, sheet.rfind(b"<c ", 0, end.start())):
            column = reduce(lambda before, letter: 26 * before + letter - ord("@"), cell[1], 0)
            text = f"={unescape(cell[3].decode())} (never calculated)"
            found.setdefault(int(cell[2]) - 1, {})[column - 1] = text
    return found


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return value.value if isinstance(value, CellError) else str(value)


def _entries(package: Package) -> Iterator[tuple[str, str]]:
    """The name and the entry of each sheet of an .xlsx."""
    entries = package.links("xl/workbook.xml", "worksheet")
    for sheet in package.xml("xl/workbook.xml").iterfind(".//{*}sheet"):
        yield sheet.get("name", ""), entries.get(attribute(sheet, "id"), "missing")


def _open_document_remarks(package: Package) -> Iterator[tuple[str, list[str]]]:
    if b":annotation" in package.read("content.xml"):
        for table in package.xml("content.xml").iterfind("{*}body/*/{*}table"):
            notes = table.iterfind(".//{*}annotation")
            yield attribute(table, "name"), list(map(open_document_comment, notes))


def _remarks(package: Package, entry: str) -> list[str]:
    """The comments and text boxes of a sheet."""
    lines = [
        comment("", _comment_text(each), each.get("ref", ""))
        for name in package.links(entry, "comments").values()
        for each in package.xml(name).iterfind(".//{*}comment")
    ]
    for name in package.links(entry, "drawing").values():
        lines += paragraphs(package.xml(name))
    return lines


def _comment_text(element: Element) -> str:
    return " ".join("".join(run.text or "" for run in element.iterfind("{*}text//{*}t")).split())
