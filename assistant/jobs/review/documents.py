"""The documents of a review, and the order in which their passages bear on a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from assistant.retrieval import CollectionRetriever, weights
from assistant.retrieval.vector_scores import VectorScorer
from ingest import DocumentInfo, Passage
from ingest.keyword_search import Lexicon, Scores, words_in
from ingest.text.terms import normalised


@dataclass(frozen=True, slots=True)
class DocumentText:
    """All of one document that the scope shows."""

    info: DocumentInfo
    ids: Sequence[int]
    passages: Sequence[Passage]
    languages: Sequence[str]


class Shelf:
    """One state of the collection. Its methods block."""

    def __init__(self, retriever: CollectionRetriever, questions: Sequence[str]) -> None:
        self.view = retriever.collection.view(retriever.scope)
        self._stores = retriever.collection.stores
        self._texts = self._stores.catalog.texts
        self.questions = questions

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self._stores.keywords.searcher(), self._texts.languages())

    def content_of(self, document: DocumentInfo) -> int:
        return self._texts.find(document.digest) or 0

    def text_of(self, document: DocumentInfo) -> DocumentText:
        span = self._texts.spans([content := self.content_of(document)]).get(content, range(0))
        stored = [
            each
            for each in self._texts.passages_in(span)
            if each.text and self.view.shows(document.source, each.section_place.part)
        ]
        passages = (Passage(document.source, each.text, each.place) for each in stored)
        ids, languages = [each.id for each in stored], [each.language for each in stored]
        return DocumentText(document, ids, self.view.identified(passages), languages)

    def rankings(self, text: DocumentText) -> dict[str, list[int]]:
        """For each question, the positions of all the passages, best first."""
        if not text.ids:
            return {question: [] for question in self.questions}
        cosines = self._cosines(text.ids)
        rankings = {}
        for question in self.questions:
            words = {word: 1 for _, word in self.lexicon.words(normalised(question))}
            queries = [*words_in("text", words), *words_in("context", words, weights.CONTEXT)]
            scores = _standardised(self.lexicon.scores(queries, text.ids))
            scores += _standardised(cosines.get(question, scores * 0))
            rankings[question] = np.argsort(-scores, kind="stable").tolist()
        return rankings

    def _cosines(self, ids: Sequence[int]) -> dict[str, Scores]:
        if not self._stores.catalog.vectors.any():
            return {}
        readable, vectors = self._question_vectors
        cosines = self._scorer.closeness(vectors, ids) if readable else []
        return dict(zip(readable, cosines, strict=True))

    @cached_property
    def _scorer(self) -> VectorScorer:
        return VectorScorer(self._stores, self.view)

    @cached_property
    def _question_vectors(self) -> tuple[list[str], np.ndarray]:
        readable = list(filter(self._scorer.can_read, self.questions))
        return readable, self._scorer.embed(readable) if readable else np.empty(0)


def _standardised(scores: Scores) -> Scores:
    """A passage that has no vector yet counts as average."""
    known = scores[~np.isnan(scores)]
    if not len(known):
        return np.zeros(len(scores))
    standard: Scores = np.nan_to_num((scores - known.mean()) / (known.std() + 1e-9))
    return standard
