"""Cut a text with headings into sections that keep the file's own lines."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ingest.document import Document, Kind, Place, Section

MAX_HEADING_CHARACTERS = 200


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


def outline(
    lines: list[str], marks: Iterable[Heading | Block], title: str = "", trail: Trail | None = None
) -> Document:
    """Headings with no text of their own stay with what follows them."""
    sections: list[Section] = []
    trail = trail or Trail()
    start = 0  # The first line that is in no section yet.
    body = 0  # The first line after the latest heading or block.

    def close(end: int, kind: Kind = "prose", header_end: int = 0) -> None:
        nonlocal start
        filled = [number for number in range(start, end) if lines[number].strip()]
        if filled:
            first, last = filled[0], filled[-1] + 1
            header = "".join(line + "\n" for line in lines[first:header_end])
            place = Place(lines=(first + 1, last), headings=trail.headings)
            sections.append(Section("\n".join(lines[first:last]) + "\n", place, kind, header))
        start = end

    for mark in marks:
        if any(map(str.strip, lines[body : mark.start])):
            close(mark.start)
        if isinstance(mark, Heading):
            if mark.level == 1 and not trail.headings and len(sections) < 2:
                title = title or mark.title[:MAX_HEADING_CHARACTERS]
            trail.enter(mark.level, mark.title)
        else:
            has_rows = 0 < mark.header_lines < mark.end - mark.start
            close(mark.end, mark.kind, mark.start + mark.header_lines if has_rows else 0)
        body = mark.end
    close(len(lines))
    return Document(sections, title)


def run_end(lines: list[str], start: int, prefixes: str | tuple[str, ...]) -> int:
    """The end of the run of lines, from `start`, that begin with a prefix."""
    while start < len(lines) and lines[start].lstrip().startswith(prefixes):
        start += 1
    return start
