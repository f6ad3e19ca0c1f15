"""A document's own date, as against the dates that it only mentions."""

import re

from ingest.identity.parties import RECITALS
from ingest.text.metadata import iso_date

LONGEST_DATELINE = 25
"""How much else may stand in a line that gives the date."""

_MONTH = r"[^\W\d]{3,10}\.?"
_DAY = r"\d\d? ?(?:st|nd|rd|th|er)?"
_DATE = re.compile(
    rf"\b(?=\d)(?:(?P<day>{_DAY})[.)]?\s+(?:day\s+)?(?:of\s+|de\s+)?(?P<month>{_MONTH}),?\s+"
    rf"(?:de\s+)?(?P<year>\d{{4}})|\d{{4}}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{{4}})\b"
    rf"|\b(?P<month2>{_MONTH})\s+(?:(?P<day2>{_DAY})\s?,?\s*)?(?P<year2>\d{{4}})\b",
    re.IGNORECASE,
)
# The words by which a document dates itself, shortly before the date.
_DATING = re.compile(
    r"\b(?:dated|entered\s+into|is\s+(?:made|executed|effective)|effective\s+(?:date|as\s+of)"
    r"|(?:year|period|quarter)\s+end(?:ed|ing)|date\s+of\s+(?:report|issue)|last\s+updated"
    r"|(?:invoice|issue|publication)\s+date)\b[^.]{0,70}$",
    re.IGNORECASE,
)
_NEWS_DASH = re.compile(r"\)? ?(?:[-–—]+ |/\w)")
_YEAR = re.compile(r"(?<![\w.-])(?:FY ?)?((?:19[89]|20\d)\d)(?![\w-]|\.\d)")


def date_of(opening: str, title: str, *, is_paged: bool) -> str:
    """The first that is announced as the document's, or that has a line nearly to itself."""
    for text, is_title in ((title, True), (RECITALS.split(opening, maxsplit=1)[0], False)):
        for match in _DATE.finditer(text):
            before, after = text[: match.start()], text[match.end() :]
            line_before, line_after = before.rpartition("\n")[2], after.partition("\n")[0]
            is_near_top = is_paged or before.count("\n") < 12
            stands_alone = len(line_before + line_after) <= LONGEST_DATELINE and not (
                "|" in line_before + line_after or line_after.endswith(".")
            )
            opens_news = is_paged and len(line_before) < 40 and _NEWS_DASH.match(after)
            is_own = (stands_alone and is_near_top) or opens_news or _DATING.search(before[-110:])
            if (is_title or is_own) and (date := _as_iso(match)):
                return date
    return ""


def year_in(title: str) -> str:
    years = _YEAR.findall(title)
    return years[0] if years else ""


def _as_iso(match: re.Match[str]) -> str:
    if not (month := match["month"] or match["month2"]):
        return iso_date(match[0])
    day = re.sub(r"\D", "", match["day"] or match["day2"] or "")
    date = iso_date(f"{day or 1} {month.rstrip('.')} {match['year'] or match['year2']}")
    return date if day else date[:7]
