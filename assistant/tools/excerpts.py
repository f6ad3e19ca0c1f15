"""Parts of a document's sections, as passages that know their exact place."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from assistant.errors import ToolError
from assistant.tools.prefilter import Span
from ingest import Passage, Section

EXCERPT_CHARACTERS = 3_000
OPENING_CHARACTERS = 1_200

_RANGE = re.compile(r"\s*(\d{1,9})\s*(?:([-–:]|\.\.|to)\s*(\d{1,9})?)?\s*")
_ENDLESS = 10**12


def parse_ranges(text: str) -> list[range]:
    """From "3", "3-5", "40-" or "1, 7-9"."""
    ranges = []
    for item in text.split(","):
        match = _RANGE.fullmatch(item)
        last = int(match[3] or (_ENDLESS if match[2] else match[1])) if match else 0
        if not match or not 1 <= int(match[1]) <= last:
            raise ToolError(f"{text!r} is not a range. Write 3, 3-5 or 1,7-9, counting from 1.")
        ranges.append(range(int(match[1]), last + 1))
    return ranges


def in_part(sections: Iterable[Section], part: str | None) -> Iterator[Section]:
    """The sections of one message, attachment or archived file. A bare number is a message's."""
    if not (name := (part or "").strip().casefold()):
        yield from sections
        return
    names = [f"message {name}"] if name.isdigit() else [name, f"attachment {name}"]
    last, is_found = None, False
    for section in sections:
        last = section.place.part or last
        if any(f", {each}, " in f", {section.place.part}, ".casefold() for each in names):
            is_found = True
            yield section
    if not is_found:
        hint = f"Its last is {last!r}." if last else "It is not a mailbox or an archive."
        raise ToolError(f"That file has no {names[0]!r}. {hint}")


def body(section: Section) -> str:
    return section.text[len(section.header) :]


def first_number(section: Section) -> int | None:
    """The row or line of the file at which the section's body begins."""
    place = section.place
    if place.rows:
        return place.rows[0]
    return place.lines[0] + section.header.count("\n") if place.lines else None


def excerpts(source: str, section: Section, spans: Iterable[Span]) -> Iterator[Passage]:
    """The spans, which are in order and count from the start of the body, under the header."""
    text, place = body(section), section.place
    number, counted = first_number(section), 0
    for start, end in spans:
        piece = text[start:end].rstrip()
        if number is not None:
            number, counted = number + text.count("\n", counted, start), start
            numbers = (number, number + piece.count("\n"))
            place = replace(place, rows=numbers) if place.rows else replace(place, lines=numbers)
        if piece or section.header:
            yield Passage(source, section.header + piece, place)


def opening(source: str, sections: Iterable[Section]) -> Iterator[Passage]:
    """The start of a document: its first section, and the second if that is only a title."""
    for section in islice(sections, 2):
        text = body(section)
        end = len(text)
        if end > OPENING_CHARACTERS:
            ends = (text.rfind(gap, 0, OPENING_CHARACTERS) + 1 for gap in ("\n", ". "))
            end = max(ends) or OPENING_CHARACTERS
        yield from excerpts(source, section, [(0, end)])
        if end > OPENING_CHARACTERS // 10:
            return


def readable_spans(section: Section, wanted: list[range] | None) -> Iterator[Span]:
    """Runs of whole lines, short enough to cite, that cover the wanted lines or rows."""
    first = first_number(section)
    if wanted is not None and first is None:
        return
    start = end = 0
    for number, line in enumerate(body(section).split("\n"), first or 0):
        chosen = wanted is None or any(number in numbers for numbers in wanted)
        if end > start and (not chosen or end + len(line) - start > EXCERPT_CHARACTERS):
            yield start, end
            start = end
        end += len(line) + 1
        if not chosen:
            start = end
    if end > start and (start == 0 or start < len(body(section))):
        yield start, end
