"""Compare times of day whole. Taken apart, 09:15 and "lines 6-10" would vouch for 10:15."""

import re
from collections.abc import Iterable

_TIME = re.compile(
    r"(?<![\d:.])(?P<hour>[01]?\d|2[0-4])(?:(?P<mark>[:.h])(?P<minute>[0-5]\d))?(?!\d)"
    r"(?::\d\d)?(?: ?(?P<half>[ap])\.?m\b)?",
    re.IGNORECASE,
)
_HALF_DAY = 12 * 60


def time_not_given(claim: str, texts: Iterable[str]) -> str | None:
    """The first time in the claim that is in none of the texts, if they have any time at all."""
    if not (claimed := [each for each in _TIME.finditer(claim) if each["mark"] == ":"]):
        return None
    given = [each for text in texts for each in _TIME.finditer(text)]
    if not any(each["mark"] == ":" or each["half"] for each in given):
        return None
    minutes = {minute for each in given for minute in _minutes(each)}
    return next((each[0] for each in claimed if not minutes & _minutes(each)), None)


def _minutes(time: re.Match[str]) -> set[int]:
    """Since midnight. Without "am", "pm" or a leading zero, 5:30 may be either."""
    hour, minute = int(time["hour"]), int(time["minute"] or 0)
    early = hour % 12 * 60 + minute
    if time["half"] and hour <= 12:
        return {early + _HALF_DAY * (time["half"].lower() == "p")}
    if hour > 12 or time["hour"].startswith("0"):
        return {hour % 24 * 60 + minute}
    return {early, early + _HALF_DAY}
