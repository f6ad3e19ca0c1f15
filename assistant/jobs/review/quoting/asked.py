"""A question, in the forms in which it is compared with statements."""

import math
import re
from collections import Counter
from collections.abc import Mapping

from assistant.analysis.word_overlap import asked_words
from ingest import DEFAULT_EMBEDDER, IndexOptions
from ingest.encoders import Embedder, load_embedder
from ingest.keyword_search import Lexicon
from ingest.text.sentences import sentence_spans
from ingest.text.terms import terms

LATER_SENTENCES = 0.6
"""What a word counts for if it stands only in the sentences that explain the question."""
RAREST = 4.0

_WORD = re.compile(r"\w+")
# Words about the document itself, which its answer has no reason to repeat.
_DOCUMENT = r"(?:it|(?:the|this) (?:document|file|text|contract|agreement|report|paper|policy))"
_FRAMING = re.compile(
    rf"^does {_DOCUMENT} (?:contain|include|have|mention|specify|provide for)"
    r"(?: an?y? (?:clause|provision|section) (?:that|on|about|for))?\b"
    r"|^is there an?y? (?:clause|provision|section) (?:that|on|about|for)\b",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(
    r"(?:(?P<be>is|are|was|were) there|is|are|was|were|do|does|did|has|have|can|may|must|will"
    r"|shall|should|could|would) (?P<rest>.+?)\W*",
    re.IGNORECASE | re.DOTALL,
)


def local_embedder() -> Embedder:
    """The weights were fitted to this one, and a collection's own may be a paid service."""
    return load_embedder(DEFAULT_EMBEDDER, IndexOptions())


class Asked:
    def __init__(self, question: str, lexicon: Lexicon) -> None:
        self.question = question
        sentences = [question[start:end] for start, end in sentence_spans(question)] or [question]
        self.core = next((each for each in sentences if each.endswith("?")), sentences[0])
        self.vector = local_embedder().embed([question], queries=True)[0]
        self._lexicon = lexicon
        self.words = self._weighted_words()

    @property
    def claim(self) -> str:
        """What holds if the answer is yes. Empty for a question of any other kind."""
        if not (match := _YES_OR_NO.fullmatch(_FRAMING.sub("Is there", self.core))):
            return ""
        claim = f"there {match['be'].lower()} {match['rest']}" if match["be"] else match["rest"]
        return f"{claim[0].upper()}{claim[1:]}."

    def rarity(self, stem: str) -> float:
        searcher = self._lexicon.searcher
        return min(
            math.log((searcher.num_docs + 2) / (searcher.doc_freq("text", stem) + 0.5)), RAREST
        )

    def _weighted_words(self) -> dict[str, float]:
        """A word counts as far as it is rare, and close in meaning to the whole question."""
        about = re.sub(rf"(?i)\b{_DOCUMENT}\b", "", _FRAMING.sub("", self.question))
        wanted, core = asked_words(about, "english"), terms(self.core, "english")
        spelled = {
            stem: word
            for word in _WORD.findall(self.question)
            for stem in terms(word, "english")
            if stem in wanted
        }
        if not spelled:
            return {}
        closeness = local_embedder().embed(list(spelled.values()), queries=True) @ self.vector
        return {
            stem: max(float(close), 0.02) * self.rarity(stem) * (stem in core or LATER_SENTENCES)
            for stem, close in zip(spelled, closeness, strict=True)
        }


def share_of(words: Mapping[str, float], held: Counter[str]) -> float:
    """How much of the words a text has: 1 if it has each once, and a little more for repeats."""
    found = sum(words[stem] * 2 * held[stem] / (held[stem] + 1) for stem in words.keys() & held)
    return found / (sum(words.values()) or 1)
