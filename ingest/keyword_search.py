"""Keyword scores. Queries are built from terms, so a question is never read as syntax."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import cast

import numpy as np
from numpy.typing import NDArray
from tantivy import Occur, Searcher
from tantivy import Query as Query

from ingest.store.keywords import schema
from ingest.text.language import is_unspaced
from ingest.text.terms import analyzer, dotted_numbers, terms

Scores = NDArray[np.float64]

MOST_PAIRS = 40
MOST_GROUPED_WORDS = 30
PAIR_SLOP = 2
_K1, _B = 1.2, 0.75


@dataclass(frozen=True, slots=True)
class Word:
    """A word of a question, as each of the collection's languages stems it."""

    stems: tuple[tuple[str, float], ...]
    """Commonest first, each with the factor that gives it the rarity of the word as a whole."""
    rarity: float


Weighted = Mapping[Word, float]


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def among(field: str, values: Iterable[int | str]) -> Query:
    """A filter, which adds nothing to a score."""
    return Query.const_score_query(Query.term_set_query(schema(), field, list(values)), 0)


def within(contents: Collection[int], spans: Mapping[int, Sequence[range]]) -> Query:
    """A filter for these contents or, of those that have `spans`, for those passages alone."""
    whole = among("content", [content for content in contents if content not in spans])
    numbers = [number for content in contents for span in spans.get(content, ()) for number in span]
    return any_of([whole, among("id", numbers)]) if numbers else whole


def words_in(field: str, words: Weighted, weight: float = 1) -> list[Query]:
    return [
        Query.boost_query(Query.term_query(schema(), field, stem, "freq"), weight * own * factor)
        for word, own in words.items()
        for stem, factor in word.stems
    ]


def pairs_in_text(words: Sequence[Word], weights: Weighted, weight: float) -> list[Query]:
    """Neighbours in the question that are near each other in a passage too."""
    queries = []
    for first, second in list(dict.fromkeys(pairwise(words)))[:MOST_PAIRS]:
        stems = first.stems[0][0], second.stems[0][0]
        slop = 0 if is_unspaced(stems[0]) else PAIR_SLOP
        phrase = Query.phrase_query(schema(), "text", list(stems), slop)
        queries.append(Query.boost_query(phrase, weight * min(weights[first], weights[second])))
    return queries


class Lexicon:
    """One state of the keyword index."""

    def __init__(self, searcher: Searcher, languages: Sequence[str]) -> None:
        self.searcher = searcher
        self._languages = languages

    @property
    def commonest_language(self) -> str:
        return self._languages[0] if self._languages else "english"

    def words(self, text: str) -> list[tuple[int, Word]]:
        """Each word that the collection has, with its offset. `text` must be normalised."""
        readings = [
            {
                token.char_offset_from: token.text
                for token in analyzer(name).pre_tokenize(text).tokens
            }
            for name in self._languages
        ]
        if not readings:
            return []
        # Stop words show the language. One alone may be chance: "war" is German for "was".
        fewest = min(readings, key=len)
        own = fewest if len(fewest) < len(readings[0]) - 1 else readings[0]
        found = [(at, self._word({each[at] for each in readings if at in each})) for at in own]
        found += [(at, self._word({number})) for at, number in dotted_numbers(text)]
        return [(at, word) for at, word in found if word.stems]

    def _word(self, stems: set[str]) -> Word:
        counts = Counter({stem: self.searcher.doc_freq("text", stem) for stem in sorted(stems)})
        rarity = self._rarity(counts.total())
        return Word(
            tuple(
                (stem, rarity / self._rarity(count))
                for stem, count in counts.most_common()
                if count or self.searcher.doc_freq("context", stem)
            ),
            rarity,
        )

    def _rarity(self, count: int) -> float:
        return math.log(1 + (max(self.searcher.num_docs - count, 0) + 0.5) / (count + 0.5))

    def documents_named(self, term: str) -> int:
        """How many documents have the term in their file name, folder or title."""
        return self.searcher.doc_freq("name", term)

    def names_starting(self, prefix: str, limit: int) -> list[str]:
        return [term for term, _ in self.searcher.terms_with_prefix("name", prefix, limit=limit)]

    def best_named(self, terms: Iterable[str], limit: int, inside: Query | None) -> list[int]:
        """The contents whose names have most of the terms."""
        query = any_of(Query.term_query(schema(), "name", term, "basic") for term in terms)
        return list(self.best(query.and_must_match(inside) if inside else query, limit, "content"))

    def named_with_initials(self, letters: str, limit: int, inside: Query | None) -> list[int]:
        """The contents with a name that starts as the letters do, and one as they end."""
        if not (letters.isascii() and letters.isalpha()):
            return []
        first, last = (
            Query.regex_query(schema(), "name", f"{start}.+")
            for start in (letters[0], f"({letters[-1]}|{letters[-2:]})")
        )
        query = first.and_must_match(last)
        return list(self.best(query.and_must_match(inside) if inside else query, limit, "content"))

    def documents_using(self, text: str) -> float:
        words = {word: 1 for _, word in self.words(text)}
        query = any_of([*words_in("text", words), *words_in("context", words)])
        return self.searcher.cardinality(query, "content")

    def documents_with(self, phrase: str, inside: Query | None = None) -> float:
        """How many documents have the words together, in their text or in what names them."""
        readings = {tuple(terms(phrase, language)) for language in self._languages}
        query = any_of(
            Query.phrase_query(schema(), "text", list(stems), PAIR_SLOP)
            if len(stems) > 1
            else Query.term_query(schema(), "text", stems[0], "basic")
            for stems in readings
            if stems
        )
        labels = [
            Query.boolean_query(
                [(Occur.Must, Query.term_query(schema(), "context", s, "basic")) for s in stems]
            )
            for stems in readings
        ]
        query = any_of([query, *labels])
        return self.searcher.cardinality(
            query.and_must_match(inside) if inside else query, "content"
        )

    def has_number(self, dotted: str, inside: Query) -> bool:
        """Whether a version or clause number stands in the text, alone or opening a longer one."""
        query = Query.term_query(schema(), "text", dotted, "basic").and_must_match(inside)
        return "." in dotted and bool(self.best(query, 1))

    def best(self, query: Query, limit: int, field: str = "id") -> dict[int, float]:
        """The scores of the best passages, by their numbers or by another field."""
        hits = self.searcher.search(query, limit, count=False).hits
        values = self.searcher.fast_field_values(field, [address for _, address in hits])
        return {cast(int, value): score for value, (score, _) in zip(values, hits, strict=True)}

    def scores(self, queries: Iterable[Query], passages: Sequence[int]) -> Scores:
        found = self.best(any_of(queries).and_must_match(among("id", passages)), len(passages))
        return np.array([found.get(passage, 0.0) for passage in passages])

    def group_scores(self, words: Weighted, field: str, groups: Sequence[int]) -> Scores:
        """BM25 of whole sections or documents. A word counts once for each passage that has it."""
        inside = among(field, set(groups))

        def counts(query: Query) -> Scores:
            request = {"by": {"terms": {"field": field, "size": len(groups)}}}
            buckets = self.searcher.aggregate(query, request)["by"]["buckets"]
            found = {bucket["key"]: bucket["doc_count"] for bucket in buckets}
            return np.array([found.get(group, 0) for group in groups], float)

        lengths = counts(inside)
        damping = _K1 * (1 - _B + _B * lengths / max(lengths.mean(), 1))
        total = np.zeros(len(groups))
        strongest = sorted(words, key=lambda word: -words[word] * word.rarity)
        for word in strongest[:MOST_GROUPED_WORDS]:
            frequency = counts(any_of(words_in("text", {word: 1})).and_must_match(inside))
            total += words[word] * word.rarity * frequency * (_K1 + 1) / (frequency + damping)
        return total
