"""Score candidate passages. Each signal is a named term, and the terms add up.

The weights were chosen on all the labelled sets together; see docs/benchmarks.md.
"""

import math
from collections.abc import Sequence

import numpy as np

from assistant.retrieval.asking import Asked
from assistant.retrieval.lexical import Lexicon, Scores, pairs_in_text, words_in
from assistant.retrieval.naming import Naming
from ingest.encoders import load_reranker
from ingest.store.texts import StoredPassage
from ingest.words import language_of

CONTEXT = 0.35
PAIRS = 0.3
PAGE_LEAD = 1.3
TEXT_LEAD = 0.4
DOCUMENT = 0.7
MEANING = 1.5
NAMED = 0.8
FIGURES = 0.25
TURN_CONTEXT = 0.6
TOPIC = 2.0
TURN_WORDS = 1.4
TURN_MEANING = 0.6
CITED = 0.15
RERANKER = 0.04
RERANKED = 14
WEAK_MATCH = 6
"""Added to the best keyword score before dividing by it, so that a poor best stays poor."""
NEED_BIAS = 1.0
_TABLE_DIGITS = 0.2


class Ranking:
    def __init__(self, asked: Asked, passages: Sequence[StoredPassage]) -> None:
        self.asked = asked
        self.passages = passages
        self.terms: dict[str, Scores] = {}
        self.relevance: dict[int, float] = {}
        self._ids = [passage.id for passage in passages]
        self._best_match = 0.0
        self._need_of_history = 0.0

    @property
    def total(self) -> Scores:
        return sum(self.terms.values(), np.zeros(len(self.passages)))

    def best(self, count: int) -> list[int]:
        return [int(index) for index in np.argsort(-self.total, kind="stable")[:count]]

    def add_keywords(self, lexicon: Lexicon) -> None:
        words = self.asked.words
        text = lexicon.scores(words_in("text", words), self._ids)
        self._best_match = float(text.max())
        lead_weights = [PAGE_LEAD if p.section_place.page else TEXT_LEAD for p in self.passages]
        contents = [passage.content for passage in self.passages]
        parts = {
            "words": text,
            "phrases": lexicon.scores(pairs_in_text(self.asked.sequence, words, PAIRS), self._ids),
            "headings": lexicon.scores(words_in("context", words, CONTEXT), self._ids)
            + lexicon.scores(words_in("lead", words), self._ids) * lead_weights,
            "document": DOCUMENT * lexicon.group_scores(words, "content", contents),
        }
        scale = np.sum(list(parts.values()), axis=0).max() + WEAK_MATCH
        self.terms |= {name: scores / scale for name, scores in parts.items()}

    def add_meaning(self, cosines: Scores) -> None:
        self.terms["meaning"] = MEANING * cosines

    def add_priors(self) -> None:
        self.terms["named"] = self._named(self.asked.naming)
        if self.asked.wants_figure:
            shares = np.array([_digit_share(passage.body) for passage in self.passages])
            self.terms["figures"] = FIGURES * np.minimum(shares / _TABLE_DIGITS, 1)

    def _named(self, naming: Naming) -> Scores:
        return np.array([NAMED * naming.strengths.get(p.content, 0) for p in self.passages])

    def add_history(self, lexicon: Lexicon, cosines: Scores | None, cited: set[int]) -> None:
        """Earlier turns count as far as the question is vague, or finds what they were about."""
        asked = self.asked
        queries = [
            *words_in("text", asked.turn_words),
            *words_in("context", asked.turn_words, TURN_CONTEXT),
        ]
        sections = [passage.section for passage in self.passages]
        match = lexicon.scores(queries, self._ids)
        match += TOPIC * lexicon.group_scores(asked.topic_words, "section", sections)
        match /= match.max() + WEAK_MATCH
        same_topic = float(match[self.best(3)].mean())
        self._need_of_history = _sigmoid(NEED_BIAS - self._best_match / 10 + 4 * same_topic)
        score = TURN_WORDS * match + self._named(asked.earlier_naming)
        score += CITED * np.array([passage.content in cited for passage in self.passages])
        if cosines is not None:
            score += TURN_MEANING * cosines
        self.terms["history"] = self._need_of_history * score

    def add_reranker(self) -> None:
        """It reads English only, and sees the question without its history."""
        best = self.best(RERANKED)
        judged = [index for index in best if self.passages[index].language == "english"]
        if not judged or language_of(self.asked.text) != "english":
            return
        texts = [self.passages[index].text for index in judged]
        logits = np.array(load_reranker().score(self.asked.text, texts))
        self.relevance = {i: _sigmoid(logit) for i, logit in zip(judged, logits, strict=True)}
        gains = np.zeros(len(self.passages))
        gains[best] = np.median(logits) - logits.min()
        gains[judged] = logits - logits.min()
        self.terms["reranker"] = RERANKER * (1 - 0.8 * self._need_of_history) * gains


def _digit_share(text: str) -> float:
    return sum(map(text.count, "0123456789")) / max(len(text), 1)


def _sigmoid(value: float) -> float:
    return (1 + math.tanh(value / 2)) / 2
