"""Find a picture's lines of text, in a copy that is no larger than its type needs."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ingest.readers.ocr.networks import Floats, Pixels, grey, resized, text_chances

Corners = NDArray[np.float32]
"""For each line, its four corners clockwise from the top left."""

LETTER_PIXELS = 5.5
"""How wide a usual letter should be in the copy."""
FEWEST_PIXELS, MOST_PIXELS = 1_000_000, 3_000_000
"""With fewer, a page's lone digits are missed, and those of a column run together."""
MOST_ENLARGEMENT = 2
SAMPLED_ROWS = 80
"""Letters are measured in every fourth strip of this height."""
BLANK_CONTRAST = 8
KEPT_BLANK = 16
"""So many blank rows or columns stay on each side of anything drawn."""
BAND_PIXELS = 250_000
"""The network's memory grows with what it is shown at once."""
STEP = 32
"""The sides of what it is shown are multiples of this, and bands overlap by as much."""
CORE_CHANCE, LINE_CHANCE = 0.3, 0.5
SHORT = 3
"""A core that is less than this times as long as it is thick does not show its slant."""
GROWTH = 1.6
"""The network marks a line's core. Its edge lies this times its area over its outline away."""


def find_lines(pixels: Pixels) -> Corners:
    height, width = pixels.shape[:2]
    scale = _scale_for(pixels)
    small = resized(pixels, max(1, round(width * scale)), max(1, round(height * scale)))
    rows, columns = _worth_showing(small), _worth_showing(cv2.transpose(small))
    if not (len(rows) and len(columns)):
        return np.zeros((0, 4, 2), np.float32)
    chances = _in_bands(small[rows][:, columns])
    is_core = (chances > CORE_CHANCE).view(np.uint8)
    found = []
    for outline in cv2.findContours(is_core, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, across, down = cv2.boundingRect(outline)
        inside = np.zeros((down, across), np.uint8)
        cv2.fillPoly(inside, [outline], 1, offset=(-left, -top))
        chance = cv2.mean(chances[top : top + down, left : left + across], inside)[0]
        if min(across, down) > 1 and chance >= LINE_CHANCE:
            xs, ys = outline.reshape(-1, 2).T.astype(np.intp)
            found.append(_around(np.stack([columns[xs], rows[ys]], axis=1).astype(np.float32)))
    stretch = width / small.shape[1], height / small.shape[0]
    return np.asarray((np.reshape(found, (-1, 4, 2)) + 0.5) * stretch, np.float32)


def _scale_for(pixels: Pixels) -> float:
    shades = grey(pixels)
    sample = shades[np.arange(len(shades)) // SAMPLED_ROWS % 4 == 0]
    ink = cv2.threshold(sample, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    marks = cv2.connectedComponentsWithStats(ink)[2][1:, 2:4]
    sizes = marks.min(axis=1)[marks.max(axis=1) > 4]
    wanted = LETTER_PIXELS / np.median(sizes) if len(sizes) else 0
    least, most = np.sqrt(np.array([FEWEST_PIXELS, MOST_PIXELS]) / shades.size)
    return min(float(np.clip(wanted, least, most)), MOST_ENLARGEMENT)


def _worth_showing(pixels: Pixels) -> NDArray[np.intp]:
    """The rows near a change from one row to the next, repeated at the end to fill a `STEP`."""
    values = pixels.reshape(len(pixels), -1)
    changes = cv2.absdiff(values, np.vstack([values[:1], values[:-1]])).max(axis=1)
    near = cv2.dilate(changes[:, None], np.ones((2 * KEPT_BLANK + 1, 1), np.uint8))
    rows = np.flatnonzero(near > BLANK_CONTRAST)
    return np.pad(rows, (0, -len(rows) % STEP), "edge") if len(rows) else rows


def _in_bands(pixels: Pixels) -> Floats:
    height, width = pixels.shape[:2]
    bands = -(-height * width // BAND_PIXELS)
    rows = -(-height // (bands * STEP)) * STEP
    parts = []
    for top in range(0, height, rows):
        start = max(0, min(top - STEP // 2, height - rows - STEP))
        parts.append(text_chances(pixels[start : start + rows + STEP])[top - start :][:rows])
    return np.concatenate(parts)


def _around(core: NDArray[Any]) -> Corners:
    """The box of the line whose core has this outline."""
    centre, (length, thickness), degrees = cv2.minAreaRect(core)
    if max(length, thickness) < SHORT * min(length, thickness):
        low, high = core.min(axis=0), core.max(axis=0)
        centre, (length, thickness), degrees = ((low + high) / 2).tolist(), high - low, 0
    quarters = round(degrees / 90)
    size = np.roll([length, thickness], quarters) + 1
    size += GROWTH * size.prod() / size.sum()
    box = cv2.boxPoints((centre, size.tolist(), degrees - 90 * quarters))
    return np.roll(box, -1, axis=0).astype(np.float32)
