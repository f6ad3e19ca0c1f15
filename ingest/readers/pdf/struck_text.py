"""Leave out text that is struck through, by a drawn line or by an annotation."""

from itertools import compress

import numpy as np

from ingest.readers.page_layout.geometry import Rule, merged_rules
from ingest.readers.pdf.bulk import Floats
from ingest.readers.pdf.drawings import Drawings
from ingest.readers.pdf.rendering import Rendering
from ingest.readers.pdf.spans import Spans
from ingest.readers.pdf.text_layer import TextLayer, centres, holds


def leave_out_struck(
    layer: TextLayer, spans: Spans, drawings: Drawings, marked: list[Floats]
) -> None:
    """`marked` are the boxes of the page's strike-out annotations."""
    for box in marked:
        overlaps = ((spans.boxes[:, :2] < box[2:]) & (box[:2] < spans.boxes[:, 2:])).all(1)
        for number in np.flatnonzero(overlaps).tolist():
            indexes = range(spans.starts[number], spans.ends[number])
            layer.leave_out(compress(indexes, holds(box, centres(layer.boxes(indexes)))))
    if not len(rules := drawings.across):
        return
    levels = (rules[:, 1] + rules[:, 3]) / 2
    left, top, right, bottom = spans.boxes.T
    highest, lowest = top + 0.3 * (bottom - top), top + 0.72 * (bottom - top)
    ordered = np.sort(levels)
    for n in (ordered.searchsorted(highest) < ordered.searchsorted(lowest)).nonzero()[0].tolist():
        level = rules[(highest[n] < levels) & (levels < lowest[n])].tolist()
        through = [((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in level]
        for y, start, end in merged_rules(through, slack=1):
            if start < right[n] and end > left[n] and _keeps_to_text(y, start, end, spans.boxes):
                _strike(
                    layer,
                    range(spans.starts[n], spans.ends[n]),
                    (y, start, end),
                    drawings.rendering,
                )


def _keeps_to_text(y: float, start: float, end: float, boxes: Floats) -> bool:
    """A chart's line or a border runs on where there is no text. A deletion does not."""
    left, top, right, bottom = boxes[(boxes[:, 1] < y) & (y < boxes[:, 3])].T
    slack = 0.7 * (bottom - top)
    covered = (np.minimum(right, end) - np.maximum(left, start)).clip(0).sum()
    return covered > 0.5 * (end - start) and all(
        ((left - slack < x) & (x < right + slack)).any() for x in (start, end)
    )


def _strike(layer: TextLayer, indexes: range, rule: Rule, rendering: Rendering) -> None:
    """An underline is below the baseline, and the bar of a fraction or a root is further up."""
    y, start, end = rule
    xs = centres(layer.boxes(indexes))[:, 0]
    under = list(compress(indexes, (start < xs) & (xs < end)))
    if not (letters := [index for index in under if layer.text[index].isalnum()]):
        return
    sample = max(letters[0], letters[-1], key=layer.size)
    size = layer.size(sample)
    if 0.14 * size < layer.baseline(sample) - y < 0.5 * size:
        # The line may be covered, or so broad that it is the text's background.
        left, right = max(start, xs.min() - 1) + 1, min(end, xs.max() + 1) - 1
        around = np.array([left, y - size / 2, right, y + size / 2])
        if rendering.shows_line(np.array([left, y - 1, right, y + 1]), rendering.ground(around)):
            layer.leave_out(under)
