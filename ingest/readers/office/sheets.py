"""Excel and OpenDocument workbooks. Cells give their values, not what a format rounds them to."""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain, repeat
from xml.etree.ElementTree import Element

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
)

from ingest.document import Document, Place, Section
from ingest.errors import Unreadable
from ingest.exclusions import LOCKED
from ingest.readers.cells.grid import grid_sections
from ingest.readers.office.containers import Package, attribute
from ingest.readers.office.paragraphs import comment, open_document_comment, paragraphs
from ingest.readers.source import Source


def read(source: Source) -> Document:
    remarks = dict(_remarks(source)) if source.head.startswith(b"PK") else {}
    sections = []
    with source.open() as file:
        try:
            workbook = CalamineWorkbook.from_filelike(file)
        except PasswordError:
            raise Unreadable(LOCKED) from None
    with workbook:
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                sections += grid_sections(_rows(sheet), about.name)
            if lines := remarks.get(about.name):
                sections.append(Section("\n".join(lines) + "\n", Place(sheet=about.name)))
    return Document(sections)


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    if sheet.start is None:
        return iter(())
    rows = sheet.to_python(preserve_errors=True)
    return chain(repeat([], sheet.start[0]), (list(map(_text, row)) for row in rows))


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


def _remarks(source: Source) -> Iterator[tuple[str, list[str]]]:
    """The comments and text boxes of each sheet of an .xlsx, or the comments of an .ods."""
    with Package(source) as package:
        if b":annotation" in package.read("content.xml"):
            for table in package.xml("content.xml").iterfind("{*}body/*/{*}table"):
                notes = table.iterfind(".//{*}annotation")
                yield attribute(table, "name"), list(map(open_document_comment, notes))
        entries = package.links("xl/workbook.xml", "worksheet")
        for sheet in package.xml("xl/workbook.xml").iterfind(".//{*}sheet"):
            entry = entries.get(attribute(sheet, "id"), "missing")
            lines = [
                comment("", _comment_text(each), each.get("ref", ""))
                for name in package.links(entry, "comments").values()
                for each in package.xml(name).iterfind(".//{*}comment")
            ]
            for name in package.links(entry, "drawing").values():
                lines += paragraphs(package.xml(name))
            yield sheet.get("name", ""), lines


def _comment_text(element: Element) -> str:
    return " ".join("".join(run.text or "" for run in element.iterfind("{*}text//{*}t")).split())
