"""Pick, from a few short texts, those that bear on a question."""

import math
from collections import Counter
from dataclasses import replace

from ingest.document import Passage
from ingest.encoders import load_reranker
from ingest.words import language_of, terms

JUDGED = 12
LEAST_RELEVANCE = 0.002
LEAST_COVERAGE = 0.3


def recall(question: str, passages: list[Passage], limit: int) -> list[Passage]:
    """Kept are those that share much of its wording, or that the reranker sees some answer in."""
    coverage = dict(zip(passages, _coverage(question, passages), strict=True))
    candidates = sorted(passages, key=lambda passage: -coverage[passage])[:JUDGED]
    reranker = load_reranker()
    readable = [p for p in candidates if reranker.can_read(question) and reranker.can_read(p.text)]
    logits = reranker.score(question, [passage.text for passage in readable])
    relevance = {p: 1 / (1 + math.exp(-logit)) for p, logit in zip(readable, logits, strict=True)}
    kept = [
        replace(p, relevance=relevance.get(p), score=coverage[p] + relevance.get(p, 0))
        for p in candidates
        if coverage[p] >= LEAST_COVERAGE or relevance.get(p, 0) >= LEAST_RELEVANCE
    ]
    return sorted(kept, key=lambda passage: -passage.score)[:limit]


def _coverage(question: str, passages: list[Passage]) -> list[float]:
    languages = [language_of(passage.text) for passage in passages]
    asked = {language: set(terms(question, language)) for language in set(languages)}
    shared = [
        asked[language].intersection(terms(passage.text, language))
        for passage, language in zip(passages, languages, strict=True)
    ]
    holders = Counter(term for found in shared for term in found)
    return [
        sum(holders[term] ** -0.25 for term in found) / max(1, len(asked[language]))
        for found, language in zip(shared, languages, strict=True)
    ]
