"""All of a document as passages to cite, cut so that an edit changes only those that it is in."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from assistant.jobs.summarize.packing import pack
from assistant.tools.excerpts import body, excerpts
from assistant.tools.prefilter import Span
from ingest import Passage, Section

PASSAGE_BYTES = 2400
SMALL_SECTIONS = 800
"""Characters. Sections that have no more together are cited as one."""

_CUTS = [re.compile(gap) for gap in (r"\n(?:[ \t]*\n)*+", r"[.!?]\s+|[。！？]", r"\s+", r".{50}")]
ENDS_A_SENTENCE = re.compile(r"[.!?:。！？؟।：]\W{0,4}\d{0,3}\W{0,4}$")


def passage_spans(section: Section, longest: int = PASSAGE_BYTES) -> list[Span]:
    """All of a section's body, cut at the ends of paragraphs or else of sentences or lines."""
    text = body(section)
    if len(text.encode()) <= longest:
        return [(0, len(text))]
    ends = [0, *_cuts(text, 0, len(text), longest, _CUTS)]
    units = [text[start:end] for start, end in pairwise(ends)]
    strengths = [
        (before.count("\n") > 1) * 2 + bool(ENDS_A_SENTENCE.search(before[-8:]))
        for before in ["", *units[:-1]]
    ]
    groups = pack(
        list(zip(strengths, units, strict=True)),
        lambda start, stop: len(text[ends[start] : ends[stop]].encode()) <= longest,
    )
    return [(ends[group.start], ends[group.stop]) for group in groups]


def _cuts(
    text: str, start: int, end: int, longest: int, gaps: Sequence[re.Pattern[str]]
) -> Iterator[int]:
    if not gaps or len(text[start:end].encode()) <= longest:
        yield end
        return
    ends = {start, end, *(gap.end() for gap in gaps[0].finditer(text, start, end))}
    for piece in pairwise(sorted(ends)):
        yield from _cuts(text, *piece, longest, gaps[1:])


def passages_of(
    source: str, sections: Sequence[Section], longest: int
) -> Iterator[tuple[Passage, str]]:
    """The whole text as passages, each with the table header that it begins with, if any."""

    def can_join(start: int, stop: int) -> bool:
        run = sections[start:stop]
        is_small = sum(len(each.text) for each in run) <= min(SMALL_SECTIONS, longest // 3)
        return is_small and all(_runs_on(*pair) for pair in pairwise(run))

    for group in pack([(0, section.text) for section in sections], can_join):
        section = _joined(sections[group])
        for passage in excerpts(source, section, passage_spans(section, longest)):
            yield passage, section.header


def _runs_on(one: Section, other: Section) -> bool:
    places = [replace(each.place, headings=(), clause=None, lines=None) for each in (one, other)]
    lines = one.place.lines, other.place.lines
    follows = lines[0][1] < lines[1][0] if lines[0] and lines[1] else not any(lines)
    return places[0] == places[1] and follows and not (one.header or other.header or one.place.rows)


def _joined(sections: Sequence[Section]) -> Section:
    """Lines keep their numbers."""
    first, *others = sections
    text, place = first.text, first.place
    for other in others:
        text, breaks = text.rstrip(), 2
        if place.lines and other.place.lines:
            breaks = other.place.lines[0] - place.lines[0] - text.count("\n")
            place = replace(place, lines=(place.lines[0], other.place.lines[1]))
        text += "\n" * breaks + other.text
        shared = tuple(each for each in place.headings if each in other.place.headings)
        place = replace(place, headings=shared, clause=None)
    return replace(first, text=text, place=place)
