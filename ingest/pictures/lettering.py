"""Where each character of a page stands, from its text layer or from OCR."""

import unicodedata
from contextlib import closing
from ctypes import c_double
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray
from PIL import Image

Boxes = NDArray[np.float64]
"""Left, top, right and bottom of each, as shares of the page's width and height as it is shown."""

_GRID = 100_000
_NARROW = " .,:;'!|()iljtfrI"


@dataclass(frozen=True, slots=True)
class Lettering:
    text: str = ""
    boxes: Boxes = field(default_factory=lambda: np.zeros((0, 4)))
    """One for each character."""


def from_text_layer(page: Any) -> Lettering:
    """Characters that are cropped away count as spaces."""
    characters, corners, box = [], [], raw.FS_RECTF()
    with closing(page.get_textpage()) as layer:
        for index in range(layer.count_chars()):
            code = raw.FPDFText_GetUnicode(layer.raw, index)
            raw.FPDFText_GetLooseCharBox(layer.raw, index, box)
            characters.append(chr(code) if code < 0xD800 or 0xDFFF < code < 0x110000 else " ")
            corners.append([(box.left, box.top), (box.right, box.bottom)])
    if not characters:
        return Lettering()
    origin, right, down = np.array([_on_page(page, *at) for at in [(0, 0), (1, 0), (0, 1)]])
    boxes = _bounds((np.array(corners) - origin) @ np.linalg.inv([right - origin, down - origin]))
    is_shown = (boxes[:, :2].max(1) <= 1) & (boxes[:, 2:].min(1) >= 0)
    text = "".join(each if shown else " " for each, shown in zip(characters, is_shown, strict=True))
    return Lettering(text, boxes)


def from_ocr(image: Image.Image) -> Lettering:
    """OCR places only lines, so each character gets a share of its line by its usual width."""
    from ingest.readers.ocr.engine import locate_lines

    text, boxes = "", [np.zeros((0, 4))]
    for line, (top_left, top_right, bottom_right, bottom_left) in locate_lines(image):
        if not line.strip():
            continue
        widths = [0, *map(_width, line), 0]  # The last is for the line's end.
        edges = np.cumsum(widths)[:, None] / sum(widths)
        top = top_left + edges * (top_right - top_left)
        bottom = bottom_left + edges * (bottom_right - bottom_left)
        corners = np.stack([top[:-1], top[1:], bottom[:-1], bottom[1:]], axis=1)
        boxes.append(_bounds(corners / image.size))
        text += f"{line}\n"
    return Lettering(text, np.concatenate(boxes))


def _on_page(page: Any, across: int, down: int) -> tuple[float, float]:
    """A corner of the picture in the PDF's own units, whatever its rotation and crop box."""
    x, y = c_double(), c_double()
    raw.FPDF_DeviceToPage(page, 0, 0, _GRID, _GRID, 0, across * _GRID, down * _GRID, x, y)
    return x.value, y.value


def _bounds(corners: NDArray[np.float64]) -> Boxes:
    return np.concatenate([corners.min(1), corners.max(1)], axis=1)


def _width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 2
    return 0.55 if character in _NARROW else 1.4 if character.isupper() or character in "mw" else 1
