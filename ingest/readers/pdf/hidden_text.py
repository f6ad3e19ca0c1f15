"""Leave out text that a reader of the page cannot see."""

import struct
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from ingest.readers.pdf.bulk import Colours, Floats
from ingest.readers.pdf.drawings import NOT_TEXT, Drawings
from ingest.readers.pdf.rendering import SAME_COLOUR, are_alike
from ingest.readers.pdf.spans import Spans
from ingest.readers.pdf.text_layer import TextLayer, areas, centres, holds

SMALLEST_TYPE = 1.3

_FILLED = raw.FPDF_TEXTRENDERMODE_FILL
_INVISIBLE = raw.FPDF_TEXTRENDERMODE_INVISIBLE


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
    inks = _distinct(drawings.colours, drawings.modes != NOT_TEXT)
    if _INVISIBLE not in drawings.modes and not _may_blend_in(inks, drawings.fills):
        return False
    return _leave_out_blending(layer, drawings)


def _distinct(colours: Colours, chosen: Any) -> set[tuple[int, ...]]:
    """Neighbours are mostly alike, so only the changes are looked at."""
    packed = colours.view(np.uint32).ravel()[chosen]
    changes = packed[:1].tobytes() + packed[1:][packed[1:] != packed[:-1]].tobytes()
    return set(struct.iter_unpack("4B", changes))


def _may_blend_in(inks: set[tuple[int, ...]], fills: list[Sequence[int]]) -> bool:
    """A quick test, by brightness alone."""
    grounds = {3 * 255, *map(sum, fills)}
    return any(
        not opacity or abs(red + green + blue - ground) <= 3 * SAME_COLOUR
        for red, green, blue, opacity in inks
        for ground in grounds
    )


def _leave_out_blending(layer: TextLayer, drawings: Drawings) -> bool:
    modes, inks = drawings.modes, drawings.colours.astype(float)
    is_clear = inks[:, 3] == 0
    unpainted = (modes == _INVISIBLE) | ((modes == _FILLED) & is_clear & inks.any(1))
    objects, boxes = drawings.objects()
    points = centres(boxes)
    on_picture = np.zeros(len(points), bool)
    for picture in drawings.pictures:
        on_picture |= holds(picture, points)
    is_all_unpainted = unpainted[modes != NOT_TEXT].all()
    is_drawn_otherwise = on_picture | is_all_unpainted  # As a picture, or as curves.
    hidden = unpainted & ~is_drawn_otherwise
    # The smallest box around a text is nearly always the uppermost.
    grounds = np.full((len(points), 3), 255.0)
    for number in np.argsort(-areas(drawings.fill_boxes)):
        grounds[holds(drawings.fill_boxes[number], points)] = drawings.fills[number]
    is_plain = (modes == _FILLED) & ~is_clear & ~on_picture & (areas(boxes) > 0)
    for number in (is_plain & are_alike(inks, grounds)).nonzero()[0]:
        hidden[number] = are_alike(inks[number], drawings.rendering.ground(boxes[number]))
    if unseen := set(compress(objects, hidden.tolist())):
        indexes = range(len(layer.text))
        layer.leave_out(compress(indexes, map(unseen.__contains__, layer.objects(indexes))))
    return bool((unpainted & is_drawn_otherwise).any())
