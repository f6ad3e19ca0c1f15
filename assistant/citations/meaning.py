"""Whether the sources say what a clause says, by an entailment model and by its new words."""

import math
import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import TYPE_CHECKING

from assistant.analysis.statements import words_of
from assistant.citations.evidence import Evidence, SourceLine, phrases

if TYPE_CHECKING:
    from ingest.encoders.entailment import EntailmentModel

MOST_PREMISES = 4
NEIGHBOURS = 2
ENTAILED = 0.5
CONTRADICTED, SAME_SUBJECT = 0.98, 0.2
CONTRADICTED_IF_RETOLD, RETOLD = 0.7, 0.7
"""Each is a probability of contradiction, and the share of a clause's words that one statement must
then have. The model finds unrelated texts at odds, so with fewer words it must be surer."""
LEAST_NOVELTY = 1.5
GREATEST_SURPRISE = 5

Located = tuple[Evidence, SourceLine]


@dataclass(frozen=True, slots=True)
class Meaning:
    is_entailed: bool = False
    contradicted_by: Located | None = None
    doubt: float = 0
    """How unlikely the model finds it, times how much of its wording is new. From 0 to about 3."""


def content_words(text: str, language: str) -> set[str]:
    return {word for word in words_of(text, language) if word.isalpha()}


def share_held(words: Set[str], sources: Sequence[Evidence]) -> float:
    return sum(any(word in source.words for source in sources) for word in words) / (
        len(words) or 1
    )


def premises_for(words: Set[str], sources: Sequence[Evidence]) -> list[Located]:
    """The statement with most of the words, and then those that best supply the rest."""
    every = [(source, statement) for source in sources for statement in source.statements]
    holders = {word: sum(word in statement.words for _, statement in every) for word in words}
    left = {word: count**-0.5 for word, count in holders.items() if count}

    def gain(located: Located) -> tuple[float, int, int]:
        held = located[1].words
        return math.fsum(left[w] for w in held & left.keys()), len(held & words), -len(held)

    chosen: list[Located] = []
    while every and len(chosen) < MOST_PREMISES and (left or not chosen):
        chosen.append(max(every, key=gain))
        left = {word: weight for word, weight in left.items() if word not in chosen[-1][1].words}
    return chosen


def novelty(text: str, known: Sequence[Evidence], model: "EntailmentModel") -> float:
    """The words that no source has, rare ones counting most."""
    written = set(re.findall(r"[^\W\d_]{2,}", text.lower()))
    stems = {word: content_words(word, "english") for word in written}
    return math.fsum(
        model.rarity(w) for w, stem in stems.items() if stem and not share_held(stem, known)
    )


def meaning_of(
    text: str, sources: Sequence[Evidence], known: Sequence[Evidence], model: "EntailmentModel"
) -> Meaning:
    """`known` are the texts whose words are not new, such as the sources and the question."""
    words = content_words(text, "english")
    if not words or not (chosen := premises_for(words, sources)):
        return Meaning()
    source, best = chosen[0]
    if len(phrases(text)) == 1:  # Given two rows, the model lets a cell of one go with the other.
        chosen = [each for each in chosen if each[1] is best or not each[1].is_row]
    text = f"{text.rstrip('.')}."
    in_order = sorted(chosen, key=lambda each: (sources.index(each[0]), each[1].span))
    close = model.judge(" ".join(statement.text for _, statement in in_order), text)
    share = len(words & best.words) / len(words)
    if (share >= SAME_SUBJECT and close.contradiction >= CONTRADICTED) or (
        share >= RETOLD
        and close.contradiction >= CONTRADICTED_IF_RETOLD
        and model.judge(best.text, text).contradiction >= CONTRADICTED_IF_RETOLD
    ):
        return Meaning(contradicted_by=chosen[0])
    at = source.statements.index(best)
    around = source.statements[max(0, at - NEIGHBOURS) : at + NEIGHBOURS + 1]
    around = [each for each in around if each is best or not each.is_row]
    entailment = close.entailment
    for premise in (" ".join([source.title, *(each.text for each in around)]).strip(), best.text):
        if entailment < ENTAILED:
            entailment = max(entailment, model.judge(premise, text).entailment)
    if entailment >= ENTAILED:
        # With nothing to go on, the model accepts whatever is vague.
        return Meaning(is_entailed=share_held(words, known or sources) >= SAME_SUBJECT)
    surprise = min(-math.log(entailment + 1e-9) / GREATEST_SURPRISE, 1)
    new = LEAST_NOVELTY + novelty(text, known, model)
    return Meaning(doubt=surprise * new / math.sqrt(len(words) + 5))
