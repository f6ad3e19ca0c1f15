"""Read a picture's text with RapidOCR, whichever way up it is. One thread, and no downloads."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ingest.readers.ocr.page_text import Box, page_text

LONG_SIDE = 2400
"""In pixels: about 200 to the inch for a page."""
DETECTION_PIXELS = 1_000_000
"""Lines can be found in a much smaller picture than they can be read in."""
MIN_CONFIDENCE = 0.6
TRIAL_LINES = 3

Pixels = NDArray[np.uint8]
Corners = NDArray[np.float32]
"""For each line, its four corners clockwise from the top left."""


def read_picture(picture: Image.Image, known: Iterable[str] = ()) -> str:
    """The text in reading order, without the lines that are `known` already."""
    from rapidocr.utils.process_img import get_rotate_crop_image

    picture = _at_most(picture.convert("RGB"), LONG_SIDE**2)
    corners = _find_lines(picture)
    if not len(corners):
        return ""
    pixels = _pixels(picture)
    sides = np.linalg.norm(corners - np.roll(corners, -1, axis=1), axis=2)
    if sides[:, 1].sum() > sides[:, 0].sum():  # The lines run up or down.
        pixels, corners = _turned(pixels, corners)
    crops = [get_rotate_crop_image(pixels, line) for line in corners]
    if _is_upside_down(crops):
        pixels, corners = _turned(*_turned(pixels, corners))
        crops = [np.rot90(crop, 2) for crop in crops]
    known_lines = [line.strip() for line in known if line.strip()]
    boxes = [
        Box(text.strip(), left, top, right, bottom)
        for (text, confidence), (left, top, right, bottom) in zip(
            _read_lines(crops), _levelled(corners), strict=True
        )
        if confidence >= MIN_CONFIDENCE and text.strip() and not _is_among(text, known_lines)
    ]
    # Leaves and brickwork pass for a stray letter or two.
    is_text = any(sum(map(str.isalnum, box.text)) > 1 for box in boxes)
    return page_text(boxes) if is_text else ""


@cache
def _engine() -> Any:
    import cv2
    from rapidocr import RapidOCR

    cv2.setNumThreads(1)
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
            "Rec.rec_batch_num": 1,  # A batch is padded to its longest line.
        }
    )


def _at_most(picture: Image.Image, pixels: int) -> Image.Image:
    scale = (pixels / (picture.width * picture.height)) ** 0.5
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    return picture.resize(size, Image.Resampling.BILINEAR) if scale < 1 else picture


def _pixels(picture: Image.Image) -> Pixels:
    """Blue first, as OpenCV has it."""
    return np.ascontiguousarray(np.asarray(picture)[:, :, ::-1])


def _find_lines(picture: Image.Image) -> Corners:
    small = _at_most(picture, DETECTION_PIXELS)
    boxes = _engine()(_pixels(small), use_det=True, use_cls=False, use_rec=False).boxes
    found = np.zeros((0, 4, 2)) if boxes is None else np.asarray(boxes)
    return (found * (picture.width / small.width)).astype(np.float32)


def _read_lines(crops: list[Pixels]) -> list[tuple[str, float]]:
    result = _engine().recognize_txt(crops)
    return list(zip(result.txts, result.scores, strict=True))


def _turned(pixels: Pixels, corners: Corners) -> tuple[Pixels, Corners]:
    """A quarter turn to the left."""
    moved = np.stack([corners[..., 1], pixels.shape[1] - corners[..., 0]], axis=2)
    return np.ascontiguousarray(np.rot90(pixels)), np.roll(moved, -1, axis=1)


def _is_upside_down(crops: list[Pixels]) -> bool:
    """Try a few lines both ways. RapidOCR's classifier turns single lines, and wrongly at times."""
    longest = sorted(crops, key=lambda crop: crop.shape[0] / crop.shape[1])[:TRIAL_LINES]
    starts = [crop[:, : 12 * crop.shape[0]] for crop in longest]
    upright, turned = (
        sum(confidence * len(text) ** 0.25 for text, confidence in _read_lines(lines))
        for lines in (starts, [np.rot90(crop, 2) for crop in starts])
    )
    return bool(turned > upright)


def _levelled(corners: Corners) -> list[list[float]]:
    """Left, top, right and bottom of each line, as if the page had been put in straight."""
    points = corners[..., 0] + 1j * corners[..., 1]
    slant = np.angle((points[:, 1] - points[:, 0]).sum())
    points = points * np.exp(-1j * slant)
    edges = [points.real.min(1), points.imag.min(1), points.real.max(1), points.imag.max(1)]
    return np.stack(edges, axis=1).tolist()  # type: ignore[no-any-return]


def _is_among(text: str, lines: list[str]) -> bool:
    return any(SequenceMatcher(None, text, line).ratio() > 0.9 for line in lines)
