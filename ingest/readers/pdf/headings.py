"""Tell a heading or the start of a numbered clause from its type and its number."""

import re
from typing import NamedTuple

from ingest.readers.page_layout.paragraphs import Paragraph

LONGEST_HEADING = 140
LARGER = 1.17
"""Than the body's type. Fonts of one size differ in height by less."""

_DIVISIONS = {"part": 0, "schedule": 0, "exhibit": 0, "annex": 0, "appendix": 0, "chapter": 1}
_DIVISIONS |= {"article": 2, "artikel": 2, "artículo": 2, "item": 2}
_NUMBER = re.compile(
    rf"(?:(?P<word>(?i:{'|'.join(_DIVISIONS)}|section|clause|note|§))(?: |(?=\d))"
    r"(?P<name>\d{1,3}(?:\.\d+)*[A-Za-z]?|[IVXL]+|[A-Z])"
    r"|(?P<digits>[1-9]\d?(?:\.\d{1,2}){0,4})|(?P<roman>[IVX]+)(?=\.))"
    r"(?P<stop>[.:)]?)(?: *[-–—:] *| +|$|(?<=\.)(?=[A-Z]))"
)
_RUN_IN_TITLE = re.compile(r"""[^.:]{3,80}(?=[.:](?:\s|$))|["“][^"”]{2,60}["”]""")
_CAPTION = re.compile(r"(?i:table|figure|fig\.|chart|source|notes?:)")
_SMALL_WORD = 4


class HeadingStyle(NamedTuple):
    """Headings of one style are of one level."""

    depth: int | None
    """Of its numbering: a part is above an article, and 2 above 2.1."""
    size: float
    look: tuple[bool, bool] = (False, False)


class PageHeading(NamedTuple):
    title: str
    style: HeadingStyle
    clause: str = ""
    is_alone: bool = True
    """False if the clause's text starts in the same paragraph."""
    path: tuple[int, ...] = ()
    """2.1 is (2, 1)."""
    is_doubtful: bool = False
    """Its number might be an amount, or that of a list within a clause."""


def heading_in(paragraph: Paragraph, body_height: float) -> PageHeading | None:
    first = paragraph[0]
    size = first.height / body_height
    stands_out = (first.bold and paragraph[-1].bold and size > 0.85) or size > LARGER
    number = _NUMBER.match(first.text)
    if not (number or stands_out or (first.text.isupper() and size > 0.85)):
        return None
    text = " ".join([span.text for span in paragraph[:3]])
    is_short = len(paragraph) <= 3 and len(text) <= LONGEST_HEADING
    if number and (heading := _numbered(number, text, is_short, stands_out, size)):
        return heading
    if not is_short or not _reads_as_title(text) or _CAPTION.match(text):
        return None
    if stands_out or (text.isupper() and len(paragraph) == 1 and text[-1] not in ".:"):
        return PageHeading(text, HeadingStyle(None, size, (text.isupper(), first.bold)))
    return None


def clause_of(title: str) -> str:
    number = _NUMBER.match(title)
    return _cited(number) if number else ""


def _cited(number: re.Match[str]) -> str:
    if number["word"]:
        return f"{number['word'].capitalize()} {number['name']}"
    return f"§ {number['digits'] or number['roman']}"


def _numbered(
    number: re.Match[str], text: str, is_short: bool, stands_out: bool, size: float
) -> PageHeading | None:
    rest = text[number.end() :]
    digits = number["digits"] or number["name"] or ""
    word = (number["word"] or "").lower()
    is_plain = not word and "." not in digits
    opens_sentence = (rest[:1].isalpha() and not rest[0].islower()) or rest.startswith(
        ('"', "“", "[", "(a)")
    )
    if not (
        opens_sentence
        or (word and not rest)
        or (rest[:1].isdigit() and not is_plain and _is_title_case(rest) and _reads_as_title(rest))
    ):
        return None
    depth = _DIVISIONS.get(word, 2 if number["roman"] else 3 + digits.count("."))
    path = (
        tuple(map(int, digits.split(".")))
        if depth > 2 and digits.replace(".", "").isdigit()
        else ()
    )
    heading = PageHeading(text.rstrip("."), HeadingStyle(depth, size), _cited(number), path=path)
    if is_short and (stands_out or rest.isupper()):
        return heading if not is_plain or _reads_as_title(rest.rstrip(".")) else None
    if is_plain and number["stop"] != ".":
        return None
    heading = heading._replace(is_doubtful=not word and (is_plain or not stands_out))
    if is_short and _is_title_case(rest) and ". " not in rest:
        return heading
    title = _RUN_IN_TITLE.match(rest)
    if title and (_is_title_case(title[0]) or title[0][0] in '"“'):
        return heading._replace(title=text[: number.end()] + title[0], is_alone=False)
    # A short item of a list is no clause, nor is a sentence that opens with "Section 5 of".
    if (is_plain and is_short) or (word and not number["stop"] and "." not in digits):
        return None
    return heading._replace(title=number[0].strip(" -–—:"), is_alone=False, is_doubtful=bool(path))


def _reads_as_title(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    is_sentence = text[-1] in ",;" or (text[-1] == "." and text.count(" ") > 7)
    return letters > max(2, len(text) / 2) and not (
        text[0].islower() or text[0] in "([" or is_sentence
    )


def _is_title_case(text: str) -> bool:
    words = text.split()
    return (
        len(words) <= 12
        and not any(word[0].islower() and len(word) > _SMALL_WORD for word in words)
        and sum(word[0].islower() for word in words) <= len(words) / 2
    )
