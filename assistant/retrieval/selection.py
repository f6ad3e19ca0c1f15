"""From ranked candidates to the passages shown: whole paragraphs, and nothing said twice."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from assistant.retrieval import weights
from assistant.retrieval.ranking import Ranking
from ingest import StoredPassage, Texts

NEAR_COPY_OVERLAP = 0.85
COMPLETED = 2
"""So many of the best passages grow to the ends of their paragraphs."""
JOINED = 10
"""Once so many are chosen, no neighbour joins them. So asking for more does not change them."""
LONGEST_RUN = 3

_WORD = re.compile(r"\w+")
_ENDS_PARAGRAPH = re.compile(r"\n[ \t]*\n\s*\Z")


@dataclass
class Choice:
    run: list[StoredPassage]
    """Neighbours, in order."""
    explanation: dict[str, float]
    relevance: float | None

    @property
    def joined(self) -> StoredPassage:
        return replace(self.run[0], body="".join(passage.body for passage in self.run))

    @cached_property
    def words(self) -> set[str]:
        return set(_WORD.findall(self.joined.body.lower()))

    def absorb(self, passage: StoredPassage) -> bool:
        first, last = self.run[0], self.run[-1]
        if passage.section != first.section or len(self.run) >= LONGEST_RUN:
            return False
        if passage.id not in (first.id - 1, last.id + 1):
            return False
        self.run.insert(0 if passage.id < first.id else len(self.run), passage)
        return True


def select(ranking: Ranking, texts: Texts, limit: int) -> list[Choice]:
    passages = ranking.passages
    totals = ranking.total
    pages = np.array([passage.page_key for passage in passages])
    penalties = np.zeros(len(passages))
    copies: set[int] = set()
    chosen: list[Choice] = []
    shown: set[int] = set()
    while len(chosen) < limit and np.isfinite(totals).any():
        index = int(np.argmax(totals - penalties))
        passage = passages[index]
        terms = {name: float(scores[index]) for name, scores in ranking.terms.items()}
        terms["repetition"] = -float(penalties[index])
        explanation = {name: value for name, value in terms.items() if value}
        choice = Choice([passage], explanation, ranking.relevance.get(index))
        if index not in copies and any(_is_near_copy(choice, other) for other in chosen):
            copies.add(index)
            penalties[index] += weights.NEAR_COPY_PENALTY
            continue
        totals[index] = -np.inf
        if passage.id in shown:
            continue
        penalties[pages == pages[index]] += weights.SAME_PAGE_PENALTY
        if len(chosen) >= JOINED or not any(other.absorb(passage) for other in chosen):
            if len(chosen) < COMPLETED:
                _complete_paragraph(choice, texts, shown)
            chosen.append(choice)
        shown.update(each.id for each in choice.run)
    return chosen


def _is_near_copy(one: Choice, other: Choice) -> bool:
    """Two texts that differ in a number are two facts, however alike they look."""
    different = one.words ^ other.words
    allowed = (1 - NEAR_COPY_OVERLAP) * len(one.words | other.words)
    return len(different) <= allowed and all(word.isalpha() for word in different)


def _complete_paragraph(choice: Choice, texts: Texts, shown: set[int]) -> None:
    """A page's text does not show where paragraphs end, so pages are left as they are."""
    [passage] = choice.run
    if passage.kind != "prose" or passage.section_place.page:
        return
    numbers = set(range(passage.id - LONGEST_RUN + 1, passage.id + LONGEST_RUN)) - shown
    nearby = sorted(texts.passages(numbers), key=lambda other: abs(other.id - passage.id))
    for other in nearby:
        earlier = other if other.id < passage.id else choice.run[-1]
        if not _ENDS_PARAGRAPH.search(earlier.body):
            choice.absorb(other)
