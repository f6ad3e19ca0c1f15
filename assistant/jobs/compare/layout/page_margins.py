"""Page numbers, and the running headers and footers that a reader has left in the text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from assistant.jobs.compare.layout.flat_text import FlatText, LayoutSpan, Line
from ingest.text.decoding import decode

EDGE_LINES = 2
DEEPEST_EDGE = 3
"""For a line that is already known to run."""
LONGEST_MOTTO = 7
"""In words. A longer sentence that recurs is boilerplate, and is compared."""
LONGEST_LINE = 160
SHARE_OF_PAGES = 0.3
ONE_PAGE = 3500
"""In characters."""

_PAGE = r"\b(?:page|seite|página|pagina|p\.) ?"
_OF = r"(?: ?(?:/|of|von|de|sur|di|van) ?\d{1,4})?"
_NAMED_NUMBER = re.compile(rf"{_PAGE}(\d{{1,4}}){_OF}|第 ?(\d{{1,4}}) ?页", re.IGNORECASE)
_LONE_NUMBER = re.compile(rf"[-–—\[ ]*(?:{_PAGE})?(\d{{1,3}}){_OF}[-–—\] ]*", re.IGNORECASE)
_DASHED_NUMBER = re.compile(r"[-–—] ?(\d{1,3}) ?[-–—]")
_DIGIT = re.compile(r"\d")
_DATE = re.compile(r"\b(?:19|20)\d\d\b|\b\d\d?([./-])\d\d?\1\d\d\b")
_AMOUNT = re.compile(r"[$£€¥%]|\d[.,]\d{3}\b|\b(?:USD|EUR|GBP)\b")


class _EdgeLine(NamedTuple):
    """One wording at the top or the foot of some pages."""

    words: str
    """With "#" for a page number."""
    lines: list[Line]
    runs: bool


def find_margins(flat: FlatText, other: FlatText) -> Iterator[LayoutSpan]:
    """One page does not show what runs, but the other version may."""
    # The header of a letter runs nowhere, and its date is the letter's own.
    are_letters = all(len(f.text) < ONE_PAGE and any(_stated_margins(f)) for f in (flat, other))
    for line in _stated_margins(flat):
        if not (are_letters and _DATE.search(line.text)):
            yield LayoutSpan(line.start, line.end, "running")
    texts = [edge.words for edge in _edge_lines(other, EDGE_LINES) if edge.runs]
    for each in (flat, other):
        texts += [*each.file.running_lines, *(line.text for line in _stated_margins(each))]
    known = set(map(_letters, texts)) - {""}
    edges = [edge for edge in _edge_lines(flat, EDGE_LINES) if edge.runs]
    edges += (edge for edge in _edge_lines(flat, DEEPEST_EDGE) if _letters(edge.words) in known)
    for words, lines, _ in edges:
        for line in lines:
            yield LayoutSpan(line.start, line.end, "running" if words != "#" else "page number")


def _edge_lines(flat: FlatText, depth: int) -> Iterator[_EdgeLine]:
    pages = _pages(flat)
    seen: defaultdict[tuple[str, int | None], dict[int, Line]] = defaultdict(dict)
    for number, page in enumerate(pages, 1):
        for line in page[:depth] + page[depth:][-depth:]:
            if key := _key(line, number, is_outermost=line is page[0] or line is page[-1]):
                seen[key].setdefault(number, line)
    for (words, offset), by_page in seen.items():
        lines = list(by_page.values())
        is_sentence = words.endswith(".") and len(words.split()) > LONGEST_MOTTO
        if offset == 0:
            runs = len(pages) > 1 or not lines[0].text.strip().isdigit()
        elif offset is None and (is_sentence or any(line.table for line in lines)):
            runs = False
        elif offset is None and _DIGIT.search(words):  # A date can end three letters in a row.
            runs = len(lines) >= max(2, len(pages) - 1)
        else:
            runs = _recurs(list(by_page), len(pages))
        yield _EdgeLine(words, lines, runs)


def spaced(text: str) -> str:
    return " ".join(text.replace("|", " ").split())


def without_page_number(text: str) -> str:
    return _NAMED_NUMBER.sub("#", spaced(text))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, _NAMED_NUMBER.sub("", text)))


def _stated_margins(flat: FlatText) -> Iterator[Line]:
    """A word processor's headers and footers, which its reader puts at the end."""
    for line in flat.lines:
        is_margin = line.section.place.headings == ("Headers and footers",)
        if is_margin and line.text and not (line.section.place.lines or _AMOUNT.search(line.text)):
            yield line


def _key(line: Line, page: int, *, is_outermost: bool) -> tuple[str, int | None] | None:
    """A line's words, and by how much a page number among them is off the page's own."""
    text = spaced(line.text)
    if len(text) > LONGEST_LINE or _AMOUNT.search(text):
        return None
    if lone := _LONE_NUMBER.fullmatch(text):
        is_named = not text.isdigit()
        return ("#", int(lone[1]) - page) if is_named or is_outermost else None
    if named := _NAMED_NUMBER.search(text):
        return without_page_number(text), int(named[1] or named[2]) - page
    return None if line.table and _DIGIT.search(text) else (text, None)


def _recurs(numbers: list[int], pages: int) -> bool:
    """On much of the document, or on a run of pages, as the name of a chapter does."""
    close = sum(after - before <= 2 for before, after in pairwise(numbers))
    return len(numbers) >= max(2, SHARE_OF_PAGES * pages) or close >= max(2, len(numbers) / 2)


def _pages(flat: FlatText) -> list[list[Line]]:
    """The lines of each page. Plain text shows its pages by form feeds or by their numbers."""
    filled = [line for line in flat.lines if line.text.strip() and not line.is_repeated]
    if flat.is_typeset:
        paged = groupby(filled, lambda line: (line.section.place.part, line.section.place.page))
        return [list(lines) for _, lines in paged]
    if flat.file.readers != {"plain_text"} or not filled or filled[0].section.kind == "code":
        return []
    starts = _after_form_feeds(flat) or _after_page_numbers(flat.lines)
    bounds = pairwise([0, *starts, len(flat.lines)]) if starts else ()
    pages = ([line for line in flat.lines[a:b] if line.text.strip()] for a, b in bounds)
    return [page for page in pages if page]


def _after_form_feeds(flat: FlatText) -> list[int]:
    """The reader makes a space of each, so the file itself is asked."""
    data = Path(flat.file.source).read_bytes()
    lines = decode(data).split("\n") if b"\f" in data else []
    return [n + line.endswith("\f") for n, line in enumerate(lines) if "\f" in line]


def _after_page_numbers(lines: list[Line]) -> list[int]:
    found: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for at, line in enumerate(lines):
        text = spaced(line.text) if len(line.text) <= LONGEST_LINE else ""
        if number := _NAMED_NUMBER.search(text) or _DASHED_NUMBER.fullmatch(text):
            words = text.replace(number[0], "#")
            found[words].append((at + 1, int(number[number.lastindex or 1])))
    numbered = max(found.values(), key=len, default=[])
    counts_up = all(b == a + 1 and to - at > 2 for (at, a), (to, b) in pairwise(numbered))
    return [at for at, _ in numbered] if counts_up and len(numbered) > 1 else []
