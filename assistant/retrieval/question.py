"""A question and the turns before it, in the forms that a search uses."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.retrieval.document_names import Names, Naming
from assistant.retrieval.interface import Utterance
from ingest.keyword_search import Lexicon, Word
from ingest.text.terms import normalised

LONGEST_QUESTION = 2000
LONGEST_TURN = 600
TURN_WEIGHTS = (1, 0.7, 0.2, 0.2, 0.2, 0.2)
"""Latest first. The last two turns point at a passage; older ones only at a topic."""
TOPIC_DECAY = 0.7
NAME_DISCOUNT = 0.7
"""Words that have chosen the document say little about which passage of it."""

_WORD = re.compile(r"\w+")
_SMALL_TALK = re.compile(
    r"\b(yes|yeah|no|nope|not|ok|okay|sure|please|thanks?|sorry|hi|hello|oh|just)\b", re.IGNORECASE
)
_ASKS_FOR_FIGURE = re.compile(
    r"\d|%|\b(how (much|many)|total|average|percent\w*|amount|number of)\b", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class ParsedQuestion:
    text: str
    sequence: list[Word]
    words: dict[Word, float]
    naming: Naming
    turns: list[str]
    """Latest first."""
    turn_words: dict[Word, float]
    topic_words: dict[Word, float]
    cited: list[str]

    @property
    def wants_figure(self) -> bool:
        return bool(_ASKS_FOR_FIGURE.search(self.text))

    @property
    def without_names(self) -> str:
        def unless_name(word: re.Match[str]) -> str:
            return "" if self.naming.offsets & set(range(*word.span())) else word[0]

        return " ".join(_WORD.sub(unless_name, self.text).split()) or self.text


def read_question(
    question: str, history: Sequence[Utterance], lexicon: Lexicon, names: Names
) -> ParsedQuestion:
    text = _searchable(question, LONGEST_QUESTION)
    recent = list(history[-len(TURN_WEIGHTS) :])[::-1]
    turns = [_searchable(turn.content, LONGEST_TURN) for turn in recent]
    said = [words for words, turn in zip(turns, recent, strict=True) if turn.role == "user"]
    naming = names.named(text, said)

    placed = lexicon.words(_without_small_talk(text) if turns else text)
    discounted = 1 - NAME_DISCOUNT * naming.confidence
    words = {word: discounted if at in naming.offsets else 1 for at, word in placed}
    turn_words: dict[Word, float] = defaultdict(float)
    topic_words: dict[Word, float] = defaultdict(float)
    for age, turn in enumerate(turns):
        for word in dict.fromkeys(word for _, word in lexicon.words(_without_small_talk(turn))):
            turn_words[word] += TURN_WEIGHTS[age]
            topic_words[word] += TOPIC_DECAY**age
    cited = [source for turn in recent[:2] for source in turn.sources]
    sequence = [word for _, word in placed]
    return ParsedQuestion(text, sequence, words, naming, turns, turn_words, topic_words, cited)


def _without_small_talk(text: str) -> str:
    """Such words are rare in documents, and so would weigh much. Offsets are kept."""
    return _SMALL_TALK.sub(lambda word: " " * len(word[0]), text)


def _searchable(text: str, longest: int) -> str:
    """A lone surrogate, which a terminal's stray byte becomes, would stop the tokenizers."""
    return normalised(text[:longest].encode(errors="replace").decode())
