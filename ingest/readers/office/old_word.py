"""The text of a .doc: rewritten as it shows, and the parts of it that anydoc leaves out."""

import io
import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from olefile import OleFileIO

from ingest.readers.layout.symbols import symbol_field
from ingest.readers.layout.typography import GAP, without_gaps
from ingest.readers.office.manuscript import Manuscript, comment
from ingest.readers.office.old_word_fonts import OldWordFonts, Stretch

_FIELD_CODE = re.compile("\x13[^\x13-\x15]*[\x14\x15]")
_SHOWN_FIELD = re.compile(
    "\x13 *(?:SYMBOL|FORMCHECKBOX|FORMDROPDOWN)[^\x13-\x15]*(?:\x14[^\x13-\x15\r]*)?\x15"
)
_WORDS = re.compile("[^\0-\x1d]+")
_ENCRYPTED, _SECOND_TABLE = 1, 2
_FORM_HEADER = 72
_BOX, _UNSET = 1, 25


class _Piece(NamedTuple):
    """Where the main stream holds a part of the text, which starts at character `first`."""

    offset: int
    first: int
    length: int
    width: int

    @property
    def encoding(self) -> str:
        return "cp1252" if self.width == 1 else "utf-16-le"


class OldWordFile:
    def __init__(self, data: bytes) -> None:
        self._data = data
        with OleFileIO(io.BytesIO(data)) as compound:
            self._main = compound.openstream("WordDocument").read()
            name = "1Table" if self._main[11] & _SECOND_TABLE else "0Table"
            is_readable = compound.exists(name) and not self._main[11] & _ENCRYPTED
            self._table = compound.openstream(name).read() if is_readable else b""
            self._forms = compound.openstream("Data").read() if compound.exists("Data") else b""
        self._pieces = list(self._read_pieces()) if self._table else []  # None before Word 97.
        self._text = "".join(map(self._stored, self._pieces))
        self._shown = list(self._text)
        self.stand_ins: dict[int, str] = {}
        """Letters that the text lacks, put for what does not fit in the bytes that it replaces."""
        self._letters: dict[str, str] = {}
        self._unused = sorted(set(map(chr, range(0xAE, 0x100))).difference(self._text, "²³¹®°±×÷"))

    def as_shown(self) -> bytes:
        """A copy of the file. Each character is replaced by one other, so that nothing moves."""
        if not self._pieces:
            return self._data
        self._apply_fonts()
        shown = "".join(self._shown)
        if shown == self._text:
            return self._data
        main = bytearray(self._main)
        for piece in self._pieces:
            text = shown[piece.first : piece.first + piece.length]
            if piece.width == 1:
                text = re.sub("[^\0-\xff]", lambda found: self._narrow(found[0]), text)
            stored = text.encode(piece.encoding, "replace" if piece.width == 1 else "surrogatepass")
            main[piece.offset : piece.offset + piece.length * piece.width] = stored
        with OleFileIO(copy := io.BytesIO(self._data), write_mode=True) as compound:
            compound.write_stream("WordDocument", bytes(main))
            return copy.getvalue()

    def add_margins(self, manuscript: Manuscript) -> None:
        """There is one run of text: the body, footnotes, headers, comments and so on."""
        lengths = struct.unpack_from("<7I", self._main, 0x4C) if self._pieces else [0] * 7
        _, running, _, comments, _, boxes = (
            self._story(start, end) for start, end in pairwise(accumulate(lengths))
        )
        manuscript.running, manuscript.text_boxes = running, boxes
        manuscript.comments = [comment("", text.replace("\x05", "")) for text in comments]

    def _story(self, start: int, end: int) -> list[str]:
        text = _FIELD_CODE.sub("", "".join(self._shown[start:end])).translate(self.stand_ins)
        return without_gaps(text).split("\r")

    def _read_pieces(self) -> Iterator[_Piece]:
        table = self._table
        (at,) = struct.unpack_from("<I", self._main, 0x1A2)
        while table[at] == 1:  # Formatting comes before the table of pieces.
            at += 3 + int.from_bytes(table[at + 1 : at + 3], "little")
        count = (int.from_bytes(table[at + 1 : at + 5], "little") - 4) // 12
        bounds = struct.unpack_from(f"<{count + 1}I", table, at + 5)
        offsets = struct.unpack_from("<" + "2xI2x" * count, table, at + 9 + 4 * count)
        for (first, last), offset in zip(pairwise(bounds), offsets, strict=True):
            width, origin = (1, (offset - 2**30) // 2) if offset & 2**30 else (2, offset)
            yield _Piece(origin, first, last - first, width)

    def _stored(self, piece: _Piece) -> str:
        data = self._main[piece.offset : piece.offset + piece.length * piece.width]
        if piece.width == 1:
            return data.decode(piece.encoding, "replace")
        return "".join(map(chr, memoryview(data).cast("H")))  # A pair of surrogates counts as two.

    def _apply_fonts(self) -> None:
        pieces = sorted(self._pieces)
        offsets = [piece.offset for piece in pieces]
        forms: dict[int, int] = {}
        for stretch in OldWordFonts(self._main, self._table).stretches():
            low = max(0, bisect_right(offsets, stretch.start) - 1)
            for piece in pieces[low : bisect_right(offsets, stretch.end)]:
                start, end = (
                    piece.first + min(max(0, (at - piece.offset) // piece.width), piece.length)
                    for at in (stretch.start, stretch.end)
                )
                self._apply(stretch, start, end)
                if stretch.data is not None:
                    forms[start] = stretch.data
        for field in _SHOWN_FIELD.finditer("".join(self._shown)):
            described = [forms[at] for at in range(*field.span()) if at in forms]
            if shown := symbol_field(field[0][1:]) or "".join(map(self._form_value, described[:1])):
                self._put(self._stand_in(shown), *field.span())

    def _apply(self, stretch: Stretch, start: int, end: int) -> None:
        font = stretch.font
        for words in _WORDS.finditer(self._text, start, end):
            text = stretch.symbol * len(words[0]) or words[0]
            self._put(font.shown(text)[-len(text) :], *words.span())
        if font.hidden:  # A paragraph whose end is deleted is not one, and has no number.
            self._shown[start:end] = "".join(self._shown[start:end]).replace("\r", GAP)

    def _put(self, text: str, start: int, end: int) -> None:
        self._shown[start:end] = re.sub("[^\0-\uffff]", "•", text).ljust(end - start, GAP)

    def _form_value(self, at: int) -> str:
        """After a header come its state, its name, its default, five texts and any choices."""
        forms, at = self._forms, at + _FORM_HEADER
        flags, _, _, name = struct.unpack_from("<4H", forms, at)
        (default,) = struct.unpack_from("<H", forms, at := at + 10 + 2 * name)
        state = default if flags >> 2 & 31 == _UNSET else flags >> 2 & 31
        if flags & 3 == _BOX:
            return "☒" if state else "☐"
        at += 2
        for _ in range(5):
            at += 4 + 2 * int.from_bytes(forms[at : at + 2], "little")
        count, at, choice = int.from_bytes(forms[at + 2 : at + 4], "little"), at + 6, b""
        for _ in range(state + 1) if state < count else ():
            choice = forms[
                at + 2 : (at := at + 2 + 2 * int.from_bytes(forms[at : at + 2], "little"))
            ]
        return choice.decode("utf-16-le", "replace")

    def _narrow(self, character: str) -> str:
        return character if character.encode("cp1252", "ignore") else self._stand_in(character)

    def _stand_in(self, text: str) -> str:
        if text not in self._letters and self._unused:
            self._letters[text] = self._unused.pop()
            self.stand_ins[ord(self._letters[text])] = text
        return self._letters.get(text, " ")
