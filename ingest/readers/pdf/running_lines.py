"""Find running headers, footers and page numbers.

Repeating is not enough, for the header of a long table repeats too. A running line also lies near
the edge of the page, apart from the body.
"""

import re
from collections import Counter

from ingest.readers.pdf.geometry import Geometry, Page

MARGIN_SHARE = 0.18
EDGE_LINES = 3
MIN_REPEATS = 3

_PAGE_NUMBER = re.compile(
    r"[\s\-–—|\[(]*(?:(?:page|seite|página|pagina|p\.) ?)?(\d{1,4})"
    r"(?: ?(?:/|of|von|de|sur|di|van) ?\d{1,4})?[\s\-–—|\]).]*",
    re.IGNORECASE,
)
_NUMBER_IN_LINE = re.compile(r"(?<=page )\d{1,4}\b|^\d{1,4}(?= )|(?<= )\d{1,4}$", re.IGNORECASE)


def margin_lines(geometry: Geometry, bottom: float, top: float) -> set[int]:
    """Of the first and last lines drawn, those that stand apart at the top or the bottom."""
    count = len(geometry.lines)
    margin = MARGIN_SHARE * (top - bottom)
    found: set[int] = set()
    for numbers in (range(count)[: EDGE_LINES + 2], range(count)[::-1][: EDGE_LINES + 2]):
        starts = list(map(geometry.start, numbers))
        for taken, (_, y, size) in enumerate(starts[: min(EDGE_LINES, len(starts) - 1)], 1):
            if bottom + margin < y < top - margin:
                break
            gap = abs(y - starts[taken].y)
            pitch = abs(starts[taken].y - starts[taken + 1].y) if taken + 1 < len(starts) else 0
            if gap > 1.7 * size and gap > min(1.3 * pitch, 5 * size):
                found.update(numbers[:taken])
    return found


def without_running_lines(pages: "list[Page]") -> list[str]:
    """Each page's text. The first page to have a running header keeps it."""
    keys = list(map(_keys, pages))
    counts = Counter(key for of_page in keys for key in set(of_page.values()))
    seen = set()
    texts = []
    for page, of_page in zip(pages, keys, strict=True):
        dropped = set()
        for number, key in of_page.items():
            words, offset = key
            is_running = counts[key] >= max(MIN_REPEATS, 0.3 * len(pages))
            is_folio = not words and number in page.margins and (counts[key] > 1 or offset == 0)
            if is_folio or (is_running and (key in seen or not words)):
                dropped.add(number)
            seen.add(key)
        kept = [line for n, line in page.lines.items() if n not in dropped]
        text = "\n".join(map(str.rstrip, kept))
        texts.append(text if text.strip() else "\n".join(page.lines.values()))
    return texts


def _keys(page: "Page") -> dict[int, tuple[str, int | None]]:
    """A bare number that ends a page need not stand apart, if it counts up with the pages."""
    last = [n for n in list(page.lines)[-1:] if _PAGE_NUMBER.fullmatch(page.lines[n])]
    numbers = sorted(page.margins.intersection(page.lines).union(last))
    return {number: _key(page.lines[number].strip(), page.index) for number in numbers}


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
