"""The pieces of a passage among which an answer is chosen."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass

from assistant.analysis.overview import (
    MOST_WRITINGS,
    documents_meant,
    may_be_writing,
    writings_meant,
)
from assistant.providers.quote.quotable import LONGEST_QUOTE, Statement, statements_of
from assistant.providers.quote.roles import Role, parts_of
from ingest import Passage
from ingest.text.language import language_of

OPENING_ROOM = 500
"""Characters, shared among the documents."""
LEAST_OPENING = 160

_HEADER_LINE = re.compile(r"(?:From|To|Cc|Date|Sent): ")
_ENDS_SENTENCE = re.compile(r"[.!。！…؛।]\S{0,12}$")
_NEW_PARAGRAPH = re.compile(r"\n[ \t]*\n|(?<=\.)[ \t]*\n(?=\d+\.\d|\(\w{1,3}\) [A-Z])")


@dataclass(frozen=True, slots=True)
class Candidate:
    """What is quoted whole: one statement, or a lead-in with the statement or list after it."""

    number: int
    position: int
    """Among its passage's candidates."""
    statements: tuple[Statement, ...]
    language: str
    paragraph: int
    part: int
    """How many of its passage's headings come before it."""
    role: Role

    @property
    def is_row(self) -> bool:
        return self.statements[0].is_row

    @property
    def is_header(self) -> bool:
        return bool(_HEADER_LINE.match(self.text))

    @property
    def is_record(self) -> bool:
        """A row, or code with no introduction: one of many that differ in a word or two."""
        return self.is_row or self.statements[0].is_code

    @property
    def is_complete(self) -> bool:
        """Not so a heading, a caption or an introduction whose sequel is missing."""
        last = self.statements[-1]
        return bool(last.is_row or last.is_code or last.marker or _ENDS_SENTENCE.search(last.text))

    @property
    def text(self) -> str:
        lines = [self.statements[0].columns, *(statement.text for statement in self.statements)]
        return " ".join(filter(None, lines))


def candidates_of(number: int, passage: Passage, language: str | None = None) -> list[Candidate]:
    parts = parts_of(passage)
    paragraphs = [match.end() for match in _NEW_PARAGRAPH.finditer(passage.text)]

    def part_of(statement: Statement) -> int:
        return bisect_right(parts, statement.span[0], key=lambda part: part[0]) - 1

    groups: list[list[Statement]] = []
    for statement in statements_of(passage):
        is_alike = groups and parts[part_of(groups[-1][-1])][1] in (
            "",
            parts[part_of(statement)][1],
        )
        if is_alike and _goes_on(groups[-1], statement):
            groups[-1].append(statement)
        else:
            groups.append([statement])
    language = language or language_of(passage.text)
    candidates = []
    for at, group in enumerate(groups):
        paragraph, part = bisect_right(paragraphs, group[-1].span[0]), part_of(group[-1])
        role = parts[part][1]
        candidates.append(Candidate(number, at, tuple(group), language, paragraph, part, role))
    return candidates


def _goes_on(group: list[Statement], statement: Statement) -> bool:
    if statement.is_code:
        return group[-1].leads_in
    if statement.is_row or sum(len(s.text) for s in [*group, statement]) > LONGEST_QUOTE:
        return False
    introduces_list = statement.marker and group[0].leads_in
    return bool(introduces_list) or (group[-1].leads_in and len(group) < 3)


def opening_candidates(question: str, sources: Mapping[int, Passage]) -> list[Candidate] | None:
    """The first statements of each document that is meant as a whole; None for other questions."""
    documents: dict[tuple[str, str | None], list[int]] = {}
    for number, passage in sources.items():
        documents.setdefault((passage.source, passage.place.part), []).append(number)
    if readings := writings_meant(question):
        meant = [
            numbers
            for (source, _), numbers in documents.items()
            if any(reading.passes(sources[numbers[0]].identity, source) for reading in readings)
            and may_be_writing(question, sources[numbers[0]].identity)
        ][:MOST_WRITINGS]
    elif files := documents_meant(question, (source for source, _ in documents)):
        meant = [[n for n in sources if sources[n].source == source] for source in files]
    else:
        return None
    chosen: list[Candidate] = []
    for numbers in meant:
        in_order = sorted(numbers, key=lambda number: _position(sources[number]))
        found = next(filter(None, (candidates_of(n, sources[n]) for n in in_order)), [])
        room = max(OPENING_ROOM // len(meant), LEAST_OPENING)
        for index, candidate in enumerate(c for c in found if not c.is_header):
            room -= len(candidate.text)
            if index and (room < 0 or candidate.statements[-1].leads_in):
                break
            chosen.append(candidate)
    return chosen if chosen or readings else None


def _position(passage: Passage) -> tuple[int, ...]:
    return passage.page or 0, *(passage.place.lines or passage.place.rows or (0,))[:1]
