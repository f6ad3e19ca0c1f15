"""Questions that a number answers: "What does clause 2.2 say?", "What's new in 2.1?"."""

import re
from collections.abc import Mapping
from itertools import takewhile

from assistant.analysis.statements import context_of, in_context
from assistant.analysis.versions import version_heading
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
_RELEASE = re.compile(
    r"\b(?:chang|new|release|add|fix)\w*.{0,40}?(?<![\d.])(\d+(?:\.\d+)+)", re.IGNORECASE
)
_OF_RELEASES = "changed new released added fixed notes version v"


def clause_candidates(question: str, sources: Mapping[int, Passage]) -> list[Candidate] | None:
    """The start of the clause; empty if no source has its number; None for any other question."""
    if release := _release_candidates(question, sources):
        return release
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


def _release_candidates(question: str, sources: Mapping[int, Passage]) -> list[Candidate]:
    """What a changelog has under the version, if nothing else is asked."""
    if not (release := _RELEASE.search(question)):
        return []
    rest = question[: release.start(1)] + " " + question[release.end(1) :]
    words = set(terms(rest, "english")) - set(terms(f"{_FILLING} {_OF_RELEASES}", "english"))
    version = version_heading(release[1])
    entries = [
        (own, passage.source, passage.place.lines or (0,), number)
        for number, passage in sources.items()
        for own in map(version_heading, passage.place.headings)
        if own[: len(version)] == version
        and words <= set(terms(f"{passage.source} {context_of(passage)}", "english"))
    ]
    first = min(entries)[:2] if entries else None  # "2.1" is 2.1.0 before it is 2.1.4.
    numbers = [entry[-1] for entry in sorted(entries) if entry[:2] == first]
    return _opening([each for n in numbers for each in candidates_of(n, sources[n])])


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
