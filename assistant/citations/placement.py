"""Whether a figure is taken from the row, the column or the phrase that its claim names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import or_

from assistant.analysis.statements import Span
from assistant.citations.amounts import ANY_SIGN, agrees
from assistant.citations.evidence import Evidence, Fact, FigureLabel, phrases
from assistant.citations.figures import Figure, figures_in
from assistant.citations.vocabulary import MONTHS

Words = frozenset[str]

_COMPARING = re.compile(r"\W*(?:from|than|vs|versus|compared|against|over|since)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Mention:
    """A figure where an answer has it."""

    figure: Figure
    phrase: str
    """The words that are surely about it."""
    surroundings: tuple[str, ...]
    """Words that may be, nearest first: earlier phrases, a list's lead-in, the question."""
    sentence: str
    verb: str = ""
    """What comes before it, if it is where something rose or fell to."""


def mention(figure: Figure, text: str, heading: str, wider: Sequence[str]) -> Mention:
    sentence = f"{heading} {text}".strip()
    if "respectively" in text:
        return Mention(figure, sentence, (), sentence)
    spans = _whole_labels(text)
    start, end = next(span for span in spans if span[1] > figure.start)
    earlier = [text[slice(*span)] for span in reversed(spans) if span[1] <= start]
    is_destination = earlier and text.startswith("to ", start)
    verb = next((p for p in earlier if not _COMPARING.match(p)), "") if is_destination else ""
    # In "up from 4,310" the figure is not of the year that is named, nor is 2023 in "up from 2023".
    around = [phrase for phrase in earlier if not _COMPARING.match(phrase)]
    around = [] if _COMPARING.match(text, start) and start else [*around, *wider]
    return Mention(figure, f"{heading} {text[start:end]}", tuple(around), sentence, verb)


def _whole_labels(text: str) -> list[Span]:
    """Phrases, except that "and" parts two figures and not "research and development"."""
    spans: list[Span] = []
    for start, end in phrases(text):
        sides = [text[slice(*span)] for span in (*spans[-1:], (start, end))]
        parts_figures = all(any(each.is_amount for each in figures_in(side)) for side in sides)
        if spans and not parts_figures and text.startswith(("and ", "or "), start):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def is_named(said: Mention, cell: Fact, source: Evidence) -> bool:
    words = source.naming_words(" ".join([said.sentence, *said.surroundings]))
    labels = cell.row.words | {word for word in cell.column.words if word.isalpha()}
    return not labels or bool(labels & words)


def rival_of(said: Mention, fact: Fact, source: Evidence, stated: Sequence[Figure]) -> Fact | None:
    """The figure that the source has for what the claim names, if that is not this `fact`.

    A rival that the answer has `stated` too is no sign of a slip, unless the very phrase names it.
    """
    if fact.statement is None or fact.figure.in_name:
        return None
    contexts = [said.phrase, *(said.surroundings if fact.table is not None else ())]
    named = list(accumulate(map(source.naming_words, contexts), or_))
    for rivals in _rivals(said.figure, fact, source):
        for distance, words in enumerate(named):
            excuses = [figure for figure in stated if distance or figure.text in said.phrase]
            for rival, own, other in rivals:
                if _prefers(words, other, own, in_prose=fact.table is None) and not any(
                    agrees(figure, rival.figure, ANY_SIGN) for figure in excuses
                ):
                    return rival
            if any(words & (own - other.words) for _, own, other in rivals):
                break
    return None


def _prefers(words: Words, other: FigureLabel, own: Words, *, in_prose: bool) -> bool:
    """Whether the words have what sets the other heading apart, and nothing of ours alone."""
    if words & (own - other.words):
        return False
    apart = (part - own for part in other.parts)
    return any(len(part & words) > (0 if in_prose else len(part) / 2) for part in apart)


def _rivals(
    claimed: Figure, fact: Fact, source: Evidence
) -> Iterator[list[tuple[Fact, Words, FigureLabel]]]:
    """Other figures of its kind: each with the words that name the fact, and its own heading."""
    others = [
        other
        for other in source.facts
        if other.statement and other.table == fact.table
        if other.table is None
        or other.position == fact.position
        or other.statement is fact.statement
        if _is_alike(claimed, other, fact) and not agrees(claimed, other.figure, ANY_SIGN)
    ]
    if fact.table is None:
        whole = fact.statement.words if fact.statement else frozenset()
        yield [
            (o, fact.row.words if o.statement is fact.statement else whole, o.row) for o in others
        ]
    else:
        yield [(o, fact.row.words, o.row) for o in others if o.statement is not fact.statement]
        yield [(o, fact.column.words, o.column) for o in others if o.position != fact.position]


def _is_alike(claimed: Figure, other: Fact, fact: Fact) -> bool:
    """Whether the claim could as well have had the other's figure."""
    given = other.figure
    if (claimed.is_year, claimed.percent) != (given.is_year, given.percent) or given.in_name:
        return False
    if claimed.is_year or claimed.percent:
        return True
    if other.table is None:
        same_things = claimed.next_word == given.next_word != ""
        same_things |= claimed.next_word in MONTHS and given.next_word in MONTHS
        return claimed.currency == given.currency and (same_things or bool(claimed.currency))
    is_period = any(map(str.isdigit, other.column.text))
    if other.position == fact.position or is_period:
        return True
    return claimed.currency == given.currency and bool(claimed.unit) == bool(given.unit)
