"""Measure a page's words.

Only their ends are measured, and the ends of the numbers within them. The characters between are
looked at where those are not level, as when a footnote mark follows a figure.
"""

import re
from itertools import groupby
from operator import itemgetter

import numpy as np

from ingest.readers.pdf.text_layer import DIGIT, SPACE, TextLayer

_LEADER = re.compile(r"\.\.\.\.\.+|\. \. \. \.(?: \.)+|……+\.*")
_STEEPEST = 15
"""In degrees. Text at a greater angle to the page's is no part of its lines."""


class Measures:
    """`indexes` are the characters that were measured, in order, and `boxes` are theirs."""

    def __init__(self, layer: TextLayer) -> None:
        self._layer = layer
        self.turned: list[tuple[int, int]] = []
        """The start and end of each run of text that is at an angle."""
        self._drop_leaders()
        inked, digits = np.zeros((2, len(layer.text) + 2), bool)
        inked[1:-1], digits[1:-1] = layer.kinds != SPACE, layer.kinds == DIGIT
        self.starts_word = inked[1:] > inked[:-1]
        ends = (inked[1:-1] > inked[2:]) | (digits[1:-1] > digits[2:])
        for hyphen in layer.line_end_hyphens:
            ends[hyphen], self.starts_word[hyphen + 1] = True, inked[hyphen + 2]
        self.indexes = (self.starts_word[:-1] | ends).nonzero()[0]
        self.boxes = layer.boxes(self.indexes.tolist())
        uneven = self._uneven()
        if uneven and any(self._are_turned([first for first, _ in uneven])):
            self._set_turned_aside()
            uneven = self._uneven()
        if more := [index for first, last in uneven for index in range(first + 1, last)]:
            self.indexes, order = np.unique(np.append(self.indexes, more), return_index=True)
            self.boxes = np.concatenate([self.boxes, layer.boxes(more)])[order]

    def _drop_leaders(self) -> None:
        """The dots that lead from a label to its figure are a gap."""
        layer = self._layer
        dots = layer.codes == ord(".")
        if np.count_nonzero(dots[4:] & dots[2:-2] & dots[:-4]) or "…" in layer.rare:
            for leader in _LEADER.finditer(layer.text):
                layer.kinds[leader.start() : leader.end()] = SPACE
                layer.edits.update(dict.fromkeys(range(*leader.span()), " "))

    def _uneven(self) -> list[tuple[int, int]]:
        """Neighbours among the measured characters that are in one word, and not level."""
        tops, bottoms = self.boxes[:, 1], self.boxes[:, 3]
        shifts = abs(tops[1:] - tops[:-1]) + abs(bottoms[1:] - bottoms[:-1])
        is_shifted = shifts > 0.22 * (bottoms[1:] - tops[1:])
        steps = (is_shifted > self.starts_word[self.indexes[1:]]).nonzero()[0]
        return list(
            zip(self.indexes[steps].tolist(), self.indexes[steps + 1].tolist(), strict=True)
        )

    def _are_turned(self, indexes: list[int]) -> list[bool]:
        usual = 90 * self._layer.turns
        angles = self._layer.angles(indexes)
        return [abs((angle - usual + 180) % 360 - 180) > _STEEPEST for angle in angles]

    def _set_turned_aside(self) -> None:
        indexes = self.indexes.tolist()
        turned = self._are_turned(indexes)
        for is_turned, group in groupby(zip(turned, indexes, strict=True), itemgetter(0)):
            if is_turned:
                run = [index for _, index in group]
                self.turned.append((run[0], run[-1] + 1))
        kept = ~np.array(turned)
        self.indexes, self.boxes = self.indexes[kept], self.boxes[kept]
