"""A page as a reader sees it. Rendering is slow, so it only confirms what the drawings suggest."""

import ctypes
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from pypdfium2 import PdfBitmap

from ingest.readers.pdf.bulk import Floats
from ingest.readers.pdf.text_layer import as_stored

SIDE = 1400
"""In pixels, for width and height alike. A hairline must still show."""
SAME_COLOUR = 12
"""Of 255, in each of red, green and blue."""

_FRAME = (0, 0, SIDE, SIDE, 0)
_PACKING = np.array([1 << 16, 1 << 8, 1])


class Rendering:
    def __init__(self, page: Any, turns: int) -> None:
        self._page, self._turns = page, turns

    def ground(self, box: Floats) -> Floats:
        """The commonest colour in a box of text, which is what the text stands on."""
        pixels = self._within(box).reshape(-1, 3).astype(float)
        _, firsts, counts = np.unique(pixels @ _PACKING, return_index=True, return_counts=True)
        commonest: Floats = pixels[firsts[counts.argmax()]]
        return commonest

    def shows_line(self, line: Floats, ground: Floats) -> bool:
        """Whether an unbroken line runs the length of this narrow box."""
        inked = ~are_alike(self._within(line), ground)
        return bool(inked.mean(axis=int(np.argmax(inked.shape))).max() > 0.9)

    def _within(self, box: Floats) -> Any:
        x, y = ctypes.c_int(), ctypes.c_int()
        corners = []
        for point in as_stored(box[None], self._turns).reshape(2, 2).tolist():
            raw.FPDF_PageToDevice(self._page, *_FRAME, *point, x, y)
            corners.append((x.value, y.value))
        (left, top), (right, bottom) = np.sort(corners, axis=0).clip(1, SIDE - 1)
        return self._pixels[top - 1 : bottom + 1, left - 1 : right + 1, 2::-1]

    @cached_property
    def _pixels(self) -> Any:
        bitmap = PdfBitmap.new_native(SIDE, SIDE, raw.FPDFBitmap_BGRx)
        pixels = bitmap.to_numpy()
        pixels.fill(255)
        raw.FPDF_RenderPageBitmap(bitmap, self._page, *_FRAME, 0)
        return pixels


def are_alike(colours: Floats, others: Floats) -> Any:
    return np.abs(colours[..., :3] - others).max(-1) <= SAME_COLOUR
