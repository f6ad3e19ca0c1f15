"""Find running headers, footers and page numbers.

Repeating is not enough, for the header of a long table repeats too. A running line also lies near
the edge of the page, apart from the body.
"""

import re
from collections import Counter
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as raw

if TYPE_CHECKING:
    from ingest.readers.pdf.pages import Page

MARGIN_SHARE = 0.18
EDGE_LINES = 3
MIN_REPEATS = 3

_PAGE_NUMBER = re.compile(
    r"[\s\-–—|\[(]*(?:(?:page|seite|página|pagina|p\.) ?)?(\d{1,4})"
    r"(?: ?(?:/|of|von|de|sur|di|van) ?\d{1,4})?[\s\-–—|\]).]*",
    re.IGNORECASE,
)
_NUMBER_IN_LINE = re.compile(r"(?<=page )\d{1,4}\b|^\d{1,4}(?= )|(?<= )\d{1,4}$", re.IGNORECASE)


def margin_lines(page: pdfium.PdfPage, layer: pdfium.PdfTextPage, lines: list[str]) -> list[int]:
    """Of the first and last lines drawn, those that stand apart at the top or the bottom."""
    count = len(lines)
    near_ends = range(EDGE_LINES + 2), range(count - 1, count - EDGE_LINES - 3, -1)
    _, bottom, _, top = page.get_bbox()
    margin = MARGIN_SHARE * (top - bottom)
    found: set[int] = set()
    for numbers in near_ends:
        boxes = [_box(layer, lines, number) for number in numbers if 0 <= number < count]
        for taken, (y, size) in enumerate(boxes[: min(EDGE_LINES, len(boxes) - 1)], 1):
            if bottom + margin < y < top - margin:
                break
            gap = abs(y - boxes[taken][0])
            pitch = abs(boxes[taken][0] - boxes[taken + 1][0]) if taken + 1 < len(boxes) else 0
            if gap > 1.7 * size and gap > min(1.3 * pitch, 5 * size):
                found.update(numbers[:taken])
    return sorted(found)


def _box(layer: pdfium.PdfTextPage, lines: list[str], number: int) -> tuple[float, float]:
    """How high on the page a line starts, and how tall it is."""
    line = lines[number]
    offset = sum(map(len, lines[:number])) + 2 * number + len(line) - len(line.lstrip())
    box = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(layer, raw.FPDFText_GetCharIndexFromTextIndex(layer, offset), box)
    return box.bottom, box.top - box.bottom


def without_running_lines(pages: "list[Page]") -> list[str]:
    """Each page's text. The first page to have a running header keeps it."""
    keys = [{n: _key(page.lines[n].strip(), page.index) for n in page.margins} for page in pages]
    counts = Counter(key for of_page in keys for key in set(of_page.values()))
    seen = set()
    texts = []
    for page, of_page in zip(pages, keys, strict=True):
        dropped = set()
        for number, key in of_page.items():
            words, offset = key
            if not words:
                if counts[key] > 1 or offset == 0:
                    dropped.add(number)
            elif key in seen and counts[key] >= max(MIN_REPEATS, 0.3 * len(pages)):
                dropped.add(number)
            seen.add(key)
        kept = [line for n, line in enumerate(page.lines) if n not in dropped]
        text = "\n".join(map(str.rstrip, kept))
        texts.append(text if text.strip() else "\n".join(page.lines))
    return texts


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
