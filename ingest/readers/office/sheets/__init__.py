"""Workbooks, without their hidden sheets. Cells read as shown, and SQL gets their values."""

from collections.abc import Iterator

from ingest.document import Document, Place, Section
from ingest.readers.layout.grid import grid_sections
from ingest.readers.office.containers import Package
from ingest.readers.office.sheets import ods, xlsb, xlsx
from ingest.readers.office.sheets.sheet import Sheet
from ingest.readers.source import Source


def read(source: Source) -> Document:
    sections = []
    for sheet in _sheets(source):
        sections += grid_sections(sheet.grid_rows(), sheet.name)
        if lines := list(filter(None, sheet.remarks)):
            sections.append(Section("\n".join(lines) + "\n", Place(sheet=sheet.name)))
    return Document(sections)


def _sheets(source: Source) -> Iterator[Sheet]:
    if not source.head.startswith(b"PK"):
        from ingest.readers.office.sheets import xls

        yield from xls.sheets(source.data())
        return
    with Package(source) as package:
        kind = (
            ods if "content.xml" in package.sizes else xlsb if xlsb.BOOK in package.sizes else xlsx
        )
        yield from kind.sheets(package)
