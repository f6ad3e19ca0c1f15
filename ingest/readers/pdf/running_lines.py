"""Find running headers, footers and page numbers.

Repeating is not enough, for the header of a long table repeats too. A running line also lies near
the edge of the page, apart from the body.
"""

import re
from collections import Counter

from ingest.readers.page_layout.geometry import joined
from ingest.readers.pdf.pages import Page

EDGE_LINES = 3
MIN_REPEATS = 3

_PAGE_NUMBER = re.compile(
    r"[\s\-–—|\[(]*(?:(?:page|seite|página|pagina|p\.) ?)?(\d{1,4})"
    r"(?: ?(?:/|of|von|de|sur|di|van) ?\d{1,4})?[\s\-–—|\]).]*",
    re.IGNORECASE,
)
_NUMBER_IN_LINE = re.compile(r"(?<=page )\d{1,4}\b|^\d{1,4}(?= )|(?<= )\d{1,4}$", re.IGNORECASE)


def drop_running_lines(pages: list[Page]) -> set[str]:
    """The first page to have a running header keeps it. A page's number becomes its label.

    Returns the running lines that were kept.
    """
    margins = list(map(_margin_lines, pages))
    keys = list(map(_keys, pages, margins))
    counts = Counter(key for of_page in keys for key in set(of_page.values()))
    seen, kept = set(), set()
    for page, apart, of_page in zip(pages, margins, keys, strict=True):
        dropped = set()
        for number, key in of_page.items():
            words, offset = key
            is_running = counts[key] >= max(MIN_REPEATS, 0.3 * len(pages))
            is_folio = not words and number in apart and (counts[key] > 1 or offset == 0)
            if is_folio or (is_running and (key in seen or not words)):
                dropped.add(number)
            elif is_running:
                kept.add(joined(page.content.lines[number]).text)
            if offset is not None and (is_folio or is_running):
                page.label = page.label or str(page.index + 1 + offset)
            seen.add(key)
        lines = page.content.lines
        page.content.lines = [line for n, line in enumerate(lines) if n not in dropped] or lines
    return kept


def _margin_lines(page: Page) -> set[int]:
    """Of the first and last lines, those that stand apart at the top or the bottom."""
    lines = page.content.lines
    found: set[int] = set()
    for numbers in (range(len(lines)), range(len(lines))[::-1]):
        spans = [lines[number][0] for number in numbers[: EDGE_LINES + 2]]
        for taken, span in enumerate(spans[: min(EDGE_LINES, len(spans) - 1)], 1):
            if not page.is_in_margin(span):
                break
            gap = abs(span.middle - spans[taken].middle)
            pitch = (
                abs(spans[taken].middle - spans[taken + 1].middle) if taken + 1 < len(spans) else 0
            )
            if gap > 1.7 * span.height and gap > min(1.3 * pitch, 5 * span.height):
                found.update(numbers[:taken])
    return found


def _keys(page: Page, apart: set[int]) -> dict[int, tuple[str, int | None]]:
    """A bare number that ends a page need not stand apart, if it counts up with the pages."""
    lines = page.content.lines
    texts = {n: joined(lines[n]).text for n in sorted({*apart, len(lines) - 1} - {-1})}
    return {
        number: _key(text, page.index)
        for number, text in texts.items()
        if number in apart or _PAGE_NUMBER.fullmatch(text)
    }


def _key(line: str, index: int) -> tuple[str, int | None]:
    """The words of a line, and by how much a page number among them is off the page's own."""
    if bare := _PAGE_NUMBER.fullmatch(line):
        offset = int(bare[1]) - index - 1
        # Years and amounts can count up with the pages too.
        return ("", offset) if offset < 500 else (line, None)
    for number in _NUMBER_IN_LINE.finditer(line):
        words = f"{line[: number.start()]}#{line[number.end() :]}"
        offset = int(number[0]) - index - 1
        if -50 < offset <= 2 and words.count(" ") > 2:  # Not "Question 7".
            return words, offset
    return line, None
