"""The binary .xls of Excel 2003 and earlier, through xlrd."""

import io
from collections.abc import Iterator
from typing import Any

import xlrd

from ingest.errors import LOCKED, Unreadable
from ingest.readers.office.number_formats import BUILT_IN, DAYS_TO_1904
from ingest.readers.office.sheets.sheet import Area, Cell, CellStyle, Sheet, binary_font, in_runs


def sheets(data: bytes) -> Iterator[Sheet]:
    book = _open(data)
    fonts = [binary_font(f.escapement, f.struck_out, f.name) for f in book.font_list]
    # xlrd supplies American formats, with a dollar sign, for those that the file leaves undefined.
    codes = BUILT_IN | {each.format_key: each.format_str for each in book.format_list}
    styles = [
        CellStyle(codes.get(xf.format_key, ""), fonts[xf.font_index], DAYS_TO_1904 * book.datemode)
        for xf in book.xf_list
    ]
    for number in range(book.nsheets):
        stored = book.sheet_by_index(number)
        sheet = Sheet(stored.name)
        sheet.merged = [Area(top, end - 1, left) for top, end, left, _ in stored.merged_cells]
        for row in range(stored.nrows):
            for column, kind in enumerate(stored.row_types(row)):
                if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    value = stored.cell_value(row, column)
                    if runs := stored.rich_text_runlist_map.get((row, column)):
                        value = in_runs(value, runs, fonts)
                    style = styles[stored.cell_xf_index(row, column)]
                    sheet.put(row, column, _cell(kind, value, style))
        book.unload_sheet(number)
        if not stored.visibility:
            yield sheet


def _open(data: bytes) -> Any:
    try:
        return xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Unreadable(LOCKED) from None
        raise


def _cell(kind: int, value: Any, style: CellStyle) -> Cell:
    if kind == xlrd.XL_CELL_BOOLEAN:
        return style.text(str(bool(value)).upper())
    if kind == xlrd.XL_CELL_ERROR:
        return style.text(xlrd.error_text_from_code.get(value, "#N/A"))
    return style.text(value) if kind == xlrd.XL_CELL_TEXT else style.number(value)
