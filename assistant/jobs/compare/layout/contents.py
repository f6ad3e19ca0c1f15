"""The page numbers in a table of contents, which follow the layout."""

import re
from collections.abc import Iterator

from assistant.jobs.compare.layout.flat_text import FlatText, LayoutSpan, Line

LONGEST_ENTRY = 300
LONGEST_GAP = 4
"""In lines between two entries, for titles that wrap and entries without a page."""
FEWEST_CHARACTERS_ON_A_PAGE = 300

_PAGE = re.compile(r"(?<=[\s.…·_])(\d{1,4})\s*$")
_LEADER = re.compile(r"(?:[.…·_] ?){4}\s*\d+\s*$")
_TITLE = re.compile(
    r"\W*(?:(?:table of )?contents|index|inhalt(?:sverzeichnis)?|sommaire|table des matières"
    r"|[ií]ndice|inhoud(?:sopgave)?|目\s*[录次])\W*",
    re.IGNORECASE,
)
_NO_LETTERS = re.compile(r"[\W\d_]+")


def find_contents(flat: FlatText) -> Iterator[LayoutSpan]:
    """A price list looks the same, so the entries must name later lines or stand under a title."""
    lines = [line for line in flat.lines if 0 < len(line.text.strip()) <= LONGEST_ENTRY]
    lines = [line for line in lines if line.section.kind != "code"]
    runs = list(_runs(lines))
    last_use = {_letters(line): at for at, line in enumerate(lines)} if runs else {}
    most_pages = len(flat.text) // FEWEST_CHARACTERS_ON_A_PAGE + 1
    for run in runs:
        first, (last, highest) = run[0][0], run[-1]
        headings = sum(last_use[_letters(lines[at])] > last for at, _ in run) / len(run)
        if any(_TITLE.fullmatch(line.text) for line in lines[max(first - LONGEST_GAP, 0) : first]):
            is_contents = headings >= 0.3 or all(_LEADER.search(lines[at].text) for at, _ in run)
        else:
            is_contents = headings >= 0.6 and len(run) > 2 and int(highest[1]) <= most_pages
            is_contents &= sum(bool(_LEADER.search(lines[at].text)) for at, _ in run) > len(run) / 2
        for at, page in run if is_contents else ():
            yield LayoutSpan(lines[at].start + page.start(1), lines[at].end, "page number")


def _runs(lines: list[Line]) -> Iterator[list[tuple[int, re.Match[str]]]]:
    """Lines close together that end in numbers, none smaller than the one before."""
    run: list[tuple[int, re.Match[str]]] = []
    for at, line in enumerate(lines):
        page = _PAGE.search(line.text, max(len(line.text.rstrip()) - 5, 0))
        if not page or line.section.place.rows or not _letters(line):
            continue
        if line.text[page.start() - 1] == "." and line.text[page.start() - 2].isdigit():
            continue
        if run and (at - run[-1][0] > LONGEST_GAP or int(page[1]) < int(run[-1][1][1])):
            yield from [run] * (len(run) > 1)
            run = []
        run.append((at, page))
    yield from [run] * (len(run) > 1)


def _letters(line: Line) -> str:
    return _NO_LETTERS.sub("", line.text).casefold()
