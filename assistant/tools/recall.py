"""Pick, from a few short texts, those that bear on a question."""

from dataclasses import replace

from assistant.analysis.word_overlap import abridged, shares_of, together
from ingest import Passage
from ingest.encoders import load_reranker, reranker_reads, sigmoid
from ingest.text.language import language_of

JUDGED = 12
LEAST_RELEVANCE = 0.002
LEAST_SHARE = 0.25


def recall(question: str, passages: list[Passage], limit: int) -> list[Passage]:
    """Kept are those that share much of its wording, or that the reranker sees some answer in."""
    asked_in, languages = language_of(question), {p: language_of(p.text) for p in passages}
    shares = shares_of(question, [(p.text, languages[p]) for p in passages])
    share = dict(zip(passages, map(together, shares), strict=True))
    candidates = sorted(passages, key=lambda passage: -share[passage])[:JUDGED]
    readable = [p for p in candidates if reranker_reads(asked_in, languages[p])]
    logits = (
        load_reranker().score(abridged(question), [p.text for p in readable]) if readable else []
    )
    relevance = {p: sigmoid(logit) for p, logit in zip(readable, logits, strict=True)}
    kept = [
        replace(p, relevance=relevance.get(p), score=share[p] + relevance.get(p, 0))
        for p in candidates
        if share[p] >= LEAST_SHARE or relevance.get(p, 0) >= LEAST_RELEVANCE
    ]
    return sorted(kept, key=lambda passage: -passage.score)[:limit]
