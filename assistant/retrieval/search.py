"""One search of a collection."""

import math
from collections.abc import Sequence

from tantivy import Occur, Query

from assistant.retrieval.interface import Utterance
from ingest.collection import Collection
from ingest.document import Passage
from ingest.encoders import load_reranker
from ingest.store.files import is_under
from ingest.store.keywords import schema
from ingest.words import terms


class Search:
    def __init__(self, collection: Collection, scope: Sequence[str], *switches: bool) -> None:
        self.collection = collection
        self.scope = scope

    def run(self, question: str, history: Sequence[Utterance], limit: int) -> list[Passage]:
        catalog = self.collection.catalog
        searcher = self.collection.syncer.keywords.searcher()
        weights = {
            term: weight
            for text, weight in [*((u.content, 0.3) for u in history[-3:]), (question, 1.0)]
            for language in catalog.texts.languages()
            for term in terms(text, language)
        }
        query = Query.boolean_query(
            [
                (Occur.Should, Query.boost_query(Query.term_query(schema(), field, term), weight))
                for term, weight in weights.items()
                for field in ("text", "context")
            ]
        )
        if self.scope:
            contents = list(catalog.files.contents_under(self.scope))
            inside = Query.term_set_query(schema(), "content", contents)
            query = query.and_must_match(Query.const_score_query(inside, 0))
        hits = searcher.search(query, max(limit, 15), count=False).hits
        ids = searcher.fast_field_values("id", [address for _, address in hits])
        stored = catalog.texts.passages(ids)
        paths = catalog.files.paths_of({passage.content for passage in stored})
        reranker = load_reranker()
        logits = reranker.score(question, [passage.text for passage in stored])
        first = dict(zip(ids, (score for score, _ in hits), strict=True))
        found = [
            Passage(
                next(
                    path
                    for path in paths[p.content]
                    if not self.scope or any(is_under(path, folder) for folder in self.scope)
                ),
                p.text,
                p.place,
                first[p.id] + logit,
                1 / (1 + math.exp(-logit)) if p.language == "english" else None,
                {"keywords": first[p.id], "reranker": logit},
            )
            for p, logit in zip(stored, logits, strict=True)
        ]
        return sorted(found, key=lambda passage: -passage.score)[:limit]
