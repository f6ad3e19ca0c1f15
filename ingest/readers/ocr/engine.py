"""Read a picture's text, whichever way up it is."""

from collections.abc import Iterable
from difflib import SequenceMatcher

import numpy as np
from PIL import Image

from ingest.readers.ocr.detection import Corners, find_lines
from ingest.readers.ocr.line_picture import LinePicture
from ingest.readers.ocr.networks import Pixels
from ingest.readers.ocr.page_text import Box, page_text
from ingest.readers.ocr.recognition import Reading, read_line, skim

LONG_SIDE = 2400
"""In pixels: about 200 to the inch for a page."""
LONGEST_SIDE = 30_000
"""OpenCV cuts lines out of nothing longer."""
MIN_CONFIDENCE = 0.6
TRIAL_LINES = 3
TRIAL_LENGTH = 8
"""In heights of the line."""
PLAINLY_UPRIGHT = 0.98


def read_picture(picture: Image.Image, known: Iterable[str] = ()) -> str:
    """The text in reading order, without the lines that are `known` already."""
    known_lines = [line.strip() for line in known if line.strip()]
    lines = locate_lines(picture)
    edges = _levelled(np.reshape([corners for _, corners in lines], (-1, 4, 2)))
    boxes = [
        Box(text, *box)
        for (text, _), box in zip(lines, edges, strict=True)
        if not _is_among(text, known_lines)
    ]
    # Leaves and brickwork pass for a stray letter or two.
    is_text = any(sum(map(str.isalnum, box.text)) > 1 for box in boxes)
    return page_text(boxes) if is_text else ""


def locate_lines(picture: Image.Image) -> list[tuple[str, Corners]]:
    """Each line's text and corners, from the top down. The top is that of the page as it reads."""
    pixels = _pixels(picture)
    corners = find_lines(pixels)
    if not len(corners):
        return []
    sides = np.linalg.norm(corners - np.roll(corners, -1, axis=1), axis=2)
    if sides[:, 1].sum() > sides[:, 0].sum():  # The lines run up or down.
        corners = np.roll(corners, -1, axis=1)
    if _is_upside_down(pixels, corners):
        corners = np.roll(corners, 2, axis=1)
    corners = corners[np.argsort([top for _, top, _, _ in _levelled(corners)])]
    readings = (read_line(LinePicture(pixels, line)) for line in corners)
    return [
        (text, line * (picture.width / pixels.shape[1]))
        for (text, confidence), line in zip(readings, corners, strict=True)
        if text and confidence >= MIN_CONFIDENCE
    ]


def _pixels(picture: Image.Image) -> Pixels:
    mode = "L" if picture.mode in ("1", "L") else "RGB"
    picture = picture if picture.mode == mode else picture.convert(mode)
    area = picture.width * picture.height
    if (scale := min(LONG_SIDE / area**0.5, LONGEST_SIDE / max(picture.size))) < 1:
        size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
        picture = picture.resize(size, Image.Resampling.BILINEAR)
    return np.asarray(picture)


def _is_upside_down(pixels: Pixels, corners: Corners) -> bool:
    """Try the starts of the longest lines, and turn them only if they read less than well."""
    lengths, heights = np.linalg.norm(corners[:, [1, 3]] - corners[:, :1], axis=2).T
    shares = np.minimum(1, TRIAL_LENGTH * heights / lengths)[:, None, None]
    starts = corners.copy()
    starts[:, 1:3] = corners[:, [0, 3]] + shares * (corners[:, 1:3] - corners[:, [0, 3]])
    starts = starts[np.argsort(-lengths)[:TRIAL_LINES]]
    upright = [skim(LinePicture(pixels, line)) for line in starts]
    if all(
        confidence > PLAINLY_UPRIGHT and len(text) > TRIAL_LENGTH for text, confidence in upright
    ):
        return False
    turned = [skim(LinePicture(pixels, line)) for line in np.roll(starts, 2, axis=1)]
    return _merit(turned) > _merit(upright)


def _merit(readings: list[Reading]) -> float:
    return float(sum(confidence * len(text) ** 0.25 for text, confidence in readings))


def _levelled(corners: Corners) -> list[list[float]]:
    """Left, top, right and bottom of each line, as if the page had been put in straight."""
    points = corners[..., 0] + 1j * corners[..., 1]
    slant = np.angle((points[:, 1] - points[:, 0]).sum())
    points = points * np.exp(-1j * slant)
    edges = [points.real.min(1), points.imag.min(1), points.real.max(1), points.imag.max(1)]
    return np.stack(edges, axis=1).tolist()  # type: ignore[no-any-return]


def _is_among(text: str, lines: list[str]) -> bool:
    return any(SequenceMatcher(None, text, line).ratio() > 0.9 for line in lines)
