"""Whether a text answers the question at all."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean, median

from assistant.analysis.statements import in_context
from assistant.analysis.word_overlap import asked_words, shares_of, together
from ingest import Passage
from ingest.text.language import language_of

LEAST_LOGIT = -2.0
WORDING_IN_LOGITS = 3.0
"""What having all of the question's words adds to the reranker's judgement."""
NEARLY_ALL = 0.9
"""A text with this much of the question answers it whatever the reranker says, which knows little
of key words, identifiers and rows of figures."""
UNRELATED_LOGIT = -10.5
FULL_QUESTION = 5
"""With fewer words than this, the reranker judges even the right text low."""


def logits_of(passage: Passage) -> list[float]:
    """The search's own judgement of it, if it made one."""
    if passage.relevance is None:
        return []
    clipped = min(max(passage.relevance, 1e-6), 1 - 1e-6)
    return [math.log(clipped / (1 - clipped))]


def one_stands_out(passages: Iterable[Passage]) -> bool:
    """Most of what was found has no bearing on the question, so the best is no chance match."""
    others = sorted(logit for passage in passages for logit in logits_of(passage))[:-1]
    return not others or median(others) <= UNRELATED_LOGIT


def convinces(share: float, words: int, logits: Sequence[float], *, stands_out: bool) -> bool:
    """From the share of the question's words that a text has, and any judgements of it."""
    words = max(words, 1)
    if not logits:
        # The longer the question, the less of it a text has by chance.
        return share >= max(0.25, 0.6 - 0.11 * math.log(words))
    allowance = 3 * math.log(FULL_QUESTION / words) if stands_out and words < FULL_QUESTION else 0
    judgement = fmean(logits) + WORDING_IN_LOGITS * share + allowance
    return share >= NEARLY_ALL or judgement >= LEAST_LOGIT


def looks_weak(question: str, passages: Sequence[Passage]) -> bool:
    """From what the search has already found out, so that it delays no request."""
    texts = [(in_context(p), language_of(p.text)) for p in passages]
    stands_out = one_stands_out(passages)
    for passage, (_, language), shares in zip(
        passages, texts, shares_of(question, texts), strict=True
    ):
        words = len(asked_words(question, language))
        if convinces(together(shares), words, logits_of(passage), stands_out=stands_out):
            return False
    return True
