"""The binary .xls of Excel 2003 and earlier, through xlrd."""

import io
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import xlrd

from ingest.errors import LOCKED, Unreadable
from ingest.readers.office.number_formats import BUILT_IN, DAYS_TO_1904
from ingest.readers.office.sheets.sheet import (
    MOST_REMEMBERED,
    Area,
    Cell,
    CellStyle,
    Sheet,
    binary_font,
    in_runs,
)


def sheets(data: bytes) -> Iterator[Sheet]:
    book = _open(data)
    fonts = [binary_font(f.escapement, f.struck_out, f.name) for f in book.font_list]
    # xlrd supplies American formats, with a dollar sign, for those that the file leaves undefined.
    codes = BUILT_IN | {each.format_key: each.format_str for each in book.format_list}
    styles = [
        CellStyle(codes.get(xf.format_key, ""), fonts[xf.font_index], DAYS_TO_1904 * book.datemode)
        for xf in book.xf_list
    ]

    @lru_cache(MOST_REMEMBERED)
    def plain_cell(kind: int, value: Any, style: int) -> Cell:
        return _cell(kind, value, styles[style])

    for number in range(book.nsheets):
        stored = book.sheet_by_index(number)
        sheet = Sheet(stored.name)
        sheet.merged = [Area(top, end - 1, left) for top, end, left, _ in stored.merged_cells]
        runs_at = stored.rich_text_runlist_map
        for row in range(stored.nrows):
            kinds = stored.row_types(row)
            for column, value in enumerate(stored.row_values(row)):
                if value != "":
                    style = stored.cell_xf_index(row, column)
                    if runs_at and (runs := runs_at.get((row, column))):
                        cell = styles[style].text(in_runs(value, runs, fonts))
                    else:
                        cell = plain_cell(kinds[column], value, style)
                    sheet.put(row, column, cell)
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
