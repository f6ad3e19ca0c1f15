"""A document's sections as one text, in which each offset still has its place."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Literal, NamedTuple

from ingest import Place, Section, UnstoredFile
from ingest.text.rows import format_row, parse_row

CELL_BREAK = "\v"
"""Parts two cells in `FlatText.plain`. It counts as space, and no reader gives one."""

FENCE = re.compile(r"\s*+(```|~~~)")

_CODE_READERS = {"source_code", "plain_text", "notebook"}
"""Their code is code throughout. In JSON and XML, spacing means nothing."""
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060]")
_BAR_IN_TABLE = re.compile(r"(?<!\\)\|")
_BAR_IN_PROSE = re.compile(r"\|(?<!\S\|)(?!\S)")


class LayoutSpan(NamedTuple):
    """Text that belongs to the layout, and so is left out of the alignment."""

    start: int
    end: int
    kind: Literal["markup", "item", "note", "running", "page number"]
    printed: str = ""
    """How another format may show it."""


class Line(NamedTuple):
    start: int
    text: str
    section: Section
    table: int = 0
    """Which table it is a row of, from 1."""
    is_repeated: bool = False
    """Whether it is of a table's header, and was there in the section before."""
    is_verbatim: bool = False
    """Whether it is code in which the spacing counts."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class FlatText:
    def __init__(self, file: UnstoredFile, *, name_sheets: bool = False) -> None:
        self.file = file
        self.is_typeset = bool(file.readers & {"pdf", "ocr"})
        """Whether its words and cells were worked out from where the letters stand."""
        sections = _without_bands(file.sections)
        self.sections = list(_with_sheet_names(sections) if name_sheets else sections)
        texts = [_INVISIBLE.sub("", each.text).rstrip("\n") + "\n\n" for each in self.sections]
        self.text = "".join(texts)
        self.starts = list(accumulate(map(len, texts), initial=0))[:-1]
        plain = list(map(_with_cell_breaks, texts, self.sections))
        self.plain = "".join(plain)
        self.lines = list(self._lines(plain))
        self._line_starts = [line.start for line in self.lines]

    def line_number(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset) - 1

    def line_at(self, offset: int) -> Line:
        return self.lines[self.line_number(offset)]

    def line_in_section(self, offset: int) -> int:
        start = self.starts[bisect_right(self.starts, offset) - 1]
        return self.line_number(offset) - self.line_number(start)

    def place(self, start: int, end: int) -> Place:
        """That of the start, with the lines or rows up to the end."""
        first, last = self._place_at(start), self._place_at(max(start, end - 1))
        if (first.part, first.sheet) != (last.part, last.sheet):
            return first
        if first.lines and last.lines:
            return replace(first, lines=(first.lines[0], last.lines[1]))
        if first.rows and last.rows:
            return replace(first, rows=(first.rows[0], last.rows[1]))
        return first

    def _place_at(self, offset: int) -> Place:
        if not self.lines:
            return Place()
        section, number = self.line_at(offset).section, self.line_in_section(offset)
        place = section.place
        if place.rows:
            row = place.rows[0] + number - section.header.count("\n")
            return replace(place, rows=(row, row) if row >= place.rows[0] else None)
        return replace(place, lines=(place.lines[0] + number,) * 2) if place.lines else place

    def _lines(self, texts: list[str]) -> Iterator[Line]:
        tables = 0
        last = Section("")
        for start, text, section in zip(self.starts, texts, self.sections, strict=True):
            header_lines = section.header.count("\n")
            goes_on = bool(header_lines) and section.header == last.header
            goes_on &= section.place.sheet == last.place.sheet
            goes_on &= bool(section.place.page or section.place.rows)
            tables += not goes_on
            is_verbatim = section.kind == "code" and bool(self.file.readers & _CODE_READERS)
            has_fences = section.kind == "code" and self.file.readers == {"markdown"}
            for number, line in enumerate(text.split("\n")[:-1]):
                is_row = section.kind == "table" and (number >= header_lines or CELL_BREAK in line)
                is_repeated = goes_on and number < header_lines
                yield Line(start, line, section, tables * is_row, is_repeated, is_verbatim)
                is_verbatim ^= has_fences and bool(FENCE.match(line))
                start += len(line) + 1
            if section.kind == "table":
                last = section


def _with_cell_breaks(text: str, section: Section) -> str:
    if section.kind == "code":
        return text
    return (_BAR_IN_TABLE if section.kind == "table" else _BAR_IN_PROSE).sub(CELL_BREAK, text)


def _with_sheet_names(sections: Iterable[Section]) -> Iterator[Section]:
    sheet = None
    for section in sections:
        if section.place.sheet not in (None, sheet):
            sheet = section.place.sheet
            yield Section(f"Sheet {sheet}", Place(sheet=sheet, part=section.place.part))
        yield section


def _without_bands(sections: Iterable[Section]) -> list[Section]:
    """A wide table is put together again, since one longer cell would move the cuts."""
    whole: list[Section] = []
    for section in sections:
        columns = section.place.columns
        section = replace(section, place=replace(section.place, columns=None))
        if not (columns and columns[0] > 1 and whole):
            whole.append(section)
            continue
        left = whole.pop()
        pairs = zip(left.text.split("\n"), section.text.split("\n"), strict=False)
        lines = [_side_by_side(first, rest, columns[0] - 1) for first, rest in pairs]
        header = "".join(line + "\n" for line in lines[: left.header.count("\n")])
        whole.append(replace(left, text="\n".join(lines), header=header))
    return whole


def _side_by_side(first: str, rest: str, width: int) -> str:
    cells = parse_row(first)
    return format_row([*cells, *[""] * (width - len(cells)), *parse_row(rest)[1:]])
