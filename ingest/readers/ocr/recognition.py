"""Read a line of text: quickly from a small copy, then its doubtful words again at full size."""

import math
import re
from itertools import groupby, pairwise
from operator import itemgetter
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ingest.readers.ocr.line_picture import LinePicture
from ingest.readers.ocr.networks import Pixels, letter_chances, letters, resized

FRAME = 8
"""The network names one letter, or none, for so many columns."""
QUICK_HEIGHT, FULL_HEIGHT = 28, 48
COLUMNS_PER_EDGE = 4.4
"""A line is given width by its strokes, so that narrow type is stretched and wide type squeezed."""
NARROWEST, WIDEST = 24, 56
"""In columns, for a stretch of line as long as its ink is high."""
SURE, SURE_FIGURE = 0.9, 0.99
SURE_SHARE = 0.7
"""A line with fewer sure words is read again whole."""

_FIGURE = re.compile(r"\d[.,]?\d")


class Word(NamedTuple):
    text: str
    start: float
    end: float
    """As shares of the line's length."""
    chances: list[float]
    """Of each letter."""
    least_chance: float
    """Of any letter, or of there being none between two."""


class Reading(NamedTuple):
    text: str
    confidence: float


def read_line(line: LinePicture) -> Reading:
    quick = _quick_words(line)
    needed_by_figure = SURE_FIGURE if line.is_sharp else math.inf
    are_sure = [
        word.least_chance >= (needed_by_figure if _FIGURE.search(word.text) else SURE)
        for word in quick
    ]
    if fmean(are_sure) < SURE_SHARE:
        return _joined(_full_words(line.pixels))
    words: list[Word] = []
    for is_sure, group in groupby(zip(quick, are_sure, strict=True), itemgetter(1)):
        run = [word for word, _ in group]
        if not is_sure:
            run = _full_words(line.between(run[0].start, run[-1].end))
        words += run
    return _joined(words)


def skim(line: LinePicture) -> Reading:
    return _joined(_quick_words(line))


def _joined(words: list[Word]) -> Reading:
    chances = [chance for word in words for chance in word.chances]
    return Reading(" ".join(word.text for word in words if word.text), fmean(chances or [0]))


def _quick_words(line: LinePicture) -> list[Word]:
    pixels = line.trimmed()
    length = pixels.shape[1] / len(pixels)
    width = COLUMNS_PER_EDGE * line.edges.max() + 2 * FRAME
    return _words(pixels, np.clip(width, NARROWEST * length, WIDEST * length), QUICK_HEIGHT)


def _full_words(line: Pixels) -> list[Word]:
    return _words(line, FULL_HEIGHT * line.shape[1] / len(line), FULL_HEIGHT)


def _words(line: Pixels, width: float, height: int) -> list[Word]:
    chances = letter_chances(resized(line, max(2, round(width / FRAME)) * FRAME, height))
    best = chances.argmax(axis=1)
    frames = np.arange(len(best))
    before, after = np.append(0, best[:-1]), np.append(best[1:], 0)
    # It is no doubt whether a letter reaches into the frame beside it.
    sureness = chances[frames, best]
    for beside in (before, after):
        sureness += chances[frames, beside] * ((best == 0) & (beside != 0))
    starts = np.flatnonzero((best != before) | (frames == 0))
    found = [letters()[number] for number in best[starts]]
    highest = np.maximum.reduceat(sureness, starts)
    lowest = np.where(best[starts] == 0, np.minimum.reduceat(sureness, starts), highest)
    middles = (starts + np.append(starts[1:], len(best))) / 2 / len(best)
    cuts = [0, *(n + 1 for n, letter in enumerate(found[:-1]) if letter == " "), len(found)]
    return [
        Word(
            "".join(found[first:last]).strip(),
            middles[first - 1] if first else 0,
            middles[last - 1] if last < len(found) else 1,
            [float(highest[n]) for n in range(first, last) if found[n]],
            lowest[max(0, first - 1) : last].min(),
        )
        for first, last in pairwise(cuts)
    ]
