"""One line cut out of a picture and made level, and what its ink shows before it is read."""

from functools import cached_property

import cv2
import numpy as np

from ingest.readers.ocr.detection import Corners
from ingest.readers.ocr.networks import Pixels, grey

UPRIGHT_RATIO = 1.5
"""A line that is this much higher than wide runs down the page."""
SURROUND = 0.2
"""The share of a line's height that is also looked at, above it and below."""
SPARE = 0.05
"""The share of its ink's height that trimming leaves on each side."""
SHARP = 0.92
"""The least correlation of a sharp line with its copy in black and white."""

_AROUND = np.ones((3, 3), np.uint8)


class LinePicture:
    def __init__(self, pixels: Pixels, corners: Corners) -> None:
        width, height = np.linalg.norm(corners[[1, 3]] - corners[0], axis=1)
        if height >= UPRIGHT_RATIO * width:
            corners, width, height = np.roll(corners, -1, axis=0), height, width
        across, down = (corners[1] - corners[0]) / width, (corners[3] - corners[0]) / height
        margin = 1 + int(SURROUND * height)
        origin = (corners[0] - margin * down).round()  # A level line is copied, and not blurred.
        surrounded = cv2.warpAffine(
            pixels,
            np.stack([across, down, origin], axis=1),
            (max(2, round(width)), max(2, round(height)) + 2 * margin),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        is_light = cv2.threshold(grey(surrounded), 0, 1, cv2.THRESH_OTSU)[1]
        ink = 1 - is_light if is_light[margin:-margin].mean() > 0.5 else is_light
        self.pixels: Pixels = surrounded[margin:-margin]
        paper = cv2.mean(self.pixels, 1 - ink[margin:-margin])[: 1 if pixels.ndim == 2 else 3]
        # A table's rule would be read as a 1, and the tails of the line above as accents.
        rules = _rules(ink, margin)
        self.pixels[:, rules], ink[:, rules] = paper, 0
        strays = _strays(ink)[margin:-margin]
        self._ink = ink[margin:-margin] - strays
        top = slice(len(strays) // 3 + 1)
        self.pixels[top][cv2.dilate(strays[top], _AROUND) > self._ink[top]] = paper

    @cached_property
    def edges(self) -> Pixels:
        """For each row, how often it passes between ink and paper."""
        return np.asarray(np.count_nonzero(self._ink[:, 1:] != self._ink[:, :-1], axis=1))

    def trimmed(self) -> Pixels:
        """Only the rows that hold its letters."""
        rows = np.flatnonzero(self.edges)
        if not len(rows):
            return self.pixels
        top, bottom = rows[0], rows[-1] + 1
        # A dash or a dot must not be blown up to the height of a letter.
        spare = max(round(SPARE * (bottom - top)), (len(self.pixels) * 2 // 3 - bottom + top) // 2)
        return self.pixels[max(0, top - spare) : bottom + spare]

    @cached_property
    def is_sharp(self) -> bool:
        """If it is not, strokes run together, and in a small copy a comma passes for a point."""
        shades, ink = grey(self.pixels), self._ink
        correlation = cv2.matchTemplate(shades, ink, cv2.TM_CCOEFF_NORMED).item()
        return bool(abs(correlation) > SHARP)

    def between(self, start: float, end: float) -> Pixels:
        """The words between two spaces, each given roughly, as a share of the line's length."""
        left, right = self._gap_near(start), self._gap_near(end)
        return self.pixels[:, left : max(left + 1, right)]

    def _gap_near(self, share: float) -> int:
        height, width = self.pixels.shape[:2]
        column: int = round(share * width)
        if not 0 < column < width:
            return column
        start = max(0, column - height // 2)
        around = self._ink[:, start : column + height // 2 + 1]
        ink = cv2.blur(around.sum(axis=0, dtype=np.float32)[None], (height // 4 + 1, 1))
        emptiest = start + np.flatnonzero(ink == ink.min())
        return int(emptiest[np.abs(emptiest - column).argmin()])


def _rules(ink: Pixels, margin: int) -> Pixels:
    """Whether each column has ink right through the line and beyond. Many such are no rules."""
    wide = cv2.dilate(ink, _AROUND[:1])
    is_rule = wide[margin:].all(axis=0) | wide[:-margin].all(axis=0)
    return np.asarray(is_rule & (is_rule.sum() < len(ink) / 2))


def _strays(ink: Pixels) -> Pixels:
    """The marks that come in from above or below and do not reach the middle."""
    count, labels = cv2.connectedComponents(ink)
    marks = labels.astype(np.intp)
    is_stray = np.zeros(count, np.uint8)
    is_stray[marks[[0, -1]]] = 1
    is_stray[marks[len(marks) // 2]] = 0
    is_stray[0] = 0  # The paper.
    return is_stray.take(marks)
