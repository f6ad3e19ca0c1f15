"""Which documents a question means by a company or a party, and whom no document is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.analysis.question_names import (
    NameMention,
    is_abbreviation,
    is_about_its_authors,
    mentions_of,
    what_is_asked,
    written_names,
)
from assistant.analysis.versions import is_among, version_of, versions_in
from assistant.retrieval import weights
from assistant.retrieval.document_names import CANDIDATES, NAME_SPREAD, Naming
from ingest import Catalog, DocumentIdentity, Passage, StoredPassage
from ingest.keyword_search import Lexicon, Query, among
from ingest.text.file_names import names_of
from ingest.text.language import ENGLISH_STOP_WORDS
from ingest.text.terms import NAME_LANGUAGE, terms

MOST_NAMES = 8

_FILE = re.compile(r"\w\.(?!com|net|org)[a-z]{2,4}\b")
_YEAR = re.compile(r"(?<![\d.,$])((?:19|20)\d\d)(?!\d)|\bFY ?'?(\d\d)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Document:
    identity: DocumentIdentity
    name_terms: set[str]
    """Those of its title, its files' names and their folders."""


class Subjects:
    def __init__(self, lexicon: Lexicon, catalog: Catalog, scope: Query | None) -> None:
        self._lexicon = lexicon
        self._catalog = catalog
        self._scope = scope

    def named(self, question: str, earlier: Sequence[str], by_name: Naming) -> Naming:
        """`by_name` is what file names and titles gave, which stands if nobody is named."""
        names_its_own = any(question[at].isalpha() for at in by_name.offsets)
        for text in [question, *([] if names_its_own else earlier)]:
            documents = self._candidates(text)
            if mentions := self._mentions(text, documents):
                break
        else:
            return by_name
        meant = set[int]().union(*mentions.values())
        if by_name.is_settled and by_name.is_own and (other := by_name.strongest[0]) not in meant:
            is_rival = other in documents and is_about_its_authors(documents[other].identity)
            if not is_rival or _FILE.search(question):
                return by_name  # As in "What does handbook.md say of Kestrel Ltd?".
        words = {word for word in terms(text, NAME_LANGUAGE) if not _YEAR.fullmatch(word)}
        years = _years(question) or _years(text)
        scores = {
            content: sum(content in holders for holders in mentions.values())
            + weights.TITLE * _share_of_title(documents[content].identity.title, words)
            + weights.YEAR * _fit(documents[content].identity.date, years)
            + weights.FILE_NAME * by_name.strengths.get(content, 0) * (text is question)
            for content in sorted(meant)
        }
        # With no year named, the latest is the likeliest to be meant.
        scores[max(scores, key=lambda c: (scores[c], documents[c].identity.date))] += weights.LATEST
        naming = Naming(subjects=list(dict.fromkeys(each.text for each in mentions)))
        naming.has_own_year = bool(_years(question))
        for holders in mentions.values():
            best = max(sorted(holders), key=scores.__getitem__)
            naming.leads += [best] if best not in naming.leads else []
            for content in holders:
                strength = max(weights.LEAST_STRENGTH, 1 - scores[best] + scores[content])
                naming.strengths[content] = max(strength, naming.strengths.get(content, 0))
        if text is question:
            naming.asked = what_is_asked(text, (documents[c].identity for c in naming.strongest))
        return naming

    def without_others(self, naming: Naming, passages: list[StoredPassage]) -> list[StoredPassage]:
        """Another company's contract may answer the bare question well, and would mislead."""
        if not naming.asked:
            return passages
        own = self._catalog.identities.own({passage.content for passage in passages})
        others = {content for content, identity in own.items() if is_about_its_authors(identity)}
        return [p for p in passages if p.content not in others or naming.strength_of(p)]

    def unknown(
        self, question: str, naming: Naming, found: Sequence[tuple[int, DocumentIdentity]]
    ) -> tuple[str, ...]:
        """The names that no document found so much as mentions, if those are about someone else."""
        if not found or not is_about_its_authors(found[0][1]):
            return ()
        authors = {identity.authors for _, identity in found if is_about_its_authors(identity)}
        mentions = (m for each in authors for name in each for m in mentions_of(question, name))
        known = {at for mention in mentions if mention.is_sure for at in mention.tokens}
        # Among the documents of several companies, a capitalised word is likely to be one more.
        any_name = len(authors) > 1 and not naming.asked
        inside = among("content", {content for content, _ in found})
        names = [
            name
            for name in written_names(question)
            if (name.is_someone or any_name) and known.isdisjoint(name.tokens)
        ]
        return tuple(
            dict.fromkeys(
                name.text
                for name in names[:MOST_NAMES]
                if not any(
                    self._lexicon.documents_with(each, inside) for each in _forms(name.text, naming)
                )
            )
        )

    def unknown_versions(
        self, question: str, found: Sequence[tuple[int, Passage]]
    ) -> tuple[str, ...]:
        """The versions that no document found mentions, if the best is about another one."""
        if not found or not (asked := versions_in(question)[:MOST_NAMES]):
            return ()
        passages = [passage for _, passage in found]
        labelled = [version_of(passage) for passage in passages]
        mentioned = [each.version for passage in passages for each in versions_in(passage.text)]
        described = f"{passages[0].identity.title} {passages[0].source}".casefold()
        products = {each.product for each in versions_in(passages[0].text)}
        inside = among("content", {content for content, _ in found})
        unknown = [
            each.text
            for each in asked
            if (each.product in products or (labelled[0] and each.product in described))
            and not is_among(each.version, [*labelled, *mentioned])
            and not self._lexicon.has_number(each.number, inside)
        ]
        return tuple(dict.fromkeys(unknown)) if len(unknown) == len(asked) else ()

    def _candidates(self, text: str) -> dict[int, _Document]:
        words = set(terms(text, NAME_LANGUAGE)) - ENGLISH_STOP_WORDS
        for abbreviation in set(re.findall(r"\b[A-Z]{3,5}\b", text)):
            words.update(self._lexicon.names_starting(abbreviation.lower(), 2))
        contents = self._lexicon.best_named(words, CANDIDATES, self._scope)
        abbreviations = dict.fromkeys(filter(is_abbreviation, re.findall(r"\w+", text)))
        for each in list(abbreviations)[:MOST_NAMES]:
            contents += self._lexicon.named_with_initials(each.lower(), CANDIDATES, self._scope)
        own = self._catalog.identities.own(contents)
        if not any(map(is_about_its_authors, own.values())):
            return {}
        return {
            c: _Document(own[c], set(terms(" ".join(names_of(paths, own[c].title)), NAME_LANGUAGE)))
            for c, paths in self._catalog.files.paths_of(contents).items()
        }

    def _mentions(self, text: str, documents: dict[int, _Document]) -> dict[NameMention, set[int]]:
        """Each name in the text, with the documents that answer to it."""
        found: dict[NameMention, set[int]] = {}
        for content, document in documents.items():
            if is_about_its_authors(document.identity):
                for author in document.identity.authors:
                    for mention in mentions_of(text, author):
                        found.setdefault(mention, set()).add(content)
        kept: dict[NameMention, set[int]] = {}
        for mention in sorted(found, key=lambda m: (-len(m.tokens), not m.is_sure))[:MOST_NAMES]:
            name = set(terms(mention.text, NAME_LANGUAGE))
            holders = found[mention] | {c for c, d in documents.items() if name <= d.name_terms}
            longer = [other for other in kept if set(other.tokens) & set(mention.tokens)]
            if longer and longer[0].text == mention.text:
                kept[longer[0]] |= holders
            elif not longer and (mention.is_sure or self._is_rare(mention.text, len(holders))):
                kept[mention] = holders
        return kept

    def _is_rare(self, name: str, holders: int) -> bool:
        spread = NAME_SPREAD if name.islower() else 2 * NAME_SPREAD
        return self._lexicon.documents_with(name) <= spread * holders


def _forms(name: str, naming: Naming) -> list[str]:
    """Where another name has found the document, a slip in part of this one is forgiven."""
    words = name.split()
    return [name, " ".join(words[1:]), " ".join(words[:-1])] if naming.asked else [name]


def _years(text: str) -> set[int]:
    return {int(whole or f"20{short}") for whole, short in _YEAR.findall(text)}


def _fit(date: str, years: set[int]) -> float:
    """A report also covers the years before it, and a fiscal year may begin in the one before."""
    if not date or not years:
        return 0
    distance = int(date[:4]) - max(years)
    return 1 if distance == 0 else 0.5 if abs(distance) == 1 else 0.25 if distance == 2 else 0


def _share_of_title(title: str, words: set[str]) -> float:
    own = set(terms(title, NAME_LANGUAGE)) - ENGLISH_STOP_WORDS
    return len(own & words) / max(len(own), 1)
