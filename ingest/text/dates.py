"""Dates as people write them, turned into ISO 8601, which sorts and which SQLite knows."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

MAX_CHARACTERS = 60
LAST_YEAR_OF_TWO_DIGITS = 2068

# English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_TIME = re.compile(
    r"(?:,? (?:at )?|t)(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)? ?([ap])?(?:\.?m\.?)?"
    r" ?(?:z|utc|gmt)?(?:([-+]\d\d):?(\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |[^\W\d]+\.?, )")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)[.日일]?")
_DOTTED = re.compile(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})|(\d\d)\.(\d\d)\.(\d\d)")
_EITHER_ORDER = re.compile(r"(\d\d?)[-/](\d\d?)[-/](\d{4}|\d\d)")
_DAY, _NAME = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?", r"(?P<name>[^\W\d]+)\.?"
_NAMED = [
    re.compile(rf"{start},?[-/ ]?(?:de )?(?P<year>\d{{4}}|(?<!\d)\d\d)")
    for start in (rf"{_DAY}[-/ ]?(?:de |of )?{_NAME}", rf"{_NAME}[-/ ]{_DAY}")
]


class ParsedDate(NamedTuple):
    """What a text means with the month first and with the day first; None if nothing."""

    month_first: str | None
    day_first: str | None


def read_date(text: str) -> ParsedDate | None:
    return _read(text) if 6 <= len(text) <= MAX_CHARACTERS else None


def read_time(text: str) -> str | None:
    """What follows a day, such as "T14:30Z", as `read_date` writes it after the day."""
    clock = _TIME.match(text.lower())
    return _time(clock) if clock else None


@lru_cache(2**16)
def _read(text: str) -> ParsedDate | None:
    text = _WEEKDAY.sub("", " ".join(text.lower().split()))
    clock = _TIME.search(text)
    time = _time(clock) if clock else ""
    days = _days(text[: clock.start()] if clock else text)
    if time is None or not any(days):
        return None
    return ParsedDate(*(day and day + time for day in days))


def _days(text: str) -> tuple[str | None, str | None]:
    day = None
    if match := _YEAR_FIRST.fullmatch(text):
        day = _iso(*match.groups())
    elif match := _EITHER_ORDER.fullmatch(text):
        first, second, year = match.groups()
        return _iso(year, first, second), _iso(year, second, first)
    elif match := _DOTTED.fullmatch(text):
        # Those who write dates with dots put the day first, unless they cannot have.
        first, second, year = filter(None, match.groups())
        if not (day := _iso(year, second, first)):
            return _iso(year, first, second), None
    elif match := _NAMED[0].fullmatch(text) or _NAMED[1].fullmatch(text):
        day = _iso(match["year"], str(_MONTHS.get(match["name"], 0)), match["day"])
    return day, day


def _iso(year: str, month: str, day: str) -> str | None:
    full_year = int(year)
    if len(year) == 2:
        full_year += 2000 if 2000 + full_year <= LAST_YEAR_OF_TWO_DIGITS else 1900
    try:
        return date(full_year, int(month), int(day)).isoformat()
    except ValueError:
        return None


def _time(clock: re.Match[str]) -> str | None:
    hours, minutes, seconds, fraction, half, zone_hours, zone_minutes = clock.groups()
    hour = int(hours) % 12 + 12 * (half == "p") if half else int(hours)
    if hour > 23 or int(minutes) > 59:
        return None
    time = f" {hour:02}:{minutes}:{seconds or '00'}{(fraction or '').rstrip('0').rstrip('.')}"
    if zone_hours and (int(zone_hours) or int(zone_minutes or 0)):
        time += f"{zone_hours}:{zone_minutes or '00'}"
    return "" if time == " 00:00:00" else time  # Spreadsheets add midnight to plain dates.
