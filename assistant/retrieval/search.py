"""One search: read the question, gather candidates, score them, choose what to show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from assistant.retrieval import weights
from assistant.retrieval.document_names import Names
from assistant.retrieval.hops import with_hops
from assistant.retrieval.interface import Utterance
from assistant.retrieval.latest import with_latest_first
from assistant.retrieval.question import ParsedQuestion, read_question
from assistant.retrieval.ranking import Ranking
from assistant.retrieval.selection import Choice, select
from assistant.retrieval.subjects import Subjects
from assistant.retrieval.vector_scores import VectorScorer
from ingest import Passage, Stores, View
from ingest.encoders.local import Vectors
from ingest.keyword_search import Lexicon, Query, Weighted, any_of, within, words_in

BY_KEYWORDS = 60
BY_MEANING = 40
IN_NAMED = 80


@dataclass(frozen=True, slots=True)
class Stages:
    vectors: bool
    keywords: bool
    rerank: bool


class Search:
    def __init__(self, stores: Stores, view: View, stages: Stages) -> None:
        self._catalog = catalog = stores.catalog
        self._view = view
        self._stages = stages
        self._lexicon = Lexicon(stores.keywords.searcher(), catalog.texts.languages())
        self._contents = view.contents
        self._inside = None if self._contents is None else within(self._contents, view.spans)
        self._subjects = Subjects(self._lexicon, catalog, self._inside)
        has_vectors = stages.vectors and catalog.vectors.any()
        self._vectors = VectorScorer(stores, view) if has_vectors else None

    def run(self, question: str, history: Sequence[Utterance], limit: int) -> list[Passage]:
        names = Names(self._lexicon, self._catalog, self._inside)
        asked = read_question(question, history, self._lexicon, names, self._subjects)
        vectors = self._embed(asked)
        candidates = self._keyword_candidates(asked, limit) if self._stages.keywords else set()
        if self._vectors and vectors is not None:
            if self._vectors.is_loading:
                self._rank(asked, vectors, candidates)  # The reranker remembers what it has judged.
            candidates.update(
                self._vectors.nearest(vectors, max(BY_MEANING, limit), self._contents)
            )
            for named in asked.naming.groups:
                candidates.update(self._vectors.nearest(vectors, IN_NAMED, named))
        ranking = self._rank(asked, vectors, candidates)
        chosen = select(ranking, self._catalog.texts, limit)
        if not (asked.naming.subjects or asked.turns) and self._stages.keywords:
            chosen = with_hops(chosen, asked.words, self._lexicon, self._catalog, self._inside)
        found = self._located(chosen[:limit])
        identities = [(content, passage.identity) for content, passage in found]
        unknown = self._subjects.unknown(asked.whole, asked.naming, identities)
        unknown += self._subjects.unknown_versions(asked.whole, found)
        passages = with_latest_first(asked.whole, [passage for _, passage in found])
        return [replace(passage, unknown_names=unknown) for passage in passages]

    def _rank(
        self, asked: ParsedQuestion, vectors: Vectors | None, candidates: set[int]
    ) -> Ranking:
        passages = self._catalog.texts.passages(candidates)
        ranking = Ranking(asked, self._subjects.without_others(asked.naming, passages))
        if not ranking.passages:
            return ranking
        if self._stages.keywords:
            ranking.add_keywords(self._lexicon)
        if self._vectors and vectors is not None:
            ranking.add_meaning(self._vectors.closeness(vectors, ranking.ids)[0])
        ranking.add_priors()
        if asked.turns:
            cited = self._catalog.files.contents_under(asked.cited)
            ranking.add_history(self._lexicon, cited)
        if self._stages.rerank:
            ranking.add_reranker()
        ranking.share_places()
        return ranking

    def _embed(self, asked: ParsedQuestion) -> Vectors | None:
        """One row: the question, with less weight on the words that name a document."""
        if not self._vectors or not self._vectors.can_read(asked.text):
            return None
        if not asked.naming.offsets:
            return self._vectors.embed([asked.text])
        whole, without_names = self._vectors.embed([asked.text, asked.without_names])
        share = weights.NAME_DISCOUNT * asked.naming.confidence
        blend: Vectors = (1 - share) * whole + share * without_names
        return blend[None] / np.linalg.norm(blend)

    def _keyword_candidates(self, asked: ParsedQuestion, limit: int) -> set[int]:
        depth = max(BY_KEYWORDS, limit * 2)
        found = set(self._by_keywords(asked.words, depth, self._inside))
        if asked.turns:
            words = {word: weight / 2 for word, weight in asked.topic_words.items()}
            words |= {word: own + words.get(word, 0) for word, own in asked.words.items()}
            found.update(self._by_keywords(words, depth, self._inside))
        if asked.text != asked.whole:  # Other documents may speak of the same company.
            whole = {word: 1 for _, word in self._lexicon.words(asked.whole)}
            found.update(self._by_keywords(whole, BY_KEYWORDS // 3, self._inside))
        for named in asked.naming.groups:
            found.update(self._by_keywords(asked.words, IN_NAMED, within(named, self._view.spans)))
        return found

    def _by_keywords(self, words: Weighted, depth: int, inside: Query | None) -> list[int]:
        query = any_of([*words_in("text", words), *words_in("context", words, weights.CONTEXT)])
        query = query.and_must_match(inside) if inside else query
        return list(self._lexicon.best(query, depth))

    def _located(self, choices: Sequence[Choice]) -> list[tuple[int, Passage]]:
        """Copies share their passages. Each passage is given once, under a path in scope."""
        paths = self._catalog.files.paths_of({choice.run[0].content for choice in choices})
        contents, found = [], []
        for choice in choices:
            passage, terms = choice.joined, choice.explanation
            if source := next(filter(self._view.answers, paths.get(passage.content, ())), None):
                contents.append(passage.content)
                score = sum(terms.values())
                found.append(
                    Passage(source, passage.text, passage.place, score, choice.relevance, terms)
                )
        return list(zip(contents, self._view.identified(found), strict=True))
