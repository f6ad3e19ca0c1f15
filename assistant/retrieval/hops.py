"""Second hops: follow the best passages to the documents that they name by their titles."""

import re
from collections.abc import Sequence

from assistant.retrieval import weights
from assistant.retrieval.document_names import CANDIDATES
from assistant.retrieval.selection import JOINED, Choice
from ingest import Catalog
from ingest.keyword_search import Lexicon, Query, Weighted, among, any_of, words_in
from ingest.text.language import ENGLISH_STOP_WORDS
from ingest.text.terms import NAME_LANGUAGE, terms

_CAPITALISED = re.compile(r"\b[^\W\da-z_]\w+")
_QUALIFIER = re.compile(r" \(.*|, .*")


def with_hops(
    chosen: Sequence[Choice],
    words: Weighted,
    lexicon: Lexicon,
    catalog: Catalog,
    inside: Query | None,
) -> list[Choice]:
    """Each such document's best passage joins the results, after those that lead."""
    leading, rest = list(chosen[: weights.HOP_RANK]), list(chosen[weights.HOP_RANK :])
    if not rest:
        return leading
    text = "\n".join(choice.joined.body for choice in leading[: weights.FOLLOWED])
    named = _named_in(text, lexicon, catalog, inside) - {each.run[0].content for each in leading}
    if not named:
        return [*leading, *rest]
    query = any_of(words_in("text", words)).and_must_match(among("content", named))
    scores = lexicon.best(query.and_must_match(inside) if inside else query, CANDIDATES)
    shown = chosen[weights.HOP_RANK : JOINED]  # Asking for more must not change the first.
    hops: dict[int, Choice] = {}
    for passage in sorted(catalog.texts.passages(scores), key=lambda p: -scores[p.id]):
        found = next((each for each in shown if each.run[0].content == passage.content), None)
        hop = found or Choice([passage], {}, None)
        lift = sum(rest[0].explanation.values()) - sum(hop.explanation.values())
        hops.setdefault(
            passage.content, Choice(hop.run, hop.explanation | {"hop": lift}, hop.relevance)
        )
    followed = list(hops.values())[: weights.MOST_HOPS]
    moved = {passage.id for hop in followed for passage in hop.run}
    others = [each for each in rest if moved.isdisjoint(passage.id for passage in each.run)]
    return [*leading, *followed, *others]


def _named_in(text: str, lexicon: Lexicon, catalog: Catalog, inside: Query | None) -> set[int]:
    """A title that several documents have names none of them."""
    names = set(terms(" ".join(_CAPITALISED.findall(text)), NAME_LANGUAGE)) - ENGLISH_STOP_WORDS
    titled: dict[str, list[int]] = {}
    candidates = lexicon.best_named(names, CANDIDATES, inside)
    for content, identity in catalog.identities.own(candidates).items():
        titled.setdefault(identity.title, []).append(content)
    return {
        contents[0]
        for title, contents in titled.items()
        if len(contents) == 1
        and (name := _QUALIFIER.sub("", title))
        and name in text
        and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)
    }
