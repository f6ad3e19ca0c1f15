"""Numbers as people write them: with a sign, a currency, groups and either decimal mark."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

Number = int | float

MAX_CHARACTERS = 48
MAX_DIGITS = 18

_BLANKS = frozenset(
    {"", "-", "--", "–", "—", ".", "..", "?", "n/a", "n.a.", "na", "#n/a", "nan", "null", "none"}
)
_CURRENCY = (
    r"(?:[A-Z]{1,3}(?=\$))?[$£¥¢₠-⃀฿元円]|(?:USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|INR|BRL|MXN|SEK|NOK"
    r"|DKK|PLN|CZK|HUF|RUB|TRY|ZAR|KRW|SGD|HKD|AED|ILS|kr|Rs|Fr|zł|Kč|Ft|руб)\.?"
)
_WRITTEN = re.compile(
    rf"(?P<before>[-+( ]*)(?P<prefix>{_CURRENCY})?(?P<between>[-+( ]*)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?)(?:[.,]-|\.)?(?P<exponent>[eE][-+]?[0-9]{1,3})?"
    rf"(?P<after>[) ]*)(?P<suffix>%|{_CURRENCY})?(?P<end>[-) ]*)"
)
# The second way of grouping is India's.
_DIGITS = {
    mark: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}(?:[{group}' ][0-9]{{3}})+"
        r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})"
        rf"(?:[{mark}]([0-9]+))?"
    )
    for mark, group in (".,", ",.")
}
_UNIT = re.compile(
    rf"[(\[].{{1,20}}[)\]]|%|°[CF]?|{_CURRENCY}|[kmcµ]?[glms][²³23]?|[kM]?(?:Wh?|Hz|Pa)"
    r"|t|h|min|lbs?|oz|ft|pcs|km/h|m/s"
)
_SMALL_FIGURES = re.compile("[⁰¹²³⁴-⁾]+|[₀-₎]+|[¼-¾⅐-⅞①-⒛]")
_FOOTNOTE_MARK = re.compile(r"(?<!\b10)(?<![⁰¹²³⁴-⁾,])[⁰¹²³⁴-⁹⁽⁾][⁰¹²³⁴-⁹⁽⁾,]*$")
_PLAINER = str.maketrans("−–’", "--'")


class ParsedNumber(NamedTuple):
    """What a text means with a decimal point and with a decimal comma; None if nothing."""

    point: Number | None
    comma: Number | None
    unit: str


def plain_forms(text: str) -> str:
    """Unicode's NFKC, with spaces where that would join figures: 10⁶ is "10 6" and not 106."""
    if unicodedata.is_normalized("NFKC", text):
        return text
    return unicodedata.normalize("NFKC", _SMALL_FIGURES.sub(r" \g<0> ", text))


def is_blank(text: str) -> bool:
    return (len(text) < 5 and text.lower() in _BLANKS) or text in ("$ -", "$-")


def is_year(text: str) -> bool:
    return len(text) == 4 and text.startswith(("19", "20")) and text.isdecimal()


def is_amount(text: str) -> bool:
    """Whether a cell holds a number that is no label, as a year is."""
    return not is_year(text) and read_number(text.strip()) is not None


def are_units(cells: list[str]) -> bool:
    """Whether a row only gives its columns' units, as in "kg", "€" and "(thousands)"."""
    filled = [cell for cell in cells if not is_blank(cell)]
    return bool(filled) and all(_UNIT.fullmatch(c) and not read_number(c) for c in filled)


def read_number(text: str) -> ParsedNumber | None:
    return _read(text) if len(text) <= MAX_CHARACTERS else None


@lru_cache(2**16)
def _read(text: str) -> ParsedNumber | None:
    if not text.isascii():
        text = _FOOTNOTE_MARK.sub("", text)
        if _SMALL_FIGURES.search(text):
            return None
        text = unicodedata.normalize("NFKC", text).translate(_PLAINER)
    # Spreadsheets mark a number to be kept as text with '1 or ="1".
    written = _WRITTEN.fullmatch(text.lstrip("'=").strip('"'))
    if not written:
        return None
    signs = "".join(written.group("before", "between", "after", "end")).replace(" ", "")
    if signs not in ("", "+", "-", "()"):
        return None
    sign = -1 if signs in ("-", "()") else 1
    point, comma = (_value(written, mark, sign) for mark in ".,")
    if point is None and comma is None:
        return None
    return ParsedNumber(point, comma, written["prefix"] or written["suffix"] or "")


def _value(written: re.Match[str], mark: str, sign: int) -> Number | None:
    digits = _DIGITS[mark].fullmatch(written["digits"])
    if not digits or mark in digits[1]:
        return None
    whole = re.sub(r"\D", "", digits[1])
    if digits[2] or written["exponent"]:
        value = float(f"{whole}.{digits[2] or 0}{written['exponent'] or ''}")
        return sign * value if math.isfinite(value) else None
    return sign * int(whole) if len(whole) <= MAX_DIGITS else None
