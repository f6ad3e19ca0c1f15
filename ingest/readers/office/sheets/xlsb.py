"""Excel's .xlsb: the entries of an .xlsx as runs of binary records, laid down in [MS-XLSB]."""

import struct
from collections.abc import Iterator
from enum import IntEnum

from ingest.readers.layout.typography import Font
from ingest.readers.office.containers import Package
from ingest.readers.office.number_formats import BUILT_IN, DAYS_TO_1904
from ingest.readers.office.sheets.sheet import (
    Area,
    Cell,
    CellStyle,
    RichText,
    Sheet,
    binary_font,
    in_runs,
)

BOOK = "xl/workbook.bin"

_ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!"}
_STRUCK = 8


class _Type(IntEnum):
    ROW = 0
    SHORT_NUMBER = 2
    ERROR = 3
    BOOLEAN = 4
    NUMBER = 5
    TEXT = 6
    SHARED_TEXT = 7
    TEXT_FORMULA = 8
    NUMBER_FORMULA = 9
    BOOLEAN_FORMULA = 10
    ERROR_FORMULA = 11
    SHARED_STRING = 19
    FONT = 43
    FORMAT = 44
    STYLE = 47
    RICH_TEXT = 62
    BOOK_SETTINGS = 153
    SHEET = 156
    MERGED = 176
    CELL_STYLES = 617


def sheets(package: Package) -> Iterator[Sheet]:
    book = list(_records(package.read(BOOK)))
    is_1904 = any(kind == _Type.BOOK_SETTINGS and body[0] & 1 for kind, body in book)
    cells = _Cells(package, DAYS_TO_1904 * is_1904)
    entries = package.links(BOOK, "worksheet")
    for kind, body in book:
        if kind == _Type.SHEET and not body[0]:  # Any other state hides it.
            key, end = _string(body, 8)
            sheet = Sheet(_string(body, end)[0])
            cells.fill(sheet, package.read(entries.get(key, "")))
            yield sheet


class _Cells:
    def __init__(self, package: Package, epoch: int) -> None:
        self._fonts: list[Font] = []
        self._styles: list[CellStyle] = []
        codes = dict(BUILT_IN)
        for kind, body in _records(package.read("xl/styles.bin")):
            if kind == _Type.FONT:
                self._fonts.append(binary_font(body[6], body[2] & _STRUCK, _string(body, 21)[0]))
            elif kind == _Type.FORMAT:
                codes[int.from_bytes(body[:2], "little")] = _string(body, 2)[0]
            elif kind == _Type.CELL_STYLES:
                self._styles.clear()  # Those so far were named styles.
            elif kind == _Type.STYLE:
                code, font = struct.unpack_from("<HH", body, 2)
                self._styles.append(CellStyle(codes.get(code, ""), self._fonts[font], epoch))
        shared = _records(package.read("xl/sharedStrings.bin"))
        self._strings = [self._rich(body) for kind, body in shared if kind == _Type.SHARED_STRING]

    def fill(self, sheet: Sheet, data: bytes) -> None:
        row = 0
        for kind, body in _records(data):
            if kind == _Type.ROW:
                row = int.from_bytes(body[:4], "little")
            elif kind == _Type.MERGED:
                sheet.merged.append(Area(*struct.unpack_from("<3I", body)))
            elif _Type.SHORT_NUMBER <= kind <= _Type.ERROR_FORMULA or kind == _Type.RICH_TEXT:
                column, number = struct.unpack_from("<IH", body)
                style = self._styles[number] if number < len(self._styles) else CellStyle()
                sheet.put(row, column, self._cell(kind, body[8:], style))

    def _cell(self, kind: int, body: bytes, style: CellStyle) -> Cell:
        match kind:
            case _Type.SHORT_NUMBER:
                (packed,) = struct.unpack_from("<i", body)
                (as_float,) = struct.unpack("<d", struct.pack("<Ii", 0, packed & ~3))
                number = packed >> 2 if packed & 2 else as_float
                return style.number(number / (100 if packed & 1 else 1))
            case _Type.NUMBER | _Type.NUMBER_FORMULA:
                return style.number(struct.unpack_from("<d", body)[0])
            case _Type.SHARED_TEXT:
                return style.text(self._strings[int.from_bytes(body[:4], "little")])
            case _Type.BOOLEAN | _Type.BOOLEAN_FORMULA:
                return style.text(str(bool(body[0])).upper())
            case _Type.ERROR | _Type.ERROR_FORMULA:
                return style.text(_ERRORS.get(body[0], "#N/A"))
        return style.text(self._rich(body) if kind == _Type.RICH_TEXT else _string(body, 0)[0])

    def _rich(self, body: bytes) -> RichText:
        text, end = _string(body, 1)
        if not body[0] & 1:
            return text
        count = int.from_bytes(body[end : end + 4], "little")
        runs = struct.iter_unpack("<HH", body[end + 4 : end + 4 + 4 * count])
        return in_runs(text, runs, self._fonts)


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(data):
        kind, at = _variable_number(data, at)
        length, at = _variable_number(data, at)
        yield kind, data[at : at + length]
        at += length


def _variable_number(data: bytes, at: int) -> tuple[int, int]:
    """Seven bits in each byte, whose eighth says that another follows."""
    number = 0
    for shift in range(0, 28, 7):
        number |= (data[at] & 127) << shift
        at += 1
        if data[at - 1] < 128:
            break
    return number, at


def _string(body: bytes, at: int) -> tuple[str, int]:
    end = at + 4 + 2 * max(0, int.from_bytes(body[at : at + 4], "little", signed=True))
    return body[at + 4 : end].decode("utf-16-le", "replace"), end
