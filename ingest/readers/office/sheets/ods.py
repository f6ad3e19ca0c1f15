"""OpenDocument spreadsheets, which store what each cell shows beside its value."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element

from ingest.limits import check_repeated_cells
from ingest.readers.layout.flow import as_text
from ingest.readers.layout.typography import PLAIN
from ingest.readers.office.containers import Package, attribute, local_name, whole_number
from ingest.readers.office.manuscript import Manuscript
from ingest.readers.office.number_formats import plain_number
from ingest.readers.office.opendocument.body import Body
from ingest.readers.office.opendocument.styles import OpenStyles
from ingest.readers.office.sheets.sheet import (
    EMPTY,
    MOST_REMEMBERED,
    Area,
    Cell,
    Sheet,
    plain_moment,
    unmistakable,
)

_Read = tuple[Cell, int, int]
"""A cell, how many times it stands side by side, and how many rows it spans."""

_MONTH_NAME = re.compile(r"[^\W\d]{3}")


def sheets(package: Package) -> Iterator[Sheet]:
    styles = OpenStyles(package.xml("styles.xml"))
    table = _Table(styles)
    for element in package.stream("content.xml"):
        match local_name(element.tag):
            case "automatic-styles" | "font-face-decls":
                styles.add([element])
            case "table-column":
                table.add_column(element)
            case "table-row":
                table.add_row(element)
                element.clear()
            case "table":
                name = attribute(element, "name")
                if name and not styles.is_hidden("table", attribute(element, "style-name")):
                    yield table.finished(name, element)
                table = _Table(styles, table.repeats)
                element.clear()


class _Table:
    def __init__(self, styles: OpenStyles, repeats: int = 0) -> None:
        self._sheet = Sheet("")
        self._gathered = Manuscript(comments=self._sheet.remarks)
        self._body = Body(styles, self._gathered)
        self._column_ends, self._column_styles = [0], [""]
        self._font = cache(lambda style: PLAIN.changed(styles.font_changes("table-cell", style)))
        self._seen: dict[tuple[object, ...], _Read] = {}
        self._row = 0
        self.repeats = repeats
        """How many cells of the workbook are only said to be the same as another."""

    def add_column(self, element: Element) -> None:
        count = whole_number(attribute(element, "number-columns-repeated"), 1)
        self._column_ends.append(self._column_ends[-1] + count)
        self._column_styles.insert(-1, attribute(element, "default-cell-style-name"))

    def add_row(self, row: Element) -> None:
        height = whole_number(attribute(row, "number-rows-repeated"), 1)
        column = 0
        for element in row:
            cell, width, span = self._remembered(element, column)
            if width == height == 1:
                self._sheet.put(self._row, column, cell)
            else:
                self._repeat(cell, column, width, height)
            if span > 1:
                self._sheet.merged.append(Area(self._row, self._row + span - 1, column))
            column += width
        self._row += height

    def finished(self, name: str, table: Element) -> Sheet:
        shapes = [*self._body.pieces(table.iterfind("{*}shapes")), *self._gathered.asides]
        self._sheet.name = name
        self._sheet.remarks.append(as_text(shapes))
        return self._sheet

    def _remembered(self, element: Element, column: int) -> _Read:
        """Most cells are one bare paragraph, and recur."""
        paragraph = element[0] if len(element) == 1 else None
        if paragraph is None or len(paragraph) or paragraph.attrib:
            return self._read(element, column, None)
        key = (column, paragraph.text, *element.items())
        if not (read := self._seen.get(key)):
            if len(self._seen) > MOST_REMEMBERED:
                self._seen.clear()
            read = self._seen[key] = self._read(element, column, paragraph.text)
        return read

    def _read(self, element: Element, column: int, bare_text: str | None) -> _Read:
        settings = {local_name(key): value for key, value in element.items()}
        width = int(settings.get("number-columns-repeated", 1))
        is_filled = len(element) or "value-type" in settings
        if not is_filled or local_name(element.tag) != "table-cell":
            return EMPTY, width, 1
        style = settings.get("style-name")
        font = self._font(style or self._column_styles[bisect_right(self._column_ends, column) - 1])
        shown = (
            bare_text if bare_text and font == PLAIN else as_text(self._body.pieces(element, font))
        )
        if not shown and (font.look == "left out" or element.find("{*}p") is not None):
            return EMPTY, width, 1
        return _cell(shown, settings), width, int(settings.get("number-rows-spanned", 1))

    def _repeat(self, cell: Cell, column: int, width: int, height: int) -> None:
        if cell != EMPTY and width > 0:
            self.repeats += max(0, width * height - 1)
            check_repeated_cells(self.repeats)
            for row in range(self._row, self._row + height):
                for at in range(column, column + width):
                    self._sheet.put(row, at, cell)


def _cell(shown: str, settings: dict[str, str]) -> Cell:
    if day := settings.get("date-value"):
        value = plain_moment(day)
        return shown if _MONTH_NAME.search(shown) else value, value
    if (number := settings.get("value")) and not shown.startswith(("#", "Err:")):
        value = plain_number(float(number))
        return shown or value, unmistakable(value)
    shown = settings.get("boolean-value", "").upper() or shown or settings.get("string-value", "")
    return shown, shown
