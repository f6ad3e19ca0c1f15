"""Read a line of text: quickly from a small copy, then its doubtful words again at full size."""

import math
import re
from itertools import groupby, pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ingest.readers.ocr.line_picture import LinePicture
from ingest.readers.ocr.networks import Pixels, letter_chances, letters, resized

FRAME = 8
"""The network names one letter, or none, for so many columns."""
MOST_FRAMES = 1024
"""Enough for 600 letters. Memory grows with its square."""
QUICK_HEIGHT, FULL_HEIGHT = 28, 48
SMALL_PRINT = 22
"""A line of fewer pixels than this has too little detail for a quick reading."""
COLUMNS_PER_EDGE, COLUMNS_PER_BLURRED_EDGE = 4.4, 5.2
"""A line is given width by its strokes, so that narrow type is stretched and wide type squeezed."""
NARROWEST, WIDEST = 24, 56
"""In columns, for a stretch of line as long as its ink is high."""
SURE, SURE_FIGURE = 0.9, 0.99
"""A word with a lower chance is read again, and so is every figure that is not sharp."""
SURE_SHARE = 0.7
"""A line with fewer sure words is read again whole."""

_DIGIT = re.compile(r"\d")


class Word(NamedTuple):
    text: str
    start: float
    end: float
    """As shares of the line's length."""
    chances: list[float]
    """Of each letter."""
    least_chance: float
    """Of any of its letters, or of there being no other between them."""


class Reading(NamedTuple):
    text: str
    confidence: float


def read_line(line: LinePicture) -> Reading:
    words = _mended(line, _quick_words(line)) if len(line.pixels) >= SMALL_PRINT else None
    return _joined(words or _full_words(line.pixels))


def skim(line: LinePicture) -> Reading:
    """The quick reading alone."""
    return _joined(_quick_words(line))


def _mended(line: LinePicture, quick: list[Word]) -> list[Word] | None:
    """With each run of doubtful words read again. None if the whole line has to be."""
    for_figures = SURE_FIGURE if line.is_sharp else math.inf

    def is_sure(word: Word) -> bool:
        return word.least_chance >= (for_figures if _DIGIT.search(word.text) else SURE)

    if fmean(map(is_sure, quick)) < SURE_SHARE:
        return None
    words = []
    for are_sure, group in groupby(quick, is_sure):
        run = list(group)
        again = run if are_sure else _full_words(line.between(run[0].start, run[-1].end))
        old, new = _joined(run).text, _joined(again).text
        if len(new) < len(old) or (new[:1], new[-1:]) != (old[:1], old[-1:]):
            return None  # The cut may have gone through a word.
        words += again
    return words


def _joined(words: list[Word]) -> Reading:
    chances = [chance for word in words for chance in word.chances]
    return Reading(" ".join(word.text for word in words if word.text), fmean(chances or [0]))


def _quick_words(line: LinePicture) -> list[Word]:
    pixels = line.trimmed()
    length = pixels.shape[1] / len(pixels)
    per_edge = COLUMNS_PER_EDGE if line.is_sharp else COLUMNS_PER_BLURRED_EDGE
    width = per_edge * line.edges.max() + 2 * FRAME
    return _words(pixels, np.clip(width, NARROWEST * length, WIDEST * length), QUICK_HEIGHT)


def _full_words(line: Pixels) -> list[Word]:
    return _words(line, FULL_HEIGHT * line.shape[1] / len(line), FULL_HEIGHT)


def _words(line: Pixels, width: float, height: int) -> list[Word]:
    columns = FRAME * min(max(2, round(width / FRAME)), MOST_FRAMES)
    chances = letter_chances(resized(line, columns, height))
    best = chances.argmax(axis=1)
    frames = np.arange(len(best))
    before, after = np.append(0, best[:-1]), np.append(best[1:], 0)
    # It is no doubt whether a letter reaches into the frame beside it.
    sureness = chances[frames, best]
    for beside in (before, after):
        sureness += chances[frames, beside] * ((best == 0) & (beside != 0))
    # A letter that is named in neighbouring frames is one letter.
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
