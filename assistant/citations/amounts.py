"""Whether two figures say the same, allowing for rounding and for other scales and units."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from assistant.citations import vocabulary
from assistant.citations.figures import CLOCK, CURRENCY, Figure, Reading, Unit, unit_named
from assistant.citations.vocabulary import (
    CURRENCIES,
    IMPLIED,
    MONTHS,
    SCALE_LETTERS,
    SCALES,
    SHARES,
)

LARGEST_ROUNDING = 0.2
LARGEST_ESTIMATE = 0.12
"""As shares of the true value: "2%" may stand for 2.4%, and "about 90" for 87."""
ROUNDED_SILENTLY = 10_000
"""From here up, people round to zeros without saying "about"."""
FREEZING_FAHRENHEIT = 32
MONTH = Unit("month of the year", 1)
ANY_SIGN = "minus"
"""A wording with which a figure agrees whether it is negative or not."""

_DOWN, _UP, _PROFIT = (
    re.compile(words, re.IGNORECASE)
    for words in (vocabulary.DOWN, vocabulary.UP, vocabulary.PROFIT)
)
_STATED_SCALE = re.compile(
    rf"(?:\bin |\(|(?<!\d)(?:{CURRENCY}) ?)(?:(thousand|million|billion)s?|['’]?000s?)\b"
    rf"|(?<!\d)(?:{CURRENCY}) ?(bn|mn|[km])\b"
    rf"|\b(thousand|million|billion)s of (?:u\.?s\.? )?(?:{CURRENCY})",
    re.IGNORECASE,
)
_STATED_UNIT = re.compile(r"[(\[]°?(\w{1,12})[)\]]")
_YEAR_RANGE = re.compile(r"\b(\d\d)\d\d ?[-–/] ?(\d\d)\b")
_AFTERNOON = re.compile(r"\b(\d\d?)(?:(?:[:.]\d\d)? ?p\.?m\b|:\d\d)")
_DATE = re.compile(r"\b\d{4}-(\d\d)-\d\d\b|\b(\d\d?)[./](\d\d?)[./]\d{4}\b")
# May stands for 5 only in a date, and 17:00 only in a time.
_ONLY_WITHIN: dict[Unit | None, re.Pattern[str]] = {
    MONTH: re.compile(r"\d[-/.]\d\d?[-/.]\d|\d/\d"),
    CLOCK: re.compile(r"(?i)\d[:.]\d\d|\d ?(?:[ap]\.?m\b|o.clock|h\b|uhr)|evening|afternoon"),
}
_FRACTION = re.compile(r"(?:\b(\d{1,9}) )?\b(\d{1,2})[/⁄]([1-9]\d?)\b")


def agrees(claimed: Figure, given: Figure, wording: str = "") -> bool:
    """`wording` surrounds the claimed figure, and may stand in for its sign."""
    if not (claimed.readings and given.readings):
        return bool(claimed.pieces) and given.pieces[: len(claimed.pieces)] == claimed.pieces
    if claimed.currency and given.currency and claimed.currency != given.currency:
        return False
    if claimed.currency and given.in_name and not given.text and given.value <= 20:
        return False  # "Fifth" does not vouch for $5.
    if (
        given.unit in _ONLY_WITHIN
        and not given.text
        and not _ONLY_WITHIN[given.unit].search(wording)
    ):
        return False
    if claimed.unit and given.unit and claimed.unit.quantity != given.unit.quantity:
        return False
    if claimed.unit and claimed.unit.quantity == "temperature" and given.unit:
        given = _in_degrees_of(claimed, given)
    return _same_size(claimed, given) and _same_sign(claimed, given, wording)


def direction(wording: str) -> int:
    """1 for a rise, -1 for a fall, and 0 for neither or both."""
    return bool(_UP.search(wording)) - bool(_DOWN.search(wording))


def _same_sign(claimed: Figure, given: Figure, wording: str) -> bool:
    if claimed.sign == "-":
        return given.sign != "+" and (given.sign != "" or not given.unit)
    if claimed.sign == "+" or given.sign not in ("-", "()"):
        return given.sign not in ("-", "()")
    if claimed.sign == "()" or _DOWN.search(wording):
        return True
    return given.sign == "()" and not (
        _PROFIT.search(wording) or (given.percent and _UP.search(wording))
    )


def _same_size(claimed: Figure, given: Figure) -> bool:
    for mine in claimed.readings:
        for theirs in given.readings:
            # A 1,577 may match another 1,577 however that is read, but must not vouch for a 2.
            may_round = theirs == given.readings[0] and not given.is_year and not given.in_name
            may_round &= not (claimed.is_year and theirs.step == 1)
            for factor in _factors(claimed, given):
                true = theirs.number * factor
                unlike = factor == 1 and given.percent != claimed.percent
                if math.isclose(mine.number, true, rel_tol=1e-13):
                    return not (unlike and (claimed.currency or given.currency))
                # A calculator gives 14.8579 for 14.9%, but no other figure is a rounded percentage.
                is_calculated = claimed.percent and theirs.step < 1e-3
                if may_round and (is_calculated or not unlike) and rounds_to(true, mine, claimed):
                    return True
    return False


def _factors(claimed: Figure, given: Figure) -> Iterator[float]:
    """What may turn the given number into the claim's own scale and unit."""
    mine = {claimed.scale} if claimed.scale_is_sure else {claimed.scale, 1}
    theirs = {given.scale} if given.scale_is_sure else {given.scale, 1}
    size = given.unit.size / claimed.unit.size if claimed.unit and given.unit else 1
    yield from (size * of / to for of in theirs for to in mine)
    if claimed.percent != given.percent and not (claimed.currency or given.currency):
        fraction = given if claimed.percent else claimed
        if fraction.readings[0].step < 1:
            yield 100 if claimed.percent else 0.01


def _in_degrees_of(claimed: Figure, given: Figure) -> Figure:
    if claimed.unit == given.unit:
        return given
    degrees = -given.value if given.sign == "-" else given.value
    if given.unit == unit_named("c"):
        degrees = degrees * 1.8 + FREEZING_FAHRENHEIT
    else:
        degrees = (degrees - FREEZING_FAHRENHEIT) / 1.8
    sign = "-" if degrees < 0 else ""
    return replace(given, readings=(Reading(abs(degrees)),), sign=sign, unit=claimed.unit)  # type: ignore[arg-type]


def rounds_to(true: float, written: Reading, figure: Figure) -> bool:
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


def stated_scale(text: str) -> float:
    """From a heading such as "in millions" or "€k"; 1 if there is none."""
    if not (match := _STATED_SCALE.search(text)):
        return 1
    word = (match[1] or match[2] or match[3] or "thousand").lower()
    return SCALES.get(word) or SCALE_LETTERS[word]


def stated_currency(text: str) -> str:
    named = {CURRENCIES[name.lower()] for name in re.findall(CURRENCY, text, re.IGNORECASE)}
    return named.pop() if len(named) == 1 else ""


def under_heading(figure: Figure, heading: str, scale: float = 1, currency: str = "") -> Figure:
    """A bare figure with the unit, currency and scale of its heading, or else of its text."""
    if not figure.is_amount or figure.percent or figure.unit:
        return figure
    if "%" in heading and not figure.currency and figure.scale == 1:
        return replace(figure, percent=True)
    if (word := _STATED_UNIT.search(heading)) and (unit := unit_named(word[1].lower())):
        return replace(figure, unit=unit)
    figure = replace(figure, currency=figure.currency or stated_currency(heading) or currency)
    scale = own if (own := stated_scale(heading)) != 1 else scale
    if figure.scale == 1 and scale != 1:
        return replace(figure, scale=scale, scale_is_sure=False)
    return figure


def implied_figures(text: str) -> Iterator[Figure]:
    """What a text gives without writing it, as March gives 3 and 17:30 gives 5."""
    text = text.lower()
    words = set(re.findall(r"[一-鿿]|[^\W\d_一-鿿]+", text))
    numbers = {number for word in words & IMPLIED.keys() for number in IMPLIED[word]}
    numbers.update(float(century + year) for century, year in _YEAR_RANGE.findall(text))
    numbers.update(float(year) for year in re.findall(r"(?<!\d)fy ?20(\d\d)(?!\d)", text))
    numbers.update(2000 + float(year) for year in re.findall(r"fy ?(\d\d)(?!\d)", text))
    for minutes in map(int, re.findall(r"\b(\d{2,3})[ -]?min", text)):
        numbers.update(divmod(minutes, 60) if minutes > 60 else ())
    for hour in map(float, _AFTERNOON.findall(text)):
        for number in (hour % 12, hour % 12 + 12, 0):
            yield Figure("", (Reading(number),), unit=CLOCK, in_name=True)
    yield from (Figure("", (Reading(number),), in_name=True) for number in numbers)
    months = {MONTHS[word] for word in words & MONTHS.keys()}
    months.update(int(month) for date in _DATE.findall(text) for month in date if month)
    yield from (Figure("", (Reading(month),), unit=MONTH, in_name=True) for month in months)
    for word in words & SHARES.keys():
        yield Figure("", (Reading(SHARES[word]),), percent=True)
    for whole, above, below in _FRACTION.findall(text):
        yield Figure("", (Reading(int(whole or 0) + int(above) / int(below), 0.01),))
