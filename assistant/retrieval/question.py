"""A question and the turns before it, in the forms that a search uses."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.analysis.word_overlap import abridged
from assistant.retrieval import weights
from assistant.retrieval.document_names import Names, Naming
from assistant.retrieval.interface import Utterance
from assistant.retrieval.subjects import Subjects
from ingest.keyword_search import Lexicon, Word
from ingest.text.language import language_of
from ingest.text.terms import normalised

LONGEST_TURN = 600

_WORD = re.compile(r"\w+")
_SMALL_TALK = re.compile(
    r"\b(yes|yeah|no|nope|not|ok|okay|sure|please|thanks?|sorry|hi|hello|oh|just)\b", re.IGNORECASE
)
_ASKS_FOR_FIGURE = re.compile(
    r"\d|%|\b(how (much|many)|total|average|percent\w*|amount|number of)\b", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class ParsedQuestion:
    whole: str
    text: str
    """Without the words that name a document by its company or parties."""
    language: str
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
    question: str, history: Sequence[Utterance], lexicon: Lexicon, names: Names, subjects: Subjects
) -> ParsedQuestion:
    text = _searchable(abridged(question))
    recent = list(history[-len(weights.TURN_WEIGHTS) :])[::-1]
    turns = [_searchable(turn.content[:LONGEST_TURN]) for turn in recent]
    said = [words for words, turn in zip(turns, recent, strict=True) if turn.role == "user"]
    naming = subjects.named(text, said, names.named(text, said))
    whole, text = text, naming.asked or text

    placed = _without_small_talk(text, lexicon) if turns else lexicon.words(text)
    discounted = 1 - weights.NAME_DISCOUNT * naming.confidence
    words = {word: discounted if at in naming.offsets else 1 for at, word in placed}
    turn_words: dict[Word, float] = defaultdict(float)
    topic_words: dict[Word, float] = defaultdict(float)
    for age, turn in enumerate(turns):
        for word in dict.fromkeys(word for _, word in _without_small_talk(turn, lexicon)):
            turn_words[word] += weights.TURN_WEIGHTS[age]
            topic_words[word] += weights.TOPIC_DECAY**age
    cited = [source for turn in recent[:2] for source in turn.sources]
    sequence = [word for _, word in placed]
    language = language_of(whole, lexicon.commonest_language)
    return ParsedQuestion(
        whole, text, language, sequence, words, naming, turns, turn_words, topic_words, cited
    )


def _without_small_talk(text: str, lexicon: Lexicon) -> list[tuple[int, Word]]:
    """Such words are rare in documents, and so would weigh much."""
    return [(at, word) for at, word in lexicon.words(text) if not _SMALL_TALK.match(text, at)]


def _searchable(text: str) -> str:
    """A lone surrogate, which a terminal's stray byte becomes, would stop the tokenizers."""
    return normalised(text.encode(errors="replace").decode())
