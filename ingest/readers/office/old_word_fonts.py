"""The formatting of each stretch of a .doc's text, from the structures laid down in [MS-DOC]."""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ingest.readers.layout.symbols import is_symbol_font, symbol_text
from ingest.readers.layout.typography import PLAIN, Font, Look, shift_of

_PAGE = 512
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_SHIFTS: dict[int, Look] = {1: "raised", 2: "lowered"}
_NO_STYLE = 0xFFF
_PARAGRAPH_STYLE, _CHARACTER_STYLE = 1, 2


class _Table(IntEnum):
    """Where the file's header gives the place and the length of each."""

    STYLES = 0xA2
    CHARACTER_PAGES = 0xFA
    PARAGRAPH_PAGES = 0x102
    FONTS = 0x112


class _Property(IntEnum):
    DELETED = 0x0800
    STRUCK = 0x0837
    HIDDEN = 0x083C
    SHIFT = 0x2A48
    STRUCK_TWICE = 0x2A53
    POSITION = 0x4845
    STYLE = 0x4A30
    FONT = 0x4A4F
    DATA = 0x6A03
    SYMBOL = 0x6A09


class Stretch(NamedTuple):
    """`start` and `end` are offsets in the main stream."""

    start: int
    end: int
    font: Font
    symbol: str
    data: int | None
    """Where the Data stream describes a picture or a field of a form."""


class OldWordFonts:
    def __init__(self, main: bytes, table: bytes) -> None:
        self._main, self._table = main, table
        self._names = list(self._font_names())
        self._styles = list(self._style_definitions())
        self._style = cache(self._style_properties)

    def stretches(self) -> Iterator[Stretch]:
        """Those that do not show as plain text."""
        starts, styles = [0], [b""]
        for start, _, entry in self._entries(_Table.PARAGRAPH_PAGES, 13):
            style = self._style(_number(entry[1 + (entry[:1] == b"\0") :][:2]))
            if style != styles[-1]:
                starts.append(start)
                styles.append(style)
        look = cache(self._look)
        for start, end, entry in self._entries(_Table.CHARACTER_PAGES, 1):
            own = entry[1 : 1 + entry[0]] if entry else b""
            inner = starts[bisect_right(starts, start) : bisect_right(starts, end - 1)]
            for low, high in pairwise([start, *inner, end]):
                found = look(styles[bisect_right(starts, low) - 1] + own)
                if found != (PLAIN, "", None):
                    yield Stretch(low, high, *found)

    def _part(self, which: _Table) -> bytes:
        start, length = struct.unpack_from("<II", self._main, which)
        return self._table[start : start + length]

    def _entries(self, which: _Table, width: int) -> Iterator[tuple[int, int, bytes]]:
        index = self._part(which)
        for (number,) in struct.iter_unpack("<I", index[(len(index) + 4) // 8 * 4 :]):
            page = self._main[(first := number % 2**22 * _PAGE) : first + _PAGE]
            count = page[-1]
            for at, (start, end) in enumerate(pairwise(struct.unpack_from(f"<{count + 1}I", page))):
                offset = 2 * page[4 * (count + 1) + width * at]
                yield start, end, page[offset:] if offset else b""

    def _font_names(self) -> Iterator[str]:
        table, at = self._part(_Table.FONTS), 4
        while at < len(table):
            entry = table[at + 40 : at + 1 + table[at]]
            name = entry.decode("utf-16-le", "replace").partition("\0")[0]
            yield name if is_symbol_font(name) else ""
            at += 1 + table[at]

    def _style_definitions(self) -> Iterator[tuple[int, bytes]]:
        """The style that each is based on, and its own properties for characters."""
        sheet = self._part(_Table.STYLES)
        at, base_size = 2 + _number(sheet[:2]), _number(sheet[4:6])
        while at < len(sheet):
            style = sheet[at + 2 : (at := at + 2 + _number(sheet[at : at + 2]))]
            based_on, kind = divmod(_number(style[2:4]), 16)
            rest = style[base_size + 4 + 2 * _number(style[base_size : base_size + 2]) :]
            if kind == _PARAGRAPH_STYLE:
                rest = rest[2 + (_number(rest[:2]) + 1) // 2 * 2 :]
            has_font = kind in (_PARAGRAPH_STYLE, _CHARACTER_STYLE)
            yield (based_on, rest[2 : 2 + _number(rest[:2])]) if has_font else (_NO_STYLE, b"")

    def _style_properties(self, number: int) -> bytes:
        lineage: dict[int, bytes] = {}
        while number < len(self._styles) and number not in lineage:
            based_on, lineage[number] = self._styles[number]
            number = based_on
        return b"".join(reversed(lineage.values()))

    def _look(self, properties: bytes) -> tuple[Font, str, int | None]:
        values: dict[int, int] = {}
        for key, value in _properties(properties):
            if key == _Property.STYLE:
                values |= {
                    k: v & 1 if _is_toggle(k) else v for k, v in _properties(self._style(value))
                }
            elif _is_toggle(key) and value > 1:  # As in the style, or its opposite.
                values[key] = values.get(key, 0) ^ (value & 1)
            else:
                values[key] = value
        position = (values.get(_Property.POSITION, 0) + 2**15) % 2**16 - 2**15
        font = Font(
            _SHIFTS.get(values.get(_Property.SHIFT, 0)) or shift_of(position / 2),
            bool(values.get(_Property.STRUCK) or values.get(_Property.STRUCK_TWICE)),
            bool(values.get(_Property.HIDDEN) or values.get(_Property.DELETED)),
            self._name(values.get(_Property.FONT, len(self._names))),
        )
        code, face = divmod(values.get(_Property.SYMBOL, 0), 2**16)
        symbol = symbol_text(chr(code), self._name(face)) if code else ""
        return font, symbol, values.get(_Property.DATA)

    def _name(self, number: int) -> str:
        return self._names[number] if number < len(self._names) else ""


def _is_toggle(key: int) -> bool:
    return key >> 13 == 0


def _properties(data: bytes) -> Iterator[tuple[int, int]]:
    at = 0
    while at + 2 < len(data):
        key = _number(data[at : at + 2])
        size = _OPERAND_SIZES[key >> 13] or 1 + data[at + 2]
        yield key, _number(data[at + 2 : at + 2 + size])
        at += 2 + size


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little")
