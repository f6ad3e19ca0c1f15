"""Group a page's words into spans, which end where a line does or at a wide gap."""

from bisect import bisect_left, bisect_right
from typing import Any

import numpy as np

from ingest.readers.page_layout.geometry import RIGHT_TO_LEFT, Span
from ingest.readers.pdf.bulk import Floats
from ingest.readers.pdf.measures import Measures
from ingest.readers.pdf.raised_text import mark_raised_text
from ingest.readers.pdf.text_layer import DIGIT, SPACE, TextLayer

CELL_GAP = 0.62
"""A gap of this share of the type's height ends a span. A space is about a quarter."""
FIGURE_GAP = 0.42
"""Columns of figures may stand closer than that."""
LEAST_HEIGHT = 0.5
"""Some fonts state none, and lengths are divided by it."""


class Spans:
    """Works in two steps, since what is struck or hidden is found from the spans' boxes."""

    def __init__(self, layer: TextLayer) -> None:
        self._layer = layer
        self._measures = measures = Measures(layer)
        self._edited: list[int] = []
        self.boxes = measures.boxes
        self.starts: list[int] = []
        self.ends: list[int] = []
        if not len(indexes := measures.indexes):
            return
        left, top, right, bottom = measures.boxes.T
        height = bottom - top
        bounds = self._breaks(height).nonzero()[0]
        firsts, lasts = bounds[:-1], bounds[1:] - 1
        # Neither a raised mark nor a tall bullet may move a span off its line.
        inner = (firsts + lasts + 1) // 2
        opens_word = layer.kinds.take(indexes[firsts] + 1, mode="clip") != SPACE
        main = np.where(opens_word & (height[firsts] > 1.15 * height[inner]), firsts, inner)
        self.boxes = measures.boxes[main]
        self.boxes[:, 0] = np.minimum.reduceat(left, firsts)
        self.boxes[:, 2] = np.maximum.reduceat(right, firsts)
        self.starts, self.ends = indexes[firsts].tolist(), (indexes[lasts] + 1).tolist()

    def _breaks(self, height: Floats) -> Any:
        """Whether a span ends before each measured character, and after the last."""
        layer, measures, indexes = self._layer, self._measures, self._measures.indexes
        left, top, right, _ = measures.boxes.T
        middle = top + height / 2
        size = np.maximum(height[1:], height[:-1]) + 0.01
        drop = abs(middle[1:] - middle[:-1]) / size
        new_word = measures.starts_word[indexes[1:]]
        is_two_way = RIGHT_TO_LEFT.search(layer.rare)
        gap = (self._gaps_either_way(new_word) if is_two_way else left[1:] - right[:-1]) / size
        is_digit = layer.kinds[indexes] == DIGIT
        apart = (gap > CELL_GAP) | (gap < -1) | ((gap > FIGURE_GAP) & is_digit[1:] & is_digit[:-1])
        breaks = np.ones(len(indexes) + 1, bool)
        breaks[1:-1] = (new_word & apart) | (drop > 0.6)
        for start, _ in measures.turned:
            breaks[indexes.searchsorted(start)] = True
        for step in ((drop > 0.09) > breaks[1:-1]).nonzero()[0].tolist():
            is_close = not new_word[step] or gap[step] < 0.12
            mark_raised_text(layer, int(indexes[step]), int(indexes[step + 1]), is_close)
        return breaks

    def _gaps_either_way(self, new_word: Any) -> Floats:
        """Where writing runs both ways, the next word can be on either side."""
        firsts = np.append(0, new_word.nonzero()[0] + 1)
        lefts = np.minimum.reduceat(self._measures.boxes[:, 0], firsts)
        rights = np.maximum.reduceat(self._measures.boxes[:, 2], firsts)
        gaps = np.zeros(len(new_word))
        gaps[new_word] = np.maximum(lefts[1:] - rights[:-1], lefts[:-1] - rights[1:]).clip(0)
        return gaps

    def finished(self) -> list[Span]:
        """With the layer's edits made. After this, the page may be closed."""
        self._edited = sorted(self._layer.edits)
        starts, ends, whole = self.starts, self.ends, self._layer.text
        texts = [whole[start:end] for start, end in zip(starts, ends, strict=True)]
        texts = [t if t.isprintable() and "  " not in t else " ".join(t.split()) for t in texts]
        for number in {bisect_right(starts, index) - 1 for index in self._edited} - {-1}:
            texts[number] = self._written(starts[number], ends[number])
        left, top, right, bottom = self.boxes.T
        middles, heights = ((top + bottom) / 2).tolist(), (bottom - top).clip(LEAST_HEIGHT).tolist()
        spans = list(map(Span, texts, left.tolist(), right.tolist(), middles, heights, starts))
        self._mark_bold(spans)
        return [span for span in spans if span.text] if self._edited else spans

    def _mark_bold(self, spans: list[Span]) -> None:
        """Figures and the middles of sentences are passed over: neither is a heading."""
        asked = [
            number
            for number, span in enumerate(spans)
            if (len(text := span.text) > 11 or (len(text) > 2 and text[-1] > "9"))
            and (len(text) < 90 or not text[0].islower())
        ]
        firsts = self._layer.fonts([self.starts[number] for number in asked])
        if bold := [number for number, font in zip(asked, firsts, strict=True) if font.is_bold]:
            lasts = self._layer.fonts([self.ends[number] - 2 for number in bold])
            for number, font in zip(bold, lasts, strict=True):
                spans[number].bold = font.is_bold

    def turned_lines(self) -> list[str]:
        """Stamps, watermarks and labels that run another way than the page's text."""
        return [line for run in self._measures.turned if (line := self._written(*run))]

    def words(self, span: Span) -> list[Span]:
        number = bisect_left(self.starts, span.order)
        if " " not in span.text or self.starts[number : number + 1] != [span.order]:
            return [span]
        measures, end = self._measures, self.ends[number]
        first, last = measures.indexes.searchsorted([span.order, end])
        indexes, boxes = measures.indexes[first:last], measures.boxes[first:last]
        firsts = [0, *(measures.starts_word[indexes[1:]].nonzero()[0] + 1).tolist()]
        starts = indexes[firsts].tolist()
        texts = list(map(self._written, starts, [*starts[1:], end]))
        if " ".join(filter(None, texts)) != span.text:  # It has been joined to another since.
            return [span]
        lefts = np.minimum.reduceat(boxes[:, 0], firsts).tolist()
        rights = np.maximum.reduceat(boxes[:, 2], firsts).tolist()
        return [
            Span(text, left, right, span.middle, span.height, start, span.bold)
            for text, left, right, start in zip(texts, lefts, rights, starts, strict=True)
            if text
        ]

    def _written(self, start: int, end: int) -> str:
        text, edits, edited = self._layer.text, self._layer.edits, self._edited
        pieces = []
        for index in edited[bisect_left(edited, start) : bisect_left(edited, end)]:
            pieces += [text[start:index], edits[index]]
            start = index + 1
        return " ".join(("".join(pieces) + text[start:end]).split())
