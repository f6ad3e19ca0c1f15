"""The networks that find and read lines, each loaded once. One thread, and no downloads."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ingest.encoders.model_cache import written_once
from ingest.encoders.runtime import load_graph

Pixels = NDArray[Any]
"""Rows of bytes: grey, or red, green and blue."""
Floats = NDArray[np.float32]

_MODELS = ("PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx")
_LABEL = "PP-OCRv6-small-1"
"""Raise its number when `graphs` changes."""
_PROBED_SHARE = 1 / 8

cv2.setNumThreads(1)


def text_chances(pixels: Pixels) -> Floats:
    """How likely each pixel is to lie in the core of a line. Sides must be multiples of 32."""
    chances: Floats = _run("detector", _scaled(pixels))[0][0, 0]
    return chances


def letter_chances(line: Pixels) -> Floats:
    """For each frame of 8 columns, how likely each of `letters` is, or each of the first ones.

    Nine letters in ten are East Asian. They are weighed only if one of them wins in the frames
    that Western letters fit worst.
    """
    western, fit, states = _run("recogniser", _scaled(line))
    worst = np.argsort(fit.ravel())[: 4 + int(fit.size * _PROBED_SHARE)]
    is_western = _run("classifier", states[:, worst])[0].argmax(2).max() < western.shape[2]
    chances: Floats = (western if is_western else _run("classifier", states)[0])[0]
    return chances


@cache
def letters() -> list[str]:
    """The first is "", which stands between letters."""
    return list(json.loads((_folder() / "letters.json").read_bytes()))


def grey(pixels: Pixels) -> Pixels:
    return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    is_smaller = width * height < pixels.shape[0] * pixels.shape[1]
    method = cv2.INTER_AREA if is_smaller else cv2.INTER_CUBIC
    return cv2.resize(pixels, (width, height), interpolation=method)


def _scaled(pixels: Pixels) -> Floats:
    planes = np.empty((1, 3, *pixels.shape[:2]), np.float32)
    planes[:] = np.atleast_3d(pixels).transpose(2, 0, 1)[::-1]  # The networks want blue first.
    planes /= 127.5
    planes -= 1
    return planes


def _run(name: str, values: Floats) -> Any:
    return _graph(name).run(None, {"x": values})


@cache
def _graph(name: str) -> Any:
    return load_graph(_folder() / f"{name}.onnx", optimise=True)


def _folder() -> Path:
    def write(target: Path) -> None:
        from ingest.readers.ocr.graphs import write_graphs

        detector, recogniser = (Path(str(files("rapidocr") / "models" / name)) for name in _MODELS)
        write_graphs(detector, recogniser, target)

    return written_once(_LABEL, write)
