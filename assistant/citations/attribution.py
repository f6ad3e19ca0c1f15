"""Whether a clause's words are those of the passages that it cites, or of another."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Set

from assistant.citations.claims import Clause
from assistant.citations.marks import written
from assistant.citations.statements import in_context, words_of
from ingest.document import Passage
from ingest.words import language_of

# Shares of a clause's words.
ENOUGH = 0.8
MOST = 0.65
SLIGHT_LEAD = 0.1
CLEAR_LEAD = 0.28
LITTLE_OF_SHORT, LITTLE_OF_LONG = 0.15, 0.24
# Numbers of words.
SHORT, LONG = 3, 6

_LABEL = re.compile(r"^[\d\W]*\*\*[^*]{1,40}(?::\*\*|\*\*:)")
_ABSENCE = re.compile(
    r"(?:\bnot|n['’]t|\bnone|\bneither|\bno)\b.{0,40}"
    r"\b(?:mention|say|specif|state[ds]?\b|contain|cover|address|information|detail)",
    re.IGNORECASE,
)
_ATTRIBUTING = (
    "according based document documents source sources passage text file page section report says "
    "said states stated mentions notes shows describes explains see also however yes no not"
)


class Attribution:
    """The sources in one language, as words."""

    def __init__(self, sources: Mapping[int, Passage], language: str, question: str) -> None:
        self._language = language
        self._asked = words_of(question, language)
        self._words = {n: words_of(in_context(p), language) for n, p in sources.items()}
        self._holders = Counter(word for words in self._words.values() for word in words)
        self._peers = [n for n, p in sources.items() if language_of(p.text) == language]

    def fault(self, clause: Clause, tool_output: str, *, computed: bool) -> str | None:
        """`computed` says that its figures came from a tool, so its words may have too."""
        language = self._language
        words = words_of(_LABEL.sub("", clause.text), language) - words_of(_ATTRIBUTING, language)
        if len(words) < SHORT or _ABSENCE.search(clause.text):
            return None
        from_tools = words & words_of(tool_output, language)
        cited = self._held(words, clause.numbers) | (from_tools if computed else set())
        if self._share(cited, words) >= ENOUGH:
            return None
        if rival := self._rival(words, cited):
            return f"[{rival}] says this, rather than {written(clause.numbers)}"
        for number in clause.numbers:
            rest = words - self._held(words, set(clause.numbers) - {number})
            rival = self._rival(rest, rest & cited) if len(rest) >= SHORT else None
            if rival and self._share(self._held(rest, [rival]), rest) >= MOST:
                return f"[{rival}] says part of this, rather than [{number}]"
        if computed or language_of(clause.text) != language:
            return None
        little = LITTLE_OF_LONG if len(words) >= LONG else LITTLE_OF_SHORT
        if self._share(cited | from_tools, words) < little:
            return f"little of this is in {written(clause.numbers)}"
        return None

    def _rival(self, words: Set[str], cited: Set[str]) -> int | None:
        """A passage that has clearly more of the words than the cited ones have."""
        best = max(self._peers, key=lambda number: self._share(words & self._words[number], words))
        held = words & self._words[best]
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
