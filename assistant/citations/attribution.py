"""Whether a clause's words are those of the passages that it cites, or of another."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Set

from assistant.analysis.statements import in_context, words_of
from assistant.citations.claims import Clause
from assistant.citations.markers import written
from assistant.citations.vocabulary import CARDINALS
from ingest import Passage
from ingest.text.language import ENGLISH_STOP_WORDS, language_of

# Shares of a clause's words.
ENOUGH = 0.8
MOST = 0.75
SOME = 0.3
SLIGHT_LEAD = 0.1
CLEAR_LEAD = 0.22
LITTLE_OF_SHORT, LITTLE_OF_LONG = 0.15, 0.24
# Numbers of words.
SHORT, LONG = 3, 6
NAME_START = 4
"""Names are compared by their first letters, so that China vouches for Chinese."""

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-zà-ÿ]{3,}(?: (?:(?:of|and) )?[A-Z][a-zà-ÿ]+)*")
_EMPHASISED_LABEL = re.compile(r"^[\d\W]*\*\*[^*]{1,40}(?::\*\*|\*\*:)")
_ATTRIBUTING = (
    "according based document documents source sources passage text file page section report says "
    "said states stated mentions notes shows describes explains see also however yes no not"
)


class Attribution:
    """The sources in one language, as words."""

    def __init__(self, sources: Mapping[int, Passage], language: str, question: str) -> None:
        self._language = language
        self._empty_words = words_of(" ".join([_ATTRIBUTING, *CARDINALS]), language)
        self._asked = words_of(question, language)
        self._words = {n: words_of(in_context(p), language) for n, p in sources.items()}
        self._holders = Counter(word for words in self._words.values() for word in words)
        self._peers = [n for n, p in sources.items() if language_of(p.text) == language]

    def fault(self, clause: Clause, tool_output: str, *, computed: bool) -> str | None:
        """`computed` says that its figures were worked out, so its words may be new too."""
        language, marks = self._language, written(clause.numbers)
        text = _EMPHASISED_LABEL.sub("", clause.text)
        words = words_of(text, language) - self._empty_words
        if len(words) < SHORT or clause.tells_of_absence:
            return None
        from_tools = words & words_of(tool_output, language)
        cited = self._held(words, clause.numbers) | (from_tools if computed else set())
        for number in clause.numbers:
            # Each mark answers for the words that the others do not.
            rest = words - self._held(words, set(clause.numbers) - {number})
            if len(rest) >= SHORT and (rival := self._rival(rest, rest & cited)):
                what = "this" if len(set(clause.numbers)) == 1 else "part of this"
                return f"[{rival}] says {what}, rather than [{number}]"
        if computed or clause.leads_in or not _is_in(language, text):
            return None
        share = self._share(cited | from_tools, words)
        if share < (LITTLE_OF_LONG if len(words) >= LONG else LITTLE_OF_SHORT):
            return f"little of this is in {marks}"
        if share < ENOUGH and (name := self._unknown_name(text, from_tools)):
            return f"{name} is not in {marks}"
        return None

    def _unknown_name(self, text: str, from_tools: Set[str]) -> str | None:
        """A name that neither the question nor any passage has, in full or as initials."""
        if self._language != "english" or text.lstrip().startswith(("|", "#")):
            return None  # German nouns, headings and cells have capitals without being names.
        known = {word[:NAME_START] for word in (*self._holders, *self._asked, *from_tools)}
        for name in _NAME.findall(text):
            initials = "".join(filter(str.isupper, name))
            forms = words_of(f"{name} {initials if ' ' in name else ''}", self._language)
            if forms and not any(form[:NAME_START] in known for form in forms):
                return str(name)
        return None

    def _rival(self, words: Set[str], cited: Set[str]) -> int | None:
        """A passage that has clearly more of the words than the cited ones have."""
        best = max(self._peers, key=lambda number: self._share(words & self._words[number], words))
        held = words & self._words[best]
        if self._share(cited, words) >= ENOUGH or len(held) < 2 or self._share(held, words) < SOME:
            return None
        lead = self._share(held, words) - self._share(cited, words)
        # The question's own words are in every passage found, so the others say more.
        theirs, ours = len(held - self._asked), len(cited - self._asked)
        if lead > SLIGHT_LEAD and (theirs - ours >= 2 or theirs > ours == 0):
            return best
        return best if lead >= CLEAR_LEAD and len(cited) < MOST * len(words) else None

    def _held(self, words: Set[str], numbers: Iterable[int]) -> set[str]:
        return set[str]().union(*(words & self._words[number] for number in numbers))

    def _share(self, some: Set[str], words: Set[str]) -> float:
        """A word counts for less, the more passages have it."""
        weights = {word: max(1, self._holders[word]) ** -0.5 for word in words}
        return math.fsum(weights[word] for word in some) / math.fsum(weights.values())


def _is_in(language: str, text: str) -> bool:
    """A few words in any language pass for English, so that has to show one of its own."""
    shows_it = language != "english" or not ENGLISH_STOP_WORDS.isdisjoint(text.lower().split())
    return shows_it and language_of(text) == language
