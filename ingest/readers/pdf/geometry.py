"""Where on its page each line of text is."""

from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw


class Start(NamedTuple):
    """A line's first character, in points from the bottom left of the page."""

    x: float
    y: float
    height: float


class Geometry:
    """Asks PDFium only about the lines that are wanted, as each answer has a cost."""

    def __init__(self, layer: pdfium.PdfTextPage, lines: list[str]) -> None:
        self.lines = lines
        self._layer = layer.raw
        self._lengths = [0, *accumulate(map(len, lines))]
        self._box = raw.FS_RECTF()

    def start(self, number: int) -> Start:
        line, box = self.lines[number], self._box
        offset = self._lengths[number] + len("\r\n") * number + len(line) - len(line.lstrip())
        index = raw.FPDFText_GetCharIndexFromTextIndex(self._layer, offset)
        raw.FPDFText_GetLooseCharBox(self._layer, index, box)
        return Start(box.left, box.bottom, box.top - box.bottom)


@dataclass(slots=True)
class Page:
    index: int
    lines: dict[int, str] = field(default_factory=dict)
    margins: set[int] = field(default_factory=set)
    """Which lines stand apart, at the top or the bottom."""
    scanned: bool = False
    annotated: bool = False
