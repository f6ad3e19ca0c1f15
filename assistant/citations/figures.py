"""The figures in a text, with every value that each could mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from assistant.citations import vocabulary
from assistant.citations.vocabulary import CARDINALS, SCALE_LETTERS, SCALES, UNITS
from ingest.text.terms import normalised

Hedge = Literal["", "about", "over", "under"]

_WORD_END = r"(?![a-zà-ÿа-я])"
_SCALE = "|".join(sorted(SCALES, key=len, reverse=True))
_CARDINAL = "|".join(sorted(CARDINALS, key=len, reverse=True))
_FIGURE = re.compile(
    rf"""
    (?: (?P<digits> \d{{1,3}} (?:[ '’]\d{{3}}){{1,6}} (?!\d) (?:[.,]\d{{1,40}})?
                  | (?:(?<![\w.])\.)? \d{{1,40}} (?:[.,]\d{{1,40}}){{0,8}} )
      | \b (?P<words> (?:{_CARDINAL})
                      (?: (?:(?<=hundred)\ and)? [- ] (?:{_CARDINAL}|hundred) ){{0,4}} ) \b )
    (?: \)? [ -]? (?P<scale>{_SCALE}) {_WORD_END} | (?P<letter>mm|[kmb]) {_WORD_END} )?
    (?P<percent> \)? \ ? (?:{vocabulary.PERCENT.replace(" ", "[ ]")}) )?
    """,
    re.VERBOSE,
)
_NEXT_WORD = re.compile(r"[ -]?([^\W\d_]+)")
_HEDGE = re.compile(
    rf"(?:(?P<about>{vocabulary.ABOUT})|(?P<over>{vocabulary.OVER})|(?P<under>{vocabulary.UNDER}))"
    r"[ *]*(?:us|usd|eur)? ?[$€£¥]? ?$"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:,\d{2})*,\d{3}|(?:,\d{3})+|(?:\.\d{3})+)")
_LOOK_BACK = 24
_SIGNS = str.maketrans({"٫": ".", "٬": ",", "*": None, "\\": None})


@dataclass(frozen=True, slots=True)
class Reading:
    number: float
    step: float = 1
    """The worth of the last digit written: 0.1 for 2.5."""


@dataclass(frozen=True, slots=True)
class Figure:
    text: str
    readings: tuple[Reading, ...]
    """The English one first. 1.250 has a second, being 1250 in much of the world."""
    pieces: tuple[float, ...] = ()
    """The separate numbers that it may be instead, as in 3.11.7 or the table cells 120 450."""
    scale: float = 1
    scale_is_sure: bool = True
    percent: bool = False
    hedge: Hedge = ""
    spelled: bool = False
    next_word: str = ""

    @property
    def value(self) -> float:
        return self.readings[0].number * self.scale if self.readings else 0

    @property
    def is_year(self) -> bool:
        return len(self.text) == 4 and self.text.isdigit() and 1000 <= int(self.text) < 2200

    @property
    def unit(self) -> tuple[str, float] | None:
        """What it measures, and the size of its unit."""
        for quantity, sizes in UNITS.items():
            if size := sizes.get(self.next_word) or sizes.get(self.next_word.removesuffix("s")):
                return quantity, size
        return None


def plain(text: str) -> str:
    # Spaced first, or 2½ would become 21⁄2 and 10² become 102.
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞²³¹⁰-⁹])", " ", text)
    return " ".join(normalised(spaced).translate(_SIGNS).lower().split())


def figures_in(text: str) -> Iterator[Figure]:
    text = plain(text)
    for match in _FIGURE.finditer(text):
        digits, letter = match["digits"], match["letter"]
        hedge = _HEDGE.search(text, max(0, match.start() - _LOOK_BACK), match.start())
        following = _NEXT_WORD.match(text, match.end())
        yield Figure(
            text=match[0],
            readings=_readings(digits) if digits else (Reading(_spelled(match["words"])),),
            pieces=_pieces(digits) if digits else _spelled_pieces(match["words"]),
            scale=SCALES.get(match["scale"]) or SCALE_LETTERS.get(letter, 1),
            scale_is_sure=not letter,
            percent=bool(match["percent"]),
            hedge=hedge.lastgroup if hedge else "",  # type: ignore[arg-type]
            spelled=not digits,
            next_word=letter or (following[1] if following else ""),
        )


def _readings(digits: str) -> tuple[Reading, ...]:
    digits = re.sub("[ '’]", "", "".join(str(int(c)) if c.isdecimal() else c for c in digits))
    if digits.isdigit():
        return (Reading(float(digits)),)
    readings = []
    if _GROUPED.fullmatch(digits):
        readings.append(Reading(float(re.sub("[.,]", "", digits))))
    point = max(digits.rfind("."), digits.rfind(","))
    whole, decimals = digits[:point], digits[point + 1 :]
    if not whole or whole.isdigit() or (_GROUPED.fullmatch(whole) and digits[point] not in whole):
        readings.append(
            Reading(float(f"{re.sub('[.,]', '', whole)}.{decimals}"), 10 ** -len(decimals))
        )
    return tuple(readings if "," in digits else reversed(readings))


def _pieces(digits: str) -> tuple[float, ...]:
    if " " in digits:
        return tuple(reading.number for part in digits.split() for reading in _readings(part)[:1])
    if _readings(digits) and ("," not in digits or "." in digits or _GROUPED.fullmatch(digits)):
        return ()
    parts = digits.split("," if "," in digits else ".")
    return tuple(reading.number for part in parts if part for reading in _readings(part)[:1])


def _spelled(words: str) -> float:
    total = 0
    for word in re.findall("[a-z]+", words):
        total = total * 100 if word == "hundred" else total + CARDINALS.get(word, 0)
    return total


def _spelled_pieces(words: str) -> tuple[float, ...]:
    """In "two three-day passes", there is no five."""
    values = [CARDINALS[word] for word in re.findall("[a-z]+", words) if word in CARDINALS]
    return tuple(values) if len(values) > 1 and values[0] < 20 and "hundred" not in words else ()
