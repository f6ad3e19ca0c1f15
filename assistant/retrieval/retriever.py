"""The retrievers: over a collection, and over one text that is not stored."""

import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from assistant.retrieval.interface import Utterance
from ingest import Collection, IbidError, Passage
from ingest.system.paths import Paths, is_under, resolved_paths

_REFRESH_ROUNDS = 3


class CollectionRetriever:
    """Keywords and vectors, fused and reranked. Each of the three can be switched off."""

    def __init__(
        self,
        collection: Collection,
        *,
        within: Paths = (),
        vectors: bool = True,
        keywords: bool = True,
        rerank: bool = True,
    ) -> None:
        self.collection = collection
        self.within = tuple(resolved_paths(within))
        self.vectors, self.keywords, self.rerank = vectors, keywords, rerank
        self._warm = False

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

    def retrieve(
        self,
        question: str,
        history: Sequence[Utterance] = (),
        *,
        limit: int = 10,
        within: Sequence[str] = (),
    ) -> list[Passage]:
        self.warm_up()
        scope = _narrowed(self.within, resolved_paths(within))
        if self.collection.is_empty() or ((self.within or within) and not scope):
            return []
        from assistant.retrieval.search import Search, Stages

        stages = Stages(self.vectors, self.keywords, self.rerank)
        for _ in range(_REFRESH_ROUNDS):
            passages = Search(self.collection, scope, stages).run(question, history, limit)
            if not self.collection.refresh({passage.source for passage in passages}):
                return passages
        stale = self.collection.syncer.stale({passage.source for passage in passages})
        return [passage for passage in passages if passage.source not in stale]


def _narrowed(outer: Sequence[str], inner: Sequence[str]) -> list[str]:
    if not outer or not inner:
        return [*outer, *inner]
    pairs = [(a, b) for a in outer for b in inner if is_under(a, b) or is_under(b, a)]
    return [max(pair, key=len) for pair in pairs]


class TextRetriever:
    """Searches a text by way of a private, temporary collection, which goes when this does."""

    def __init__(self, text: str, source: str = "stdin") -> None:
        self._source = source
        self._folder = tempfile.TemporaryDirectory(prefix="ibid-", ignore_cleanup_errors=True)
        self._file = Path(self._folder.name, "text.txt")
        self._file.write_text(text, "utf-8-sig", errors="replace", newline="")
        self._collection = Collection(home=self._folder.name)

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
