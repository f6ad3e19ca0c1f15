"""Find the figures in running text, each with its sign, currency, scale and unit."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from assistant.citations import vocabulary
from assistant.citations.vocabulary import CARDINALS, CURRENCIES, SCALE_LETTERS, SCALES, UNITS
from ingest.text.numbers import plain_forms, read_number

Hedge = Literal["", "about", "over", "under"]
Sign = Literal["", "+", "-", "()"]

REMEMBERED_PIECES = 512

_WORD_END = r"(?![a-zà-ÿа-я])"
_SCALE = "|".join(sorted(SCALES, key=len, reverse=True))
_CARDINAL = "|".join(sorted(CARDINALS, key=len, reverse=True))
CURRENCY = "|".join(rf"\b{name}\b" if name.isalpha() else re.escape(name) for name in CURRENCIES)
_FIGURE = re.compile(
    rf"""
    (?P<sign> (?<![\w%)°/-]) (?:[-–+]|minus\ ) | \( )?
    (?: (?P<currency> {CURRENCY} ) \ ? (?P<inner_sign> [-(] )? )?
    (?: (?P<digits> (?<![a-z]) \d{{1,3}} (?:[ '’]\d{{3}}){{1,6}} (?![\d,]\d|\d) (?:[.,]\d{{1,20}})?
                  | (?:(?<![\w.])\.)? \d{{1,18}} (?:[.,]\d{{1,18}}){{0,8}} )
        (?: (?:\ ?[×x]\ ?10)? \^ (?P<power>-?\d\d?) )?
      | \b (?P<words> (?:{_CARDINAL})
                      (?: (?:(?<=hundred)\ and)? [- ] (?:{_CARDINAL}|hundred) ){{0,4}} ) \b )
    (?P<closed>\))?
    (?: [ -]? (?P<scale>{_SCALE}) {_WORD_END} | (?P<letter>mm|[kmb]) {_WORD_END}
      | \ (?P<cents>cents?|pence) \b )?
    (?P<percent> \ ? (?:{vocabulary.PERCENT.replace(" ", "[ ]")}) )?
    (?(currency) | (?: \ ? (?P<currency_after> {CURRENCY} ) (?!\ ?[\d(]) )? )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NEXT_WORD = re.compile(r"[ -]?(?:[°º] ?|degrees? )?([^\W\d_]+)")
_HEDGE = re.compile(
    rf"(?:(?P<about>{vocabulary.ABOUT})|(?P<over>{vocabulary.OVER})|(?P<under>{vocabulary.UNDER}))"
    r" ?(?:us)?$",
    re.IGNORECASE,
)
_RANGE = re.compile(r" ?[-–] ?| (?:to|and|or) ")
_RAISED = re.compile(r"(\b10|(?<![^\W\d])[ck]?m|\bft)?([⁻⁽]?[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹⁾]*)")
_LOOK_BACK = 24
_SIGNS = str.maketrans({"٫": ".", "٬": ",", "−": "-", "*": None, "\\": None, "`": None})


class Reading(NamedTuple):
    number: float
    step: float = 1
    """The worth of the last digit written: 0.1 for 2.5."""


class Unit(NamedTuple):
    quantity: str
    size: float


CLOCK = Unit("time of day", 1)


@dataclass(frozen=True, slots=True)
class Figure:
    text: str
    readings: tuple[Reading, ...]
    """Without sign or scale. The English one is first: 1.250 is also 1250 in much of the world."""
    pieces: tuple[float, ...] = ()
    """The separate numbers that it may be instead, as in 3.11.7 or the table cells 120 450."""
    start: int = 0
    sign: Sign = ""
    """Accountants' parentheses mark a loss, but also what is paid out."""
    currency: str = ""
    scale: float = 1
    scale_is_sure: bool = True
    percent: bool = False
    unit: Unit | None = None
    hedge: Hedge = ""
    hedge_words: str = ""
    spelled: bool = False
    in_name: bool = False
    """It follows a letter, as in Q2 or FY2023."""
    next_word: str = ""

    @property
    def value(self) -> float:
        return self.readings[0].number * self.scale if self.readings else 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_year(self) -> bool:
        digits = self.text.strip("()")
        return len(digits) == 4 and digits.isdecimal() and 1000 <= int(digits) < 2200

    @property
    def is_amount(self) -> bool:
        return bool(self.readings) and not self.is_year and not self.in_name


def plain(text: str) -> str:
    """One line without markup, in which 10⁶ is 10^6 and a footnote's raised mark is gone."""
    if not text.isascii():
        text = plain_forms(_RAISED.sub(_lowered, text))
    return " ".join(text.translate(_SIGNS).split())


def _lowered(raised: re.Match[str]) -> str:
    base, digits = raised[1] or "", plain_forms(raised[2]).strip()
    if base == "10" and "(" not in digits:
        return f"10^{digits}"
    return {"2": "sq", "3": "cu"}.get(digits, "") + base if base.isalpha() else base


def unit_named(word: str) -> Unit | None:
    for quantity, sizes in UNITS.items():
        if size := sizes.get(word) or sizes.get(word.removesuffix("s")):
            return Unit(quantity, size)
    return None


@lru_cache(REMEMBERED_PIECES)
def figures_in(text: str) -> tuple[Figure, ...]:
    """The figures of a text that is `plain` already."""
    figures: list[Figure] = []
    for match in _FIGURE.finditer(text):
        figure = _figure(match)
        if figures and _RANGE.fullmatch(text, figures[-1].end, figure.start):
            figures[-1] = _opening_range(figures[-1], figure)
        figures.append(figure)
    return tuple(figures)


def _opening_range(first: Figure, last: Figure) -> Figure:
    """The 5 of "5 to 6 million" or "5-6%" shares what follows the 6."""
    if first.scale != 1 or first.percent or not (first.is_amount and last.is_amount):
        return first
    percent = last.percent and not first.currency
    return replace(first, scale=last.scale, scale_is_sure=False, percent=percent, unit=last.unit)


def _figure(match: re.Match[str]) -> Figure:
    text, digits, words = match.string, match["digits"], (match["words"] or "").lower()
    start, end = match.span()
    sign = (match["inner_sign"] or match["sign"] or "").lower()
    if sign == "(" and not (match["closed"] or (match["percent"] and text[end : end + 1] == ")")):
        start, sign = start + (text[start] == "("), ""
    if match["closed"] and sign != "(":
        end = match.start("closed")
    letter = (match["letter"] or "").lower()
    currency = CURRENCIES.get((match["currency"] or match["currency_after"] or "").lower(), "")
    hedge = _HEDGE.search(text, max(0, start - _LOOK_BACK), start)
    following = _NEXT_WORD.match(text, end)
    next_word = letter or (following[1].lower() if following else "")
    readings = _readings(digits) if digits else (Reading(_spelled(words)),)
    scale = SCALES.get((match["scale"] or "").lower()) or SCALE_LETTERS.get(letter, 1)
    if match["power"]:
        scale *= 10 ** int(match["power"])
        readings = (Reading(1),) if text[match.end("digits")] == "^" else readings
        readings = readings if digits == "10" or "10^" in match[0][len(digits) :] else ()
    unit = None if currency or match["percent"] else unit_named(next_word)
    if re.fullmatch(r"\d:", text[max(start - 2, 0) : start]):  # 17:30 does not vouch for 30 days.
        unit, next_word = CLOCK, ""
    return Figure(
        text=text[start:end],
        readings=readings,
        pieces=_pieces(digits, readings) if digits else _spelled_pieces(words),
        start=start,
        sign="()" if sign == "(" else "+" if sign == "+" else "-" if sign else "",
        currency=currency,
        scale=0.01 if match["cents"] else scale,
        scale_is_sure=not letter or bool(currency),
        percent=bool(match["percent"]),
        unit=unit,
        hedge=hedge.lastgroup if hedge else "",  # type: ignore[arg-type]
        hedge_words=hedge[0] if hedge else "",
        spelled=not digits,
        in_name=text[start - 1 : start].isascii()
        and text[start - 1 : start].isalpha()
        and text[start].isdecimal(),
        next_word=next_word,
    )


def _readings(digits: str) -> tuple[Reading, ...]:
    digits = "".join(str(int(c)) if c.isdecimal() else c for c in digits)
    parsed = read_number(digits) or (None, None)
    decimals = (len(digits.partition(mark)[2]) for mark in ".,")
    found = zip(parsed, decimals, strict=False)
    return tuple(dict.fromkeys(Reading(float(n), 10**-d) for n, d in found if n is not None))


def _pieces(digits: str, readings: tuple[Reading, ...]) -> tuple[float, ...]:
    is_list = re.fullmatch(r"\d+,\d\d?", digits)
    separator = " " if " " in digits else "," if "," in digits else "."
    if readings and separator != " " and not is_list:
        return ()
    return tuple(r.number for part in digits.split(separator) if part for r in _readings(part)[:1])


def _spelled(words: str) -> float:
    total = 0
    for word in re.findall("[a-z]+", words):
        total = total * 100 if word == "hundred" else total + CARDINALS.get(word, 0)
    return total


def _spelled_pieces(words: str) -> tuple[float, ...]:
    """In "two three-day passes", there is no five."""
    values = [CARDINALS[word] for word in re.findall("[a-z]+", words) if word in CARDINALS]
    return tuple(values) if len(values) > 1 and values[0] < 20 and "hundred" not in words else ()
