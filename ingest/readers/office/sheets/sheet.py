"""A sheet of any format. Only its filled cells are held, however far apart they lie."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ingest.limits import check_sheet_gaps
from ingest.readers.layout.cells import COUNTED_ABOVE, repeated
from ingest.readers.layout.grid import GridRow
from ingest.readers.layout.symbols import is_symbol_font
from ingest.readers.layout.typography import PLAIN, Font, Look, join_runs
from ingest.readers.office.number_formats import shown_number
from ingest.text.numbers import is_amount
from ingest.text.rows import format_row

Cell = tuple[str, str]
"""What it shows, and its value."""
RichText = str | Sequence[tuple[str, Font | None]]
"""A stretch without a font has that of its cell."""

EMPTY: Cell = ("", "")
MOST_REMEMBERED = 2**17
"""How many different cells a reader keeps in case they recur."""
_TWO_READINGS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


class CellStyle(NamedTuple):
    number_format: str = ""
    font: Font = PLAIN
    epoch: int = 0

    def text(self, text: RichText) -> Cell:
        if self.number_format == ";;;":  # The usual way to hide one cell.
            return EMPTY
        if not isinstance(text, str):
            text = join_runs((font or self.font).run(part) for part, font in text)
        elif self.font != PLAIN:
            text = join_runs([self.font.run(text)])
        return text, text

    def number(self, number: float) -> Cell:
        shown, value = shown_number(number, self.number_format, self.epoch)
        if self.font != PLAIN or self.number_format == ";;;":
            shown = self.text(shown)[0]
            if not shown:
                return EMPTY
        return shown, unmistakable(value)


def plain_moment(iso: str) -> str:
    return iso[:19].replace("T", " ").removesuffix(" 00:00:00")


def binary_font(escapement: int, struck: int, name: str) -> Font:
    """As .xls and .xlsb store one."""
    shift: Look = "raised" if escapement == 1 else "lowered" if escapement == 2 else "plain"
    return Font(shift, bool(struck), name=name if is_symbol_font(name) else "")


def in_runs(text: str, runs: Iterable[tuple[int, int]], fonts: list[Font]) -> RichText:
    """Each run is where it starts, and the number of its font."""
    starts = [(0, None), *((at, fonts[number]) for at, number in runs), (len(text), None)]
    return [(text[start:stop], font) for (start, font), (stop, _) in pairwise(starts)]


def unmistakable(value: str) -> str:
    """Typed as text, 1.234 may mean thousands. A true number is told from it by a fourth place."""
    return f"{value}0" if value[-4:-3] == "." and _TWO_READINGS.fullmatch(value) else value


class Area(NamedTuple):
    """Rows and columns count from 0, and the last ones are within it."""

    top: int
    bottom: int
    left: int


@dataclass
class Sheet:
    name: str
    rows: dict[int, dict[int, Cell]] = field(default_factory=dict)
    """By row and column, from 0."""
    merged: list[Area] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """Comments and text boxes."""

    def put(self, row: int, column: int, cell: Cell) -> None:
        if cell != EMPTY:
            self.rows.setdefault(row, {})[column] = cell

    def grid_rows(self) -> Iterator[GridRow]:
        numbers = sorted(self.rows)
        self._repeat_merged(numbers)
        positions = self._positions()
        widths = [positions[max(self.rows[number])] + 1 for number in numbers]
        filled = sum(map(len, self.rows.values()))
        check_sheet_gaps(sum(widths) - filled, filled)
        for number, width in zip(numbers, widths, strict=True):
            shown, values = [""] * width, [""] * width
            for column, cell in self.rows.pop(number).items():
                at = positions[column]
                shown[at], values[at] = cell
            line = format_row(shown)
            yield number, line, line if shown == values else format_row(values)

    def _repeat_merged(self, numbers: list[int]) -> None:
        """A label applies to all the rows that it is merged over. An amount counts only once."""
        for top, bottom, left in self.merged:
            if left in (first := self.rows.get(top, {})):
                shown, value = first[left]
                counts_once = is_amount(value) and left > min(first)
                text = str(repeated(shown))
                cell = (text, COUNTED_ABOVE if counts_once else text and value)
                for number in numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
                    self.rows[number][left] = cell

    def _positions(self) -> dict[int, int]:
        """Where each column stands, with one empty column for each run of them."""
        positions: dict[int, int] = {}
        at = -1
        for column in sorted(set().union(*self.rows.values())):
            at += 2 if positions and column - 1 not in positions else 1
            positions[column] = at
        return positions
