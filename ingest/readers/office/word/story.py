"""The paragraphs and tables of a .docx, as they read with all tracked changes accepted."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ingest.readers.layout.cells import Covered, above
from ingest.readers.layout.flow import CellRows, Paragraph, Piece, as_text, labelled
from ingest.readers.layout.typography import Font, Run, join_runs
from ingest.readers.office.containers import Package, local_name, whole_number
from ingest.readers.office.manuscript import Manuscript
from ingest.readers.office.word.numbering import Numbering
from ingest.readers.office.word.runs import UNSEEN, Runs
from ingest.readers.office.word.styles import Styles, is_on, setting

MAX_SPAN = 64


class Story(Runs):
    def __init__(self, package: Package, entry: str, manuscript: Manuscript) -> None:
        super().__init__(package, entry, manuscript, Styles(package.xml("word/styles.xml")))
        self._numbering = Numbering(package.xml("word/numbering.xml"), self._styles)

    def pieces(self, parent: Element) -> Iterator[Piece]:
        carried: list[Run] = []  # From paragraphs whose own end is deleted or hidden.
        for element in _within(parent, ("p", "tbl", "altChunk")):
            name = local_name(element.tag)
            if name == "p":
                yield from self._paragraph(element, carried)
                continue
            yield Paragraph(join_runs(carried))
            carried.clear()
            yield from self._table(element) if name == "tbl" else self._inserted_file(element)
        yield Paragraph(join_runs(carried))

    def _paragraph(self, element: Element, carried: list[Run]) -> Iterator[Paragraph]:
        properties = element[0] if len(element) and element[0].tag.endswith("}pPr") else None
        settings = {} if properties is None else {local_name(e.tag): e for e in properties}
        style_id = setting(properties, "pStyle") if "pStyle" in settings else ""
        style = self._styles.get(style_id).with_paragraph(properties)
        font = Font().changed(style.font)
        runs = [*carried, *self.runs(element, font)]
        carried.clear()
        end = settings.get("rPr")
        if end is not None and any(local_name(each.tag) in ("del", "moveFrom") for each in end):
            carried += runs
            return
        text = join_runs(runs)
        if not text.strip() and font.changed(self._styles.font_changes(end)).hidden:
            return
        if place := self._numbering.advance(style, style_id):
            yield labelled(place[0], text, place[1], style.level)
        else:
            yield Paragraph(text, style.level, is_code=style.is_code)

    def _table(self, table: Element) -> Iterator[Piece]:
        elements = [r for r in _within(table, ("tr",)) if r.find("{*}trPr/{*}del") is None]
        cells = [list(_within(row, ("tc",))) for row in elements]
        if len(cells) == 1 and len(cells[0]) == 1:  # A frame around ordinary text.
            yield from self.pieces(cells[0][0])
            return
        rows: list[list[str]] = []
        for element, each in zip(elements, cells, strict=True):
            row = [""] * _span(element.find("{*}trPr"), "gridBefore", 0)
            for cell in each:
                properties = cell.find("{*}tcPr")
                merge = None if properties is None else properties.find("{*}vMerge")
                continues = merge is not None and setting(properties, "vMerge") != "restart"
                row.append(above(rows, len(row)) if continues else as_text(self.pieces(cell)))
                row += [Covered()] * (_span(properties, "gridSpan", 1) - 1)
            rows.append(row)
        marked = (is_on(row.find("{*}trPr/{*}tblHeader")) for row in elements)
        yield CellRows(
            rows, next((n for n, is_header in enumerate(marked) if not is_header), 0) or 1
        )


def _within(parent: Element, names: tuple[str, ...]) -> Iterator[Element]:
    """The elements with these names, through whatever wraps them."""
    for child in parent:
        name = local_name(child.tag)
        if name in names:
            yield child
        elif name not in UNSEEN:
            yield from _within(child, names)


def _span(properties: Element | None, name: str, default: int) -> int:
    return min(whole_number(setting(properties, name), default), MAX_SPAN)
