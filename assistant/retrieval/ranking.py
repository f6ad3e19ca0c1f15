"""Score candidate passages. Each signal is a named term, and the terms add up."""

from collections.abc import Sequence

import numpy as np

from assistant.retrieval import weights
from assistant.retrieval.question import ParsedQuestion
from ingest import StoredPassage
from ingest.encoders import load_reranker, reranker_reads, sigmoid
from ingest.keyword_search import Lexicon, Scores, pairs_in_text, words_in

RERANKED = 12


class Ranking:
    def __init__(self, asked: ParsedQuestion, passages: Sequence[StoredPassage]) -> None:
        self.asked = asked
        self.passages = passages
        self.terms: dict[str, Scores] = {}
        self.relevance: dict[int, float] = {}
        self.ids = [passage.id for passage in passages]
        self._best_match = 0.0
        self._need_of_history = 0.0

    @property
    def total(self) -> Scores:
        return sum(self.terms.values(), np.zeros(len(self.passages)))

    def best(self, count: int) -> list[int]:
        return [int(index) for index in np.argsort(-self.total, kind="stable")[:count]]

    def add_keywords(self, lexicon: Lexicon) -> None:
        words = self.asked.words
        text = lexicon.scores(words_in("text", words), self.ids)
        self._best_match = float(text.max())
        pairs = pairs_in_text(self.asked.sequence, words, weights.PAIRS)
        parts = {
            "words": text,
            "phrases": lexicon.scores(pairs, self.ids),
            "headings": lexicon.scores(words_in("context", words, weights.CONTEXT), self.ids),
        }
        if any(paged := [bool(p.section_place.page) for p in self.passages]):
            pages = lexicon.group_scores(words, "page", [p.page_key for p in self.passages])
            # A passage with no page is its own, so that neither kind crowds out the other.
            parts["page"] = weights.PAGE * np.where(paged, pages, text)
        scale = np.sum(list(parts.values()), axis=0).max() + weights.WEAK_MATCH
        self.terms |= {name: scores / scale for name, scores in parts.items()}

    def add_meaning(self, cosines: Scores) -> None:
        self.terms["meaning"] = weights.MEANING * _filled_in(cosines, self.total)

    def add_priors(self) -> None:
        naming = self.asked.naming
        strengths = np.array([naming.strength_of(passage) for passage in self.passages], float)
        self.terms["named"] = (weights.ABOUT if naming.subjects else weights.NAMED) * strengths
        if self.asked.wants_figure:
            shares = np.array([_digit_share(passage.body) for passage in self.passages])
            self.terms["figures"] = weights.FIGURES * np.minimum(
                shares / weights.TABLE_DIGIT_SHARE, 1
            )
            # A caption with a date has the share too, so a table counts by how many it holds.
            digits = shares * [len(p.body) * (p.kind == "table") for p in self.passages]
            self.terms["figures"] += weights.TABLE * np.minimum(digits / weights.TABLE_DIGITS, 1)

    def add_history(self, lexicon: Lexicon, cited: set[int]) -> None:
        """Earlier turns count as far as the question is vague, or finds what they were about."""
        asked = self.asked
        sections = [passage.section for passage in self.passages]
        match = lexicon.scores(words_in("text", asked.turn_words), self.ids)
        match += weights.TOPIC * lexicon.group_scores(asked.topic_words, "section", sections)
        match /= match.max() + weights.WEAK_MATCH
        own_best = self.best(3)
        same_topic = float(match[own_best].mean())
        self._need_of_history = need = sigmoid(0.5 - self._best_match / 10 + 4 * same_topic)
        score = weights.TURN_WORDS * match
        score += weights.CITED * np.array([passage.content in cited for passage in self.passages])
        if asked.naming.is_own:
            # Earlier turns may not pull the question away from a document that it names.
            score *= np.maximum(0, 1 - (self.terms["named"].max() - self.terms["named"]))
        else:
            self.terms["named"] *= need
        self.terms["history"] = need * score
        self._hedge(own_best)

    def _hedge(self, own_best: Sequence[int]) -> None:
        for index, rank in zip(own_best, weights.HEDGED_RANKS, strict=False):
            total = self.total
            self.terms["history"][index] += max(0, total[self.best(rank)[-1]] - total[index])

    def add_reranker(self) -> None:
        """It reads English only, and sees the question without its history."""
        best = self.best(RERANKED)
        judged = [index for index in best if reranker_reads(self.passages[index].language)]
        if not judged or not reranker_reads(self.asked.language):
            return
        texts = [self.passages[index].text for index in judged]
        logits = np.array(load_reranker().score(self.asked.text, texts))
        self.relevance = {i: sigmoid(logit) for i, logit in zip(judged, logits, strict=True)}
        gains = np.zeros(len(self.passages))
        gains[best] = np.median(logits) - logits.min()
        gains[judged] = logits - logits.min()
        self.terms["reranker"] = weights.RERANKER * (1 - 0.8 * self._need_of_history) * gains

    def share_places(self) -> None:
        """Of several documents that are named, each has its best passages near the top."""
        leads = self.asked.naming.leads
        for place in range(weights.PLACES_FOR_EACH if len(leads) > 1 else 0):
            total, order = self.total, self.best(len(self.passages))
            own = ([i for i in order if self.passages[i].content == lead] for lead in leads)
            taken = [indexes[: place + 1] for indexes in own]
            rivals = [i for i in order if not any(i in indexes for indexes in taken)]
            for index in (indexes[-1] for indexes in taken if indexes and rivals):
                self.terms["named"][index] += max(0, total[rivals[0]] - total[index] + 1e-6)


def _filled_in(cosines: Scores, keywords: Scores) -> Scores:
    """Give a passage with no vector the cosine that its keyword score predicts.

    Documents that are already embedded then cannot crowd it out.
    """
    known = ~np.isnan(cosines)
    if not known.any():
        return np.zeros(len(cosines))
    x, y = keywords - keywords[known].mean(), cosines[known]
    slope = max((x[known] * y).sum(), 0) / ((x[known] ** 2).sum() + 1e-9)
    return np.where(known, cosines, np.clip(y.mean() + slope * x, y.min(), y.max()))


def _digit_share(text: str) -> float:
    text = text.replace(" | ", " ")  # The bars between cells say nothing.
    return sum(map(text.count, "0123456789")) / max(len(text), 1)
