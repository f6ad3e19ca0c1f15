"""Which documents a question names, by their file names, folders or titles.

Sharing a word with a name is not naming it. The word must be written as a name, or be rare in other
documents, and the question must cover much of what sets that name apart from the others.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from assistant.retrieval import weights
from ingest import Catalog, StoredPassage
from ingest.keyword_search import Lexicon, Query
from ingest.text.file_names import names_of
from ingest.text.language import ENGLISH_STOP_WORDS
from ingest.text.terms import NAME_LANGUAGE, analyzer, terms

LEAST_COVERAGE = 0.45
NAME_SPREAD = 1.5
"""A word in lower case is a name if no more than this many documents use it for each it names."""
CANDIDATES = 100
MOST_SEARCHED = 4
_LONGEST_JOIN = 3
_SHORTEST_PREFIX = 3
_EXTENSION = re.compile(r"[\w-]*\.[a-z]{2,5}\b")


@dataclass(slots=True)
class Naming:
    strengths: dict[int, float] = field(default_factory=dict)
    """For each content named, from 0 to 1."""
    offsets: set[int] = field(default_factory=set)
    """Where the words that name the best of them start in the question, if it has any."""
    subjects: list[str] = field(default_factory=list)
    """The companies and parties by which they are named."""
    leads: list[int] = field(default_factory=list)
    """For each of those, the content that fits best."""
    asked: str = ""
    """The rest of the question, if it was this one that named a company or party."""
    has_own_year: bool = False

    def strength_of(self, passage: StoredPassage) -> float:
        if strength := self.strengths.get(passage.content):
            return strength
        return weights.MENTIONS * any(
            name.casefold() in passage.body.casefold() for name in self.subjects
        )

    @property
    def is_own(self) -> bool:
        """Whether the question itself names them, and not an earlier one."""
        return bool(self.offsets or self.asked or self.has_own_year)

    @property
    def confidence(self) -> float:
        return max(self.strengths.values(), default=0)

    @property
    def strongest(self) -> list[int]:
        best = sorted(self.strengths, key=lambda content: -self.strengths[content])[:MOST_SEARCHED]
        return [content for content in best if self.strengths[content] > 0.8 * self.confidence]

    @property
    def groups(self) -> list[list[int]]:
        """The sets of contents that are each searched on their own."""
        apart = [[lead] for lead in self.leads] if len(self.leads) > 1 else []
        return [self.strongest, *apart] if self.strengths else []

    @property
    def is_settled(self) -> bool:
        return self.confidence >= 0.5 and list(self.strengths.values()).count(self.confidence) == 1


@dataclass(frozen=True, slots=True)
class _Mention:
    term: str
    offsets: tuple[int, ...]
    """Empty if it was made in an earlier question."""


class Names:
    def __init__(self, lexicon: Lexicon, catalog: Catalog, scope: Query | None) -> None:
        self._lexicon = lexicon
        self._catalog = catalog
        self._scope = scope
        self._documents = catalog.texts.count_contents()

    def named(self, question: str, earlier: Sequence[str]) -> Naming:
        """Earlier questions supply what this one leaves open, as in "And in 2022?"."""
        own = {mention.term: mention for mention in self._mentions(question)}
        naming = self._match(own)
        if naming.is_settled or not earlier:
            return naming
        inherited = {
            mention.term: _Mention(mention.term, ())
            for text in earlier
            for mention in self._mentions(text)
        }
        return self._match(inherited | own)

    def _match(self, mentions: dict[str, _Mention]) -> Naming:
        matched = {
            content: covered
            for content, names in self._candidates(list(mentions)).items()
            if (covered := {term for name in names for term in self._covered(name, mentions)})
        }
        fresh = {term for term, mention in mentions.items() if mention.offsets}
        matched = {content: found for content, found in matched.items() if found & fresh} or matched
        masses = {content: sum(map(self._rarity, covered)) for content, covered in matched.items()}
        if not masses:
            return Naming()
        best = max(masses, key=masses.__getitem__)
        # A word that only one document has in its name is full confidence.
        full = max(masses[best], math.log(self._documents + 1))
        return Naming(
            {content: mass / full for content, mass in masses.items()},
            {offset for term in matched[best] for offset in mentions[term].offsets},
        )

    def _candidates(self, mentioned: list[str]) -> dict[int, list[str]]:
        contents = self._lexicon.best_named(mentioned, CANDIDATES, self._scope)
        own = self._catalog.identities.own(contents)
        return {
            content: names_of(paths, own[content].title)
            for content, paths in self._catalog.files.paths_of(contents).items()
        }

    def _covered(self, name: str, mentions: dict[str, _Mention]) -> set[str]:
        own = set(terms(name, NAME_LANGUAGE)) - ENGLISH_STOP_WORDS
        shared = own & mentions.keys()
        if not shared:
            return shared
        enough = sum(map(self._rarity, shared)) >= LEAST_COVERAGE * sum(map(self._rarity, own))
        return shared if enough else set()

    def _rarity(self, term: str) -> float:
        count = min(self._lexicon.documents_named(term), self._documents)
        return math.log((self._documents + 1) / (count + 0.5))

    def _mentions(self, text: str) -> Iterator[_Mention]:
        tokens = analyzer(NAME_LANGUAGE).pre_tokenize(text).tokens
        for index, token in enumerate(tokens):
            start = token.char_offset_from
            written = text[start : token.char_offset_to]
            marked = not written.islower() or _EXTENSION.match(text, start)
            if marked or self._is_distinctive(token.text):
                for spelling in self._spellings(token.text, written, text[:start][-1:]):
                    yield _Mention(spelling, (start,))
            # File names run words together: "Blue Harbour" may be BLUEHARBOUR.
            for end in range(index + 2, min(index + _LONGEST_JOIN, len(tokens)) + 1):
                joined = "".join(each.text for each in tokens[index:end])
                if joined.isalpha() and self._lexicon.documents_named(joined):
                    starts = tuple(each.char_offset_from for each in tokens[index:end])
                    yield _Mention(joined, starts)

    def _is_distinctive(self, term: str) -> bool:
        named = self._lexicon.documents_named(term)
        return named > 0 and self._lexicon.documents_using(term) <= NAME_SPREAD * named

    def _spellings(self, term: str, written: str, before: str) -> list[str]:
        if term in ENGLISH_STOP_WORDS:
            return []
        if term.isdigit():
            is_short_year = len(term) == 2 and (before.isalpha() or before in ("'", "’"))
            return [term, f"20{term}"] if is_short_year else [term]
        is_name = before and written[:1].isupper() and len(term) >= _SHORTEST_PREFIX
        if is_name and not self._lexicon.documents_named(term):
            longer = self._lexicon.names_starting(term, 2)
            return longer if len(longer) == 1 else []
        return [term]
