"""Cut a text with headings into sections that keep the file's own lines."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ingest.document import Document, Kind, Place, Section

MAX_HEADING_CHARACTERS = 200
MAX_INTRODUCTION_CHARACTERS = 450


class Trail:
    """The headings above the present point of a document."""

    def __init__(self) -> None:
        self._levels: dict[int, str] = {}
        self.headings: tuple[str, ...] = ()

    def enter(self, level: int, title: str) -> None:
        self._levels = {above: text for above, text in self._levels.items() if above < level}
        if title.strip():
            self._levels[level] = title.strip()[:MAX_HEADING_CHARACTERS]
        self.headings = tuple(self._levels.values())


class Heading(NamedTuple):
    """Lines count from 0, and `end` is the one after the last."""

    start: int
    end: int
    level: int
    title: str


@dataclass(frozen=True)
class Block:
    start: int
    end: int
    kind: Kind
    header_lines: int = 0
    values: str = ""


def outline(
    lines: list[str], marks: Iterable[Heading | Block], title: str = "", trail: Trail | None = None
) -> Document:
    """Bare headings stay with what follows them, and code stays with its introduction."""
    sections: list[Section] = []
    trail = trail or Trail()
    start = 0  # The first line that is in no section yet.
    body = 0  # The first line after the latest heading or block.

    def close(end: int, kind: Kind = "prose", header_end: int = 0, values: str = "") -> None:
        nonlocal start
        filled = [number for number in range(start, end) if lines[number].strip()]
        if filled:
            first, last = filled[0], filled[-1] + 1
            header = "".join(line + "\n" for line in lines[first:header_end])
            place = Place(lines=(first + 1, last), headings=trail.headings)
            text = "\n".join(lines[first:last]) + "\n"
            sections.append(Section(text, place, kind, header, values))
        start = end

    for mark in marks:
        is_code = isinstance(mark, Block) and mark.kind == "code"
        top = _introduction(lines, body, mark.start) if is_code else mark.start
        if any(map(str.strip, lines[body:top])):
            close(top)
        if isinstance(mark, Heading):
            if mark.level == 1 and not trail.headings and len(sections) < 2:
                title = title or mark.title[:MAX_HEADING_CHARACTERS]
            trail.enter(mark.level, mark.title)
        else:
            has_rows = 0 < mark.header_lines < mark.end - mark.start
            close(
                mark.end, mark.kind, mark.start + mark.header_lines if has_rows else 0, mark.values
            )
        body = mark.end
    close(len(lines))
    return Document(sections, title)


def _introduction(lines: list[str], first: int, code: int) -> int:
    """Where the paragraph before a block of code starts, or the last lines of a long one."""
    top, length = code, 0
    for number in range(code - 1, first - 1, -1):
        line = lines[number].strip()
        if length and (not line or length + len(line) > MAX_INTRODUCTION_CHARACTERS):
            break
        top, length = number, length + len(line)
    return top


def run_end(lines: list[str], start: int, prefixes: str | tuple[str, ...]) -> int:
    """The end of the run of lines, from `start`, that begin with a prefix."""
    while start < len(lines) and lines[start].lstrip().startswith(prefixes):
        start += 1
    return start
