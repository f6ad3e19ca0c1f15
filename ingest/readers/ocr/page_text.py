"""Turn the lines that OCR found into a page's text, laid out as that of a PDF is."""

from statistics import median
from typing import NamedTuple

import numpy as np

from ingest.readers.page_layout.blocks import blocks_of, text_of
from ingest.readers.page_layout.geometry import PageContent, Span, in_lines
from ingest.readers.page_layout.hyphens import mend_hyphens

TYPE_HEIGHT = 12
"""The picture is measured as if its usual type were this many points high."""
FILLED_SHARE = 0.8
"""OCR's boxes leave room around the type."""
STEEPEST = 0.02


class Box(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float


def page_text(boxes: list[Box]) -> str:
    usual = median(box.bottom - box.top for box in boxes) or 1
    scale = TYPE_HEIGHT / (FILLED_SHARE * usual)
    spans = []
    for text, left, top, right, bottom in boxes:
        size = (bottom - top) / usual
        height = TYPE_HEIGHT * (size if size > 1.4 else 1)  # Descenders alone change it that much.
        spans.append(Span(text, left * scale, right * scale, (top + bottom) / 2 * scale, height, 0))
    slope = _slope(spans)
    for span in spans:
        span.middle -= slope * span.centre
    lines = in_lines(spans)
    for order, span in enumerate(span for line in lines for span in line):
        span.order = order
    return "\n\n".join(mend_hyphens(list(map(text_of, blocks_of(PageContent(lines))))))


def _slope(spans: list[Span]) -> float:
    """The slant at which rows line up best. OCR boxes short lines as if they were level."""
    xs, ys = np.array([(span.centre, span.middle) for span in spans]).T

    def fit(slope: float) -> float:
        steps = np.diff(np.sort(ys - slope * xs))
        return float(np.exp(-((4 * steps / TYPE_HEIGHT) ** 2)).sum()) * (1 - 10 * abs(slope))

    return max(sorted((STEEPEST * step / 10 for step in range(-10, 11)), key=abs), key=fit)
