"""Find a quotation among the characters of a page.

Stored text is not the page's own: lines are joined, hyphens mended and cells put in order. So only
letters and digits are compared, in runs of words, each as near as can be to the runs before it.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate, takewhile
from operator import eq

import numpy as np

from ingest.pictures.lettering import Boxes, Lettering
from ingest.pictures.page_picture import Quotation

LEAST_SHARE = 0.7
"""Of the quotation's letters. With fewer, nothing is marked, since it may be the wrong place."""
TELLING_LETTERS = 16
"""A run this long is no chance likeness, wherever it stands."""
NEAR_LINES = 2.5
"""How far above or below the others a shorter run may stand."""
MOST_PLACES = 500
MOST_ATTEMPTS = 20
LETTER_SHARE = 0.01
"""About how much of a page one letter takes."""

_HYPHENS = {"-", "\u2010", "\xad", "\x02"}  # The last is PDFium's, for one at the end of a line.
_WORD = re.compile(r"[\u2e80-\ud7ff]|[^\s\u2e80-\ud7ff]+")


def locate(quotation: Quotation, lettering: Lettering) -> Boxes:
    """A box for each stretch of a line that holds its words, or none if they are not there."""
    page, letters, runs = _PageLetters(lettering), "", []
    for words in map(_words, quotation.words.split("|")):  # A row's cells may be drawn far apart.
        runs += [(len(letters) + offset, run) for offset, run in page.runs(words)]
        letters += "".join(words)
    if not runs:
        return np.zeros((0, 4))
    (offset, longest), *others = sorted(runs, key=lambda run: -len(run[1]))
    before = "".join(_words(quotation.before)) + letters[:offset]
    after = letters[offset + len(longest) :] + "".join(_words(quotation.after))

    def attempt(first: range) -> tuple[tuple[int, int, float], list[range]]:
        found, distance = page.around(first, [run for _, run in others])
        return (sum(map(len, found)), page.agreement(first, before, after), -distance), found

    likeliest = sorted(page.places(longest), key=lambda at: -page.agreement(at, before, after))
    (count, *_), found = max(map(attempt, likeliest[:MOST_ATTEMPTS]), key=lambda each: each[0])
    if count < LEAST_SHARE * len(letters):
        return np.zeros((0, 4))
    return np.array([box for place in found for box in page.stretches(place)])


def _plain(character: str) -> str:
    """Without accents, ligatures and raised forms. Anything but a letter or digit is a space."""
    parts = unicodedata.normalize("NFKD", character).casefold()
    return "".join(c if c.isalnum() else " " for c in parts if unicodedata.category(c)[0] != "M")


def _words(text: str) -> list[str]:
    return _WORD.findall("".join(map(_plain, text)))


class _PageLetters:
    """A page's letters and digits in one string. A place is a range of that string."""

    def __init__(self, lettering: Lettering) -> None:
        self._lettering = lettering
        plain = list(map(_plain, lettering.text))
        words = _WORD.findall("".join(plain))
        self._letters = "".join(words)
        self._characters = [n for n, each in enumerate(plain) for c in each if c != " "]
        self._boxes = lettering.boxes[self._characters]
        # PDFium may put no space between cells, so a gap also ends a word.
        gaps, sizes = _gaps_and_sizes(self._boxes[:-1], self._boxes[1:])
        apart = np.flatnonzero((gaps > sizes / 3).any(1)) + 1
        self._edges = {0, *accumulate(map(len, words)), *apart.tolist()}

    def places(self, run: str) -> list[range]:
        """Where it stands as whole words, so that 5 is not found in 1952; or else anywhere."""
        found, start = [], -1
        while (start := self._letters.find(run, start + 1)) >= 0:
            found.append(range(start, start + len(run)))
        whole = [each for each in found if {each.start, each.stop} <= self._edges]
        return (whole or (found if len(run) >= TELLING_LETTERS else []))[:MOST_PLACES]

    def runs(self, words: list[str]) -> Iterator[tuple[int, str]]:
        """The longest runs of these words that the page has, with their offsets in the letters."""
        letters, ends = "".join(words), set(accumulate(map(len, words)))
        start = 0
        while start < len(letters):
            end = start
            while end < len(letters) and letters[start : end + 1] in self._letters:
                end += 1
            while end > start and not self._is_run(letters[start:end], end in ends):
                end -= 1
            if end > start:
                yield start, letters[start:end]
            start = end if end > start else min(each for each in ends if each > start)

    def _is_run(self, run: str, ends_a_word: bool) -> bool:
        """It may end within a word only where the page breaks that word."""
        text = self._lettering.text
        following = (text[self._characters[at[-1]] + 1 :][:1] for at in self.places(run))
        return any(ends_a_word or character in _HYPHENS for character in following)

    def agreement(self, place: range, before: str, after: str) -> int:
        """How many letters on either side are those expected."""
        earlier, later = self._letters[: place.start], self._letters[place.stop :]
        sides = map(eq, reversed(earlier), reversed(before)), map(eq, later, after)
        return sum(sum(takewhile(bool, side)) for side in sides)

    def around(self, first: range, runs: list[str]) -> tuple[list[range], float]:
        """The first place, and for each other run the free place nearest to those so far.

        With them comes the sum of their distances, in lines.
        """
        found, total, is_taken = [first], 0.0, np.zeros(len(self._letters), bool)
        is_taken[first] = True
        steps = np.abs(np.diff(self._boxes[first, :2], axis=0)).clip(max=LETTER_SHARE).sum(0)
        across = int(steps[0] >= steps[1])  # The axis along which one line follows another.
        line = np.median(self._boxes[first, across + 2] - self._boxes[first, across]) or 1
        weights = np.full(2, 0.5)  # The far end of a row is nearer than the row below.
        weights[across] = 1 / line
        for run in runs:
            if free := [place for place in self.places(run) if not is_taken[place].any()]:
                ends = self._boxes[[(place[0], place[-1]) for place in free], None, :2]
                distances = (np.abs(ends - self._boxes[is_taken, :2]) @ weights).min((1, 2))
                if distances.min() <= NEAR_LINES or len(run) >= TELLING_LETTERS:
                    found.append(free[distances.argmin()])
                    is_taken[found[-1]] = True
                    total += distances.min()
        return found, total

    def stretches(self, place: range) -> list[Boxes]:
        """Its boxes, with the signs that cling to either end, joined along each line."""
        text, boxes = self._lettering.text, self._lettering.boxes
        first, last = self._characters[place[0]], self._characters[place[-1]]
        while first and _is_sign(text[first - 1]):
            first -= 1
        while _is_sign(text[last + 1 : last + 2]):
            last += 1
        joined: list[Boxes] = []
        previous = None
        for box in (boxes[n] for n in range(first, last + 1) if not text[n].isspace()):
            if previous is not None and _follows(previous, box):
                joined[-1] = np.r_[np.minimum(joined[-1], box)[:2], np.maximum(joined[-1], box)[2:]]
            else:
                joined.append(box)
            previous = box
        return joined


def _is_sign(character: str) -> bool:
    return bool(character) and unicodedata.category(character)[0] in "PS"


def _gaps_and_sizes(first: Boxes, second: Boxes) -> tuple[Boxes, Boxes]:
    """Across and down the page. An overlap is a gap below zero."""
    pair = np.stack([first, second])
    starts, ends = pair[..., :2], pair[..., 2:]
    return starts.max(0) - ends.min(0), (ends - starts).max(0)


def _follows(previous: Boxes, box: Boxes) -> bool:
    """Whether two characters are neighbours on a line, which may run across or down the page."""
    gaps, sizes = _gaps_and_sizes(previous, box)
    return any(gaps[n] < -sizes[n] / 2 and gaps[1 - n] < 1.5 * sizes[n] for n in (0, 1))
