"""The retrievers: over a collection, and over one text that is not stored."""

import copy
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from assistant.analysis.question_filters import filters_in
from assistant.analysis.word_overlap import abridged
from assistant.retrieval.interface import Utterance
from ingest import Collection, Filter, IbidError, Passage, Scope, View
from ingest.system.paths import Paths

_REFRESH_ROUNDS = 3


@dataclass(frozen=True, slots=True)
class SearchResult:
    passages: list[Passage]
    understood: str = ""
    """A sentence on the sender or period to which the question held the search."""
    view: View | None = None
    """What a collection's search saw."""


class CollectionRetriever:
    """Keywords and vectors, fused and reranked. Each of the three can be switched off.

    It sees `scope`, which by default is all that was ingested, narrowed to the paths in `within`.
    """

    def __init__(
        self,
        collection: Collection,
        *,
        scope: Scope | None = None,
        within: Paths = (),
        vectors: bool = True,
        keywords: bool = True,
        rerank: bool = True,
    ) -> None:
        self.collection = collection
        self.scope = (scope or collection.scope()).narrowed(within)
        self.vectors, self.keywords, self.rerank = vectors, keywords, rerank
        self._warm = False

    def narrowed(self, within: Paths) -> Self:
        narrow = copy.copy(self)
        narrow.scope = self.scope.narrowed(within)
        return narrow

    def filtered(self, condition: Filter) -> Self:
        narrow = copy.copy(self)
        narrow.scope = self.scope.filtered(condition)
        return narrow

    def warm_up(self) -> None:
        """Return at once, and load Chroma and the models meanwhile."""
        if self.vectors and self.collection.exists() and self.collection.catalog.vectors.any():
            self.collection.chroma.start()
        if not self._warm:
            self._warm = True
            threading.Thread(target=self._load_models, daemon=True).start()

    def _load_models(self) -> None:
        from ingest import RERANKER
        from ingest.encoders import is_downloaded, load_reranker

        # A download shows progress and can fail, so it is left to the search itself.
        with suppress(Exception):
            if self.rerank and is_downloaded(RERANKER):
                load_reranker()
            if self.collection.exists():
                self.collection.stale(())  # Loads the check for changes while Chroma loads.

    def retrieve(
        self,
        question: str,
        history: Sequence[Utterance] = (),
        *,
        limit: int = 10,
        within: Sequence[str] = (),
    ) -> list[Passage]:
        return self.search(question, history, limit=limit, within=within).passages

    def search(
        self,
        question: str,
        history: Sequence[Utterance] = (),
        *,
        limit: int = 10,
        within: Sequence[str] = (),
    ) -> SearchResult:
        """As `retrieve`, and also what it made of any sender or period in the question."""
        self.warm_up()
        from assistant.retrieval.search import Search, Stages

        collection, stages = self.collection, Stages(self.vectors, self.keywords, self.rerank)
        for _ in range(_REFRESH_ROUNDS):
            if not collection.exists():
                return SearchResult([])
            view, understood = self._view_for(question, within)
            if view.is_empty():
                return SearchResult([], understood, view)
            passages = Search(collection.stores, view, stages).run(question, history, limit)
            if not collection.refresh({passage.source for passage in passages}, view.scope):
                return SearchResult(passages, understood, view)
        stale = collection.stale({passage.source for passage in passages})
        return SearchResult([p for p in passages if p.source not in stale], understood, view)

    def _view_for(self, question: str, within: Paths) -> tuple[View, str]:
        """Narrowed by any sender or period that the question gives, and a sentence to say so."""
        scope = self.scope.narrowed(within)
        readings = list(filters_in(abridged(question), date.today()))
        for reading in readings:
            if not (view := self.collection.view(scope.filtered(reading))).is_empty():
                return view, f"Searched only the documents {reading}, as the question says."
        unmet = f"No document is {readings[0]}, so the others were searched." if readings else ""
        return self.collection.view(scope), unmet


class TextRetriever:
    """Searches a text by way of a private, temporary collection, which goes when this does."""

    def __init__(self, text: str, source: str = "stdin") -> None:
        from ingest.system.scratch import ScratchFolder

        self._source = source
        self._folder = ScratchFolder()
        self._file = self._folder.path / "text.txt"
        self._file.write_text(text, "utf-8-sig", errors="replace", newline="")
        self._collection = Collection(home=self._folder.path)

    def retrieve(
        self,
        question: str,
        history: Sequence[Utterance] = (),
        *,
        limit: int = 10,
        within: Sequence[str] = (),
    ) -> list[Passage]:
        report = self._collection.ingest(self._file, quick=True)
        if problems := report.failed + report.skipped:
            raise IbidError(f"{self._source} cannot be searched: {problems[0].reason}.")
        passages = CollectionRetriever(self._collection).retrieve(question, history, limit=limit)
        return [replace(passage, source=self._source) for passage in passages]

    def close(self) -> None:
        self._collection.close()
        self._folder.close()
