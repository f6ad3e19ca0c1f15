"""How much to quote around a statement: all of its clause, its remedy, its steps or its example."""

import re
from collections.abc import Sequence

from assistant.providers.quote.candidates import Candidate
from assistant.providers.quote.rating import Rated

LONG_QUESTION = 25
"""Words. Whoever writes so many is describing a case, and not asking for one fact."""

_WANTS_METHOD = re.compile(r"\bhow (?:to|(?:do|can|should) (?:I|we|you))\b|\bsteps\b", re.I)
_CLAUSE_NUMBER = re.compile(r"(?:\d+(?:\.\d+)+\.?|\([a-z]{1,3}\)|(?:§|Section) ?[\d.]+) [A-Z]")


def wants_explanation(question: str) -> bool:
    return bool(_WANTS_METHOD.search(question)) or len(question.split()) >= LONG_QUESTION


def whole_of(question: str, rated: Rated, among: Sequence[Rated]) -> list[Candidate]:
    """The candidates that are best read with the rated one, which is among them."""
    chosen, passage = rated.candidate, rated.passage
    if chosen.role == "problem":
        return [chosen, *_remedy_for(rated, among)]
    others = [each.candidate for each in among if each.candidate.number == chosen.number]
    if chosen.is_record and chosen.role != "remedy":
        return [chosen]
    part = [each for each in others if each.part == chosen.part]
    if chosen.role in ("remedy", "cause"):
        return part
    paragraph = [each for each in part if each.paragraph == chosen.paragraph and not each.is_row]
    if passage.place.clause or _CLAUSE_NUMBER.match(paragraph[0].text):
        return paragraph
    in_full = wants_explanation(question)
    steps = [each.position for each in part if _has_step(each)]
    if in_full and steps and steps[0] - 1 <= chosen.position <= steps[-1]:
        last = others[steps[-1]].paragraph
        return [
            c for c in part if c.position >= min(steps[0], chosen.position) and c.paragraph <= last
        ]
    following = others[paragraph[-1].position + 1 :][:1]
    example = [each for each in following if each in part and each.statements[-1].is_code]
    has_code = example or paragraph[-1].statements[-1].is_code
    return [*paragraph, *example] if in_full or has_code else [chosen]


def _remedy_for(problem: Rated, among: Sequence[Rated]) -> list[Candidate]:
    """The next in its passage, or else one that stands under the same heading as it does."""
    stated, above = problem.candidate, problem.passage.place.headings[:-1]
    remedies = [r for r in among if r.candidate.role == "remedy"]
    found = [r.candidate for r in remedies if r.candidate.number == stated.number]
    found = [c for c in found if c.position > stated.position] or [
        r.candidate
        for r in remedies
        if r.passage.source == problem.passage.source
        and above
        and r.passage.place.headings[:-1] == above
    ]
    return [c for c in found if (c.number, c.part) == (found[0].number, found[0].part)]


def within(room: int, whole: Sequence[Candidate], chosen: Candidate) -> list[Candidate]:
    """From its start if that reaches the chosen one, and as far on as there is room."""
    start = 0
    end = whole.index(chosen) + 1
    while start < end - 1 and length_of(whole[start:end]) > room:
        start += 1
    while end < len(whole) and length_of(whole[start : end + 1]) <= room:
        end += 1
    while whole[end - 1] != chosen and whole[end - 1].statements[-1].leads_in:
        end -= 1
    return list(whole[start:end])


def length_of(candidates: Sequence[Candidate]) -> int:
    return len(" [10] ".join(candidate.text for candidate in candidates))


def _has_step(candidate: Candidate) -> bool:
    return any(statement.marker[:1].isdigit() for statement in candidate.statements)
