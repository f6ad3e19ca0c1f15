"""Questions such as "What does clause 2.2 say?", which the text under that number answers."""

import re
from collections.abc import Mapping
from itertools import takewhile

from assistant.analysis.statements import context_of, in_context
from assistant.providers.quote.candidates import Candidate, candidates_of
from assistant.providers.quote.quotable import LONGEST_QUOTE
from ingest import Passage
from ingest.text.terms import terms

_KIND = r"(?:clause|section|article|paragraph|item|rule|§|ziffer|artikel|abschnitt)"
_REFERENCE = re.compile(rf"(?:{_KIND} ?|(?<![\d.])(?=\d+\.\d))(\d+(?:\.\d+)*)", re.IGNORECASE)
_NUMBERED = re.compile(
    rf"(?:{_KIND} ?|(?=\d+\.|\d+ (?-i:[A-Z])))(\d+(?:\.\d+)*)(?=[.:)]? (?-i:(?![a-z%]))|$)", re.I
)
_FILLING = "say said state provide cover contain mean read show tell quote please text sagt steht"


def clause_candidates(question: str, sources: Mapping[int, Passage]) -> list[Candidate] | None:
    """The start of the clause; empty if no source has its number; None for any other question."""
    if not (reference := _REFERENCE.search(question)):
        return None
    rest = question[: reference.start()] + " " + question[reference.end() :]
    words = set(terms(rest, "english")) - set(terms(_FILLING, "english"))
    for number, passage in sources.items():
        is_meant = words <= set(terms(context_of(passage), "english"))
        if is_meant and (found := _under(reference[1], number, passage)):
            return _opening(found)
    is_mentioned = any(reference[1] in in_context(passage) for passage in sources.values())
    return None if words or is_mentioned else []


def _under(clause: str, number: int, passage: Passage) -> list[Candidate]:
    candidates = candidates_of(number, passage)
    if clause in map(_number_of, [*passage.place.headings, passage.place.clause or ""]):
        return candidates
    numbers = [_number_of(c.statements[0].marker + c.statements[0].text) for c in candidates]
    # In a table, a figure at the start of a line is an amount.
    if clause not in numbers or candidates[first := numbers.index(clause)].is_row:
        return []
    within = takewhile(lambda n: not n or n.startswith(f"{clause}."), numbers[first + 1 :])
    return candidates[first : first + 1 + len(list(within))]


def _number_of(line: str) -> str:
    match = _NUMBERED.match(line)
    return match[1] if match else ""


def _opening(candidates: list[Candidate]) -> list[Candidate]:
    room = LONGEST_QUOTE
    for count, candidate in enumerate(candidates):
        room -= len(candidate.text)
        if count and room < 0:
            return candidates[:count]
    return candidates
