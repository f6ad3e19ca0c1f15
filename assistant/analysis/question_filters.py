"""The sender and the period that a question gives its documents: "mail from Ines in March".

A date may as well be that of a fact, as in "sales in March". So it counts only beside a word for
something written, or for writing it.
"""

import re
from collections.abc import Collection, Iterator
from datetime import date, timedelta

from assistant.analysis.word_overlap import abridged
from ingest import Filter, Passage
from ingest.text.metadata import iso_date

YEARS_BACK = 10

_WRITING = (
    r"(?:e-?mails?|mails?|messages?|notes?|memos?|letters?|minutes|meetings?|journal"
    r"|wr[io]te|written|sen[dt]|noted|discuss(?:ed)?|decided?|did\s+(?:I|we)\s+do|work(?:ed)?\s+on)"
)
_IS_ABOUT_WRITING = re.compile(rf"\b{_WRITING}\b", re.IGNORECASE)
_NAME = r"([\w.+-]+@[\w.-]*\w|[^\W\d_]+(?:\s[A-ZÀ-Þ][^\W\d_]+)?)"
_SENDER = re.compile(
    rf"\b(?i:(?:e-?mails?|mails?|messages?|memos?)\s+(?:from|by)|(?:sent|written)\s+by)\s+{_NAME}"
    rf"|\b(?i:did)\s+{_NAME}\s+(?:write|send|e-?mail)\b"
)
_RELATIVE = re.compile(
    r"\b(?:(?P<day>yesterday|today)|(?P<which>this|last)\s+(?P<unit>week|month)"
    r"|(?:last|past)\s+(?P<count>\d{1,3})\s+(?P<units>day|week)s)\b",
    re.IGNORECASE,
)
_MONTH = re.compile(
    rf"\b{_WRITING}\s+(?:(?:from|by)\s+\S+(?:\s\S+)??\s+)?(?:in|from|of|during)\s+"
    r"(?P<month>[a-z]{3,9})\b(?:\s+(?P<year>\d{4}))?",
    re.IGNORECASE,
)
_FILTER_WORDS = (_IS_ABOUT_WRITING, _SENDER, _RELATIVE, _MONTH)


def filters_in(question: str, today: date) -> Iterator[Filter]:
    """The likeliest first. A month with no year is the latest such month, then the one before."""
    if not _IS_ABOUT_WRITING.search(question):
        return
    sender = _SENDER.search(question)
    name = (sender[1] or sender[2]) if sender else ""
    is_name = "@" in name or (name[:1].isupper() and name != "I" and not _month(name.split()[0]))
    by = (name,) if is_name else ()
    periods = _periods(question, today)
    yield from (Filter(since, until, by) for since, until in periods)
    if by and not periods:
        yield Filter(by=by)


def without_filters(question: str) -> str:
    """Less the words that give a sender or a period, or speak of writing."""
    spans = [m.span() for each in _FILTER_WORDS for m in each.finditer(question)]
    return "".join(
        " " if any(a <= at < b for a, b in spans) else c for at, c in enumerate(question)
    )


def beyond_filters(question: str, found: Collection[Passage]) -> str:
    """What is left to ask of passages that the question's own filter has chosen."""
    readings = filters_in(question := abridged(question), date.today())
    is_held = any(all(each.passes(p.identity, p.source) for p in found) for each in readings)
    return " ".join(without_filters(question).split()) if is_held else question


def _periods(question: str, today: date) -> list[tuple[str, str]]:
    if relative := _RELATIVE.search(question):
        before = question[: relative.start()].lower().split()[-1:]
        if before in (["before"], ["until"], ["after"], ["the"]) and not relative["count"]:
            return []
        first, last = _days(relative, today)
        return [(str(first), str(today if before == ["since"] else last))]
    for named in _MONTH.finditer(question):
        if month := _month(named["month"]):
            latest = today.year - (month > today.month)
            years = (
                [int(named["year"])] if named["year"] else range(latest, latest - YEARS_BACK, -1)
            )
            return [(f"{year}-{month:02}",) * 2 for year in years]
    return []


def _days(relative: re.Match[str], today: date) -> tuple[date, date]:
    if day := relative["day"]:
        return (today - timedelta(day.lower() == "yesterday"),) * 2
    if relative["count"]:
        days = int(relative["count"]) * (7 if relative["units"].lower() == "week" else 1)
        return today - timedelta(days), today

    def start_of(day: date) -> date:
        return day - timedelta(day.weekday() if relative["unit"].lower() == "week" else day.day - 1)

    last = today if relative["which"].lower() == "this" else start_of(today) - timedelta(1)
    return start_of(last), last


def _month(word: str) -> int:
    return int(iso_date(f"1 {word} 2000")[5:7] or 0)
