"""What speaks for each statement of a document, as named terms that `weights` adds up."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from assistant.jobs.review.documents import DocumentText
from assistant.jobs.review.quoting import weights
from assistant.jobs.review.quoting.asked import Asked, local_embedder, share_of
from assistant.providers.quote.candidates import Candidate, candidates_of
from ingest import Passage
from ingest.encoders.local import Vectors
from ingest.text.terms import terms

_DEFINED = re.compile(
    r'.{0,60}?["“]([^"“”]{1,60})["”],? '
    r"(?:shall |will )?(?:means?|refers? to|ha(?:s|ve) the meaning)\b"
)


@dataclass(frozen=True, slots=True)
class Quotable:
    candidate: Candidate
    passage: Passage
    stems: Counter[str]
    vector: Vectors

    @property
    def in_context(self) -> str:
        return ": ".join([*self.passage.place.headings[-1:], self.candidate.text])


@dataclass(slots=True, eq=False)
class Option:
    """A statement as an answer to one question."""

    quotable: Quotable
    terms: dict[str, float] = field(default_factory=dict)
    score: float = 0.0


def best_of(options: Sequence[Option], factors: Mapping[str, float], count: int) -> list[Option]:
    """Score them all by these factors."""
    for option in options:
        option.score = sum(factor * option.terms.get(name, 0) for name, factor in factors.items())
    return sorted(options, key=lambda each: -each.score)[:count]


class DocumentRating:
    """It splits and embeds a passage once, and only if some question has a use for it."""

    def __init__(self, text: DocumentText) -> None:
        self._text = text
        self._quotables: dict[int, list[Quotable]] = {}

    def options(self, asked: Asked, ranking: Sequence[int]) -> list[Option]:
        """From the best passages, and from the first, which says what the document is."""
        positions = sorted({0, *ranking[: weights.PASSAGES]} if ranking else ())
        self._prepare([at for at in positions if at not in self._quotables])
        options = [each for at in positions for each in self._rated(asked, self._quotables[at])]
        # A fragment seldom answers, but in a plainly written document every sentence is short.
        lengths = [len(each.quotable.candidate.text) for each in options]
        full = min(weights.FULL_LENGTH, max(lengths, default=0))
        for option, length in zip(options, lengths, strict=True):
            option.terms["short"] = math.log(min(length / full, 1))
        return options

    def _prepare(self, positions: Sequence[int]) -> None:
        text = self._text
        self._quotables |= {at: [] for at in positions}
        found = [
            c for at in positions for c in candidates_of(at, text.passages[at], text.languages[at])
        ]
        vectors = local_embedder().embed([each.text for each in found]) if found else ()
        for each, vector in zip(found, vectors, strict=True):
            stems = Counter(terms(each.text, "english"))
            self._quotables[each.number].append(
                Quotable(each, text.passages[each.number], stems, vector)
            )

    def _rated(self, asked: Asked, quotables: Sequence[Quotable]) -> list[Option]:
        if not quotables:
            return []
        heading = Counter(terms(" ".join(quotables[0].passage.place.headings[-1:]), "english"))
        passage = share_of(asked.words, sum((each.stems for each in quotables), heading))
        cosines = [float(each.vector @ asked.vector) for each in quotables]
        return [
            Option(
                each,
                {
                    "base": 1,
                    "meaning": cosine,
                    "meaning nearby": max(cosines),
                    "words": share_of(asked.words, each.stems),
                    "words nearby": passage,
                    "definition": _is_unasked_definition(asked, each.candidate.text),
                },
            )
            for each, cosine in zip(quotables, cosines, strict=True)
        ]


def _is_unasked_definition(asked: Asked, text: str) -> bool:
    """A definition is full of its subject's words, but answers only a question about its term."""
    if not (defined := _DEFINED.match(text)):
        return False
    term = terms(f"{defined[1]} mean meaning meant define definition", "english")
    return not asked.words.keys() <= set(term)
