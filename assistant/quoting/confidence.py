"""Whether the passages answer the question at all."""

import math
from collections.abc import Sequence

from assistant.citations.evidence import context_of
from assistant.citations.statements import words_of
from ingest.document import Passage
from ingest.words import language_of


def logit(relevance: float) -> float:
    clipped = min(max(relevance, 1e-6), 1 - 1e-6)
    return math.log(clipped / (1 - clipped))


def coverage(question: str, passage: Passage) -> float:
    language = language_of(passage.text)
    asked = words_of(question, language)
    held = words_of(f"{context_of(passage)} ; {passage.text}", language)
    return len(asked & held) / max(1, len(asked))


def looks_weak(question: str, passages: Sequence[Passage]) -> bool:
    return not any((p.relevance or 0) > 0.3 or coverage(question, p) >= 0.5 for p in passages)
