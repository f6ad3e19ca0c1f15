"""Where notes or versions disagree, the later one leads."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.analysis.confidence import logits_of
from assistant.analysis.superseding import (
    LEAST_LOGIT,
    disagrees,
    is_other_version,
    may_supersede,
    recency,
    wants_the_latest,
)
from assistant.retrieval import weights
from ingest import Passage


def with_latest_first(question: str, passages: Sequence[Passage]) -> list[Passage]:
    if not passages or not wants_the_latest(question):
        return list(passages)
    best = passages[0]
    rivals = [each for each in passages[1 : weights.RIVALS] if _supersedes(question, each, best)]
    if not rivals:
        return list(passages)
    latest = max(rivals, key=lambda each: recency(each, best))
    explanation = latest.explanation | {"later": best.score - latest.score}
    lifted = replace(latest, score=best.score, explanation=explanation)
    return [lifted, *(each for each in passages if each is not latest)]


def _supersedes(question: str, passage: Passage, best: Passage) -> bool:
    if not may_supersede(passage, best):
        return False
    if is_other_version(passage, best) and passage.score >= best.score * weights.RIVAL:
        return True
    logits = logits_of(passage)
    if passage.score < best.score * (weights.JUDGED_RIVAL if logits else weights.RIVAL):
        return False
    return disagrees(question, passage, passage.text, best.text, max(logits, default=LEAST_LOGIT))
