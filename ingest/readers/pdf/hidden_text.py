"""Leave out text that a reader of the page cannot see."""

from itertools import compress
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from ingest.readers.pdf import bulk
from ingest.readers.pdf.bulk import Floats
from ingest.readers.pdf.drawings import Drawings
from ingest.readers.pdf.rendering import SAME_COLOUR, are_alike
from ingest.readers.pdf.spans import Spans
from ingest.readers.pdf.text_layer import TextLayer, areas, centres, holds

SMALLEST_TYPE = 1.3

_FILLED = raw.FPDF_TEXTRENDERMODE_FILL
_INVISIBLE = raw.FPDF_TEXTRENDERMODE_INVISIBLE
_BRIGHTNESS = np.array([1.0, 1, 1, 0])


def leave_out_hidden(layer: TextLayer, spans: Spans, drawings: Drawings, page: Floats) -> bool:
    """Text off the page, too small, unpainted or of the colour behind it.

    Returns whether there is unpainted text over a picture. That stays: a scanner has done the OCR.
    """
    left, top, right, bottom = spans.boxes.T
    lost = (right < page[0]) | (bottom < page[1]) | (left > page[2]) | (top > page[3])
    tiny = bottom - top < SMALLEST_TYPE
    for number in (lost | tiny).nonzero()[0].tolist():
        start, end = spans.starts[number], spans.ends[number]
        if lost[number] or (layer.size(start) < SMALLEST_TYPE and tiny.mean() < 0.9):
            layer.leave_out(range(start, end))
    modes = bulk.render_modes(drawings.texts)
    inks, fills = bulk.fill_colours(drawings.texts), bulk.fill_colours(drawings.fills)
    if _INVISIBLE not in modes and not _may_blend_in(inks, fills):
        return False
    return _leave_out_blending(layer, drawings, np.array(modes), inks, fills)


def _may_blend_in(inks: Floats, fills: Floats) -> bool:
    """A quick test, by brightness alone."""
    grounds = {3 * 255, *(fills @ _BRIGHTNESS).tolist()}
    tones = set((inks @ _BRIGHTNESS).tolist())
    is_close = (abs(tone - ground) <= 3 * SAME_COLOUR for tone in tones for ground in grounds)
    return int(np.count_nonzero(inks[:, 3])) < len(inks) or any(is_close)


def _leave_out_blending(
    layer: TextLayer, drawings: Drawings, modes: Any, inks: Floats, fills: Floats
) -> bool:
    is_clear = inks[:, 3] == 0
    unpainted = (modes == _INVISIBLE) | ((modes == _FILLED) & is_clear & inks.any(1))
    boxes = drawings.text_boxes()
    points = centres(boxes)
    on_picture = np.zeros(len(points), bool)
    for picture in drawings.pictures:
        on_picture |= holds(picture, points)
    is_drawn_otherwise = on_picture | unpainted.all()  # As a picture, or as curves.
    hidden = unpainted & ~is_drawn_otherwise
    # The smallest box around a text is nearly always the uppermost.
    grounds = np.full((len(points), 3), 255.0)
    for number in np.argsort(-areas(drawings.fill_boxes)):
        grounds[holds(drawings.fill_boxes[number], points)] = fills[number, :3]
    is_plain = (modes == _FILLED) & ~is_clear & ~on_picture & (areas(boxes) > 0)
    for number in (is_plain & are_alike(inks, grounds)).nonzero()[0]:
        hidden[number] = are_alike(inks[number], drawings.rendering.ground(boxes[number]))
    if objects := set(compress(drawings.texts, hidden)):
        indexes = range(len(layer.text))
        layer.leave_out(compress(indexes, map(objects.__contains__, layer.objects(indexes))))
    return bool((unpainted & is_drawn_otherwise).any())
