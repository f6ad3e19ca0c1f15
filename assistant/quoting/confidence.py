"""Whether a text answers the question at all."""

import math
from collections.abc import Sequence
from statistics import fmean

from assistant.citations.statements import in_context
from assistant.quoting.wording import asked_words, shares_of, together
from ingest.document import Passage
from ingest.words import language_of

WORDING_IN_LOGITS = 3.0
"""What having all of the question's words adds to the reranker's judgement."""
LEAST_LOGIT = -2.0
FULL_QUESTION = 5
"""With fewer words than this, even the right text is judged low, so the bar comes down."""
NEARLY_ALL = 0.9
"""A text with this much of the question answers it whatever the reranker says, which knows little
of key words, identifiers and rows of figures."""


def logit(relevance: float) -> float:
    clipped = min(max(relevance, 1e-6), 1 - 1e-6)
    return math.log(clipped / (1 - clipped))


def convinces(share: float, words: int, logits: Sequence[float]) -> bool:
    """From the share of the question's words that a text has, and any judgements of it."""
    words = max(words, 1)
    if logits:
        bar = LEAST_LOGIT - 3 * math.log(max(FULL_QUESTION / words, 1))
        return share >= NEARLY_ALL or fmean(logits) + WORDING_IN_LOGITS * share >= bar
    # The longer the question, the less of it a text has by chance.
    return share >= max(0.25, 0.6 - 0.11 * math.log(words))


def looks_weak(question: str, passages: Sequence[Passage]) -> bool:
    """From what the search has already found out, so that it delays no request."""
    texts = [(in_context(p), language_of(p.text)) for p in passages]
    return not any(
        convinces(
            together(shares),
            len(asked_words(question, language)),
            [] if passage.relevance is None else [logit(passage.relevance)],
        )
        for passage, (_, language), shares in zip(
            passages, texts, shares_of(question, texts), strict=True
        )
    )
