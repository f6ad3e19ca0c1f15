"""Whether a figure in a claim is one that the sources give, allowing for rounding and units."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations, product

from assistant.citations.figures import Figure, Reading, figures_in, plain
from assistant.citations.vocabulary import IMPLIED, SCALES, SHARES
from ingest.text.language import language_of

LARGEST_ROUNDING = 0.2
LARGEST_ESTIMATE = 0.12
"""As shares of the true value: "2%" may stand for 2.4%, and "about 90" for 87."""
ROUNDED_SILENTLY = 10_000
"""From here up, people round to zeros without saying "about"."""
COUNTED_BY_EYE = 12
MOST_OPERANDS = 4

_TABLE_SCALE = re.compile(r"\b(thousands|millions|billions)\b")
_YEAR_RANGE = re.compile(r"\b(\d\d)\d\d ?[-–/] ?(\d\d)\b")
_AFTERNOON = re.compile(r"\b(\d\d?)(?:(?:[:.]\d\d)? ?p\.?m\b|:\d\d)")
_FRACTION = re.compile(r"(?:\b(\d{1,9}) )?\b(\d{1,2})[/⁄]([1-9]\d?)\b")


class Amounts:
    """All the figures of some texts."""

    def __init__(self, texts: Iterable[str]) -> None:
        text = plain(" ; ".join(texts))
        self._in_english = language_of(text) == "english"
        self._figures = [*figures_in(text), *_shares(text)]
        self._exact = {piece for figure in self._figures for piece in figure.pieces}
        self._exact.update(_implied(text))
        # A table gives its scale once, in a heading that may not be in the passage at all.
        stated = {SCALES[word] for word in _TABLE_SCALE.findall(text)}
        self._table_scales = stated or {1e3, 1e6, 1e9}

    def include(self, claimed: Figure) -> bool:
        if claimed.scale == 1 and any(r.number in self._exact for r in claimed.readings):
            return True
        if any(self._agree(claimed, given) for given in self._figures):
            return True
        pieces = (Figure("", (Reading(piece),)) for piece in claimed.pieces)
        return bool(claimed.pieces) and all(map(self.include, pieces))

    def contradict(self, claimed: Figure) -> bool:
        """A small number in words may be the writer's own count, as in "for two reasons". It is
        wrong only if the sources give another number of the same things."""
        if self.include(claimed):
            return False
        if not _is_small_count(claimed):
            return True
        if claimed.text == "one" or len(claimed.next_word) < 3:
            return False
        return any(given.next_word == claimed.next_word for given in self._figures)

    def _agree(self, claimed: Figure, given: Figure) -> bool:
        for mine, theirs in product(claimed.readings, given.readings):
            # The 1,577 of an English text may match another 1,577, but must not vouch for a 2.
            unlikely = self._in_english and theirs != given.readings[0]
            for factor in self._factors(claimed, given, mine):
                true = theirs.number * factor
                if math.isclose(mine.number, true, rel_tol=1e-13):
                    return True
                unlike = factor == 1 and given.percent and not claimed.percent
                is_date = given.is_year or (claimed.is_year and theirs.step == 1)
                exact = unlikely or unlike or is_date
                if not exact and _rounds(true, mine, claimed):
                    return True
        return False

    def _factors(self, claimed: Figure, given: Figure, mine: Reading) -> Iterator[float]:
        """What turns the given number into the claim's own scale and unit."""
        if (to := claimed.unit) and (of := given.unit) and to[0] == of[0]:
            yield of[1] / to[1]
            if claimed.scale_is_sure and given.scale_is_sure and to != of:
                return  # 20 kg does not vouch for 20 lb.
        yield given.scale / claimed.scale
        if claimed.scale == 1 or not claimed.scale_is_sure or not given.scale_is_sure:
            yield 1  # The 5 of "5 to 6 million".
        if given.is_year:
            return
        if claimed.percent != given.percent and claimed.scale == given.scale:
            yield 100 if claimed.percent else 0.01
        if given.scale == 1 and not given.percent and mine.number * claimed.scale >= 1e3:
            for scale in self._table_scales:
                # One digit, as in "2 billion", would match some cell of any table.
                if scale == claimed.scale or (
                    mine.number / mine.step >= 10 and not claimed.is_year
                ):
                    yield scale / claimed.scale


def follows_from(result: Figure, operands: Sequence[Figure]) -> bool:
    """Whether it is the sum, difference, product, ratio or change of two figures."""
    if not result.readings:
        return False
    dates = [figure.value for figure in operands if figure.is_year]
    amounts = [figure.value for figure in operands if not figure.is_year]
    results = [abs(a - b) for a, b in permutations(dates, 2)] if result.unit else []
    for a, b in permutations(filter(None, amounts[:MOST_OPERANDS]), 2):
        results += [a + b, abs(a - b), a * b]
        results += [a / b * 100, abs(a - b) / b * 100] if result.percent else [a / b]
    results += [sum(amounts)] if len(amounts) > 2 else []
    written = result.readings[0]
    # A small whole number is some rounded ratio of almost any two others.
    if written.number / written.step < 100 and not (result.percent or result.hedge):
        return any(math.isclose(true, result.value) for true in results)
    return any(_rounds(true / result.scale, written, result) for true in results)


def _is_small_count(figure: Figure) -> bool:
    small = figure.readings[0].number <= COUNTED_BY_EYE if figure.spelled else False
    return small and figure.scale == 1 and not figure.percent


def _rounds(true: float, written: Reading, figure: Figure) -> bool:
    error = true - written.number
    if abs(error) <= min(written.step / 2 * (1 + 1e-9), true * LARGEST_ROUNDING):
        return True
    digits = str(round(written.number / written.step))
    significant = digits.rstrip("0")
    step = written.step * 10 ** (len(digits) - len(significant))
    if not figure.hedge:
        return (
            written.number >= ROUNDED_SILENTLY and len(significant) > 1 and abs(error) <= step / 2
        )
    if significant.endswith("5") and len(significant) > 1:
        step *= 5
    if figure.hedge == "about":
        return abs(error) <= min(step / 2, true * LARGEST_ESTIMATE)
    return 0 <= error * (1 if figure.hedge == "over" else -1) < min(step, true * LARGEST_ROUNDING)


def _implied(text: str) -> Iterator[float]:
    for word in set(re.findall(r"[一-鿿]|[^\W\d_一-鿿]+", text)) & IMPLIED.keys():
        yield from IMPLIED[word]
    yield from (float(century + year) for century, year in _YEAR_RANGE.findall(text))
    yield from (float(year) for year in re.findall(r"(?<!\d)fy ?20(\d\d)(?!\d)", text))
    yield from (2000 + float(year) for year in re.findall(r"fy ?(\d\d)(?!\d)", text))
    for minutes in map(int, re.findall(r"\b(\d{2,3})[ -]?min", text)):
        yield from divmod(minutes, 60) if minutes > 60 else ()
    for hour in map(float, _AFTERNOON.findall(text)):
        yield from (hour % 12, hour % 12 + 12, 0)


def _shares(text: str) -> Iterator[Figure]:
    for word in set(re.findall("[a-z]+", text)) & SHARES.keys():
        yield Figure(word, (Reading(SHARES[word]),), percent=True)
    for match in _FRACTION.finditer(text):
        yield Figure(match[0], (Reading(int(match[1] or 0) + int(match[2]) / int(match[3])),))
