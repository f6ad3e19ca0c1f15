"""A page's characters: which they are, where they stand, and how they are to be corrected."""

import ctypes
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from ingest.readers.pdf import bulk
from ingest.readers.pdf.bulk import Address, Floats
from ingest.readers.pdf.fonts import PdfFont, font_named

UNMAPPED = "\ufffd"

# What kind of character each is. From RARE on, it may need correcting.
SPACE, DIGIT, PLAIN, RARE, _NO_CHARACTER = range(5)
_KINDS = np.full(0x10000, RARE, np.int8)
_KINDS[[*range(0x21, 0x7F), *map(ord, "‘’“”–—•")]] = PLAIN
_KINDS[ord("0") : ord("9") + 1] = DIGIT
_KINDS[ord("`")] = RARE
_KINDS[[code for code in range(0x3001) if chr(code).isspace()]] = SPACE
_KINDS[[*range(9), *range(14, 32), 0xFFFE]] = _NO_CHARACTER

_ANGLE_SAMPLES = 7
# For each quarter turn: which of left, top, right and bottom come first to last, and their signs.
_UPRIGHT = [
    ([0, 1, 2, 3], np.array([1.0, -1, 1, -1])),
    ([1, 2, 3, 0], np.array([-1.0, -1, -1, -1])),
    ([2, 3, 0, 1], np.array([-1.0, 1, -1, 1])),
    ([3, 0, 1, 2], np.array([1.0, 1, 1, 1])),
]
_FontName = ctypes.c_char * 256


class TextLayer:
    """`text` has one character for each of PDFium's. `edits` holds what to write in their place."""

    def __init__(self, pointer: Any) -> None:
        self._pointer = pointer
        self._address = bulk.address_of(pointer)
        self._fonts: dict[Address | None, PdfFont] = {None: font_named(b"")}
        self.edits: dict[int, str] = {}
        self.line_end_hyphens: list[int] = []
        self.codes = codes = self._codes()
        self.kinds = _KINDS.take(codes, mode="clip")
        rare = (self.kinds >= RARE).nonzero()[0]
        for index in rare[self.kinds[rare] == _NO_CHARACTER].tolist():
            is_hyphen = raw.FPDFText_IsHyphen(pointer, index) == 1
            codes[index] = ord("-" if is_hyphen else UNMAPPED)
            self.line_end_hyphens += [index] * is_hyphen
        self.text = _decoded(codes)
        self.rare = _decoded(codes[rare])
        """The characters that may need correcting, which are quicker to search than the text."""
        self.turns = self._turns()

    def _codes(self) -> Any:
        count = max(0, raw.FPDFText_CountChars(self._pointer))
        units = np.empty(2 * count + 1, np.uint16)
        if (
            raw.FPDFText_GetText(self._pointer, 0, count, ctypes.c_ushort.from_buffer(units.data))
            == count + 1
        ):
            return units[:count].astype("<u4")
        # It has left control codes out, which shifts all the others.
        codes = np.array(bulk.character_codes(self._address, range(count)), "<u4")
        codes[codes > 0x10FFFF] = 0
        return codes

    def _turns(self) -> int:
        """By how many quarters most of the text is turned, clockwise."""
        inked = self.kinds.nonzero()[0]
        samples = inked[:: len(inked) // _ANGLE_SAMPLES + 1].tolist()
        turns = [round(angle / 90) % 4 for angle in self.angles(samples)]
        return Counter(turns).most_common(1)[0][0] if any(turns) else 0

    def leave_out(self, indexes: Iterable[int]) -> None:
        """Spaces stay, to part the words on either side, except before a stop that follows."""
        text = self.text
        gone = {index for index in indexes if not text[index].isspace()}
        self.edits.update(dict.fromkeys(gone, ""))
        for index in gone:
            if index + 1 not in gone and text.startswith((".", ",", ";", ":"), index + 1):
                while index >= 0 and (index in gone or text[index] == " "):
                    self.edits[index] = ""
                    index -= 1

    def angles(self, indexes: Sequence[int]) -> list[float]:
        return list(map(math.degrees, bulk.character_angles(self._address, indexes)))

    def is_generated(self, index: int) -> bool:
        """Whether it is a space that PDFium put in."""
        return bool(raw.FPDFText_IsGenerated(self._pointer, index) == 1)

    def boxes(self, indexes: Sequence[int]) -> Floats:
        return upright(bulk.character_boxes(self._address, indexes), self.turns)

    def baseline(self, index: int) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._pointer, index, x, y)
        return (-y.value, -x.value, y.value, x.value)[self.turns]

    def size(self, index: int) -> float:
        """Of the type, in points."""
        raw.FPDFText_GetMatrix(self._pointer, index, matrix := raw.FS_MATRIX())
        scale = math.hypot(matrix.c, matrix.d)
        return float(abs(raw.FPDFText_GetFontSize(self._pointer, index)) * scale)

    def objects(self, indexes: Sequence[int]) -> list[Address]:
        return bulk.objects_of_characters(self._address, indexes)

    def fonts(self, indexes: Sequence[int]) -> list[PdfFont]:
        return self.fonts_of(self.objects(indexes))

    def fonts_of(self, objects: list[Address]) -> list[PdfFont]:
        addresses = bulk.fonts(objects)
        fonts = {address: self.font(address) for address in set(addresses)}
        return list(map(fonts.__getitem__, addresses))

    def font(self, address: Address | None) -> PdfFont:
        if address and address not in self._fonts:
            name = _FontName()
            raw.FPDFFont_GetBaseFontName(ctypes.cast(address, raw.FPDF_FONT), name, len(name))
            self._fonts[address] = font_named(name.value)
        return self._fonts[address]


def upright(boxes: Floats, turns: int) -> Floats:
    """PDF's left, top, right and bottom as they are with the text upright and y downwards."""
    order, signs = _UPRIGHT[turns]
    turned: Floats = (boxes[:, order] if turns else boxes) * signs
    return turned


def as_stored(boxes: Floats, turns: int) -> Floats:
    """Undo `upright`."""
    order, signs = _UPRIGHT[turns]
    stored: Floats = (boxes * signs)[:, np.argsort(order)]
    return stored


def areas(boxes: Floats) -> Floats:
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])


def centres(boxes: Floats) -> Floats:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def holds(box: Floats, points: Floats) -> Any:
    return ((box[:2] <= points) & (points <= box[2:])).all(1)


def _decoded(codes: Any) -> str:
    return str(codes, "utf-32-le", "surrogatepass")
