"""The sentences that say most of what a part is about, chosen without a language model."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from assistant.analysis.statements import words_of
from assistant.jobs.summarize.cutting import ENDS_A_SENTENCE
from assistant.jobs.summarize.divisions import Division, Stretch
from assistant.providers.quote.quotable import Statement, statements_of
from assistant.tools.excerpts import excerpts
from ingest import Passage

LONGEST = 420
"""Bytes, which measure what a sentence says alike in most scripts."""
MOST_SHARED = 0.5
"""A sentence that has more of its words in one already chosen repeats it."""
WORTH_QUOTING = 0.4
"""As a share of the score of its part's best sentence."""
LEAST_FORM = 0.06
SHORT_PART = 400
"""Characters. Of so little text, even a few loose words are worth quoting."""

_STOP = re.compile(r"[.!?。！？؟।][\"'”’)\]」\d,]*$")
_NOT_THE_WRITERS = re.compile(r">|(?:From|To|Cc|Date|Subject|Sent): ")
"""The lines that head a message, and those that repeat an earlier one."""
_ITEM = re.compile(r"^\(?(?:[a-z]|[ivx]{2,5}|\d\d?)\) ")
_AMOUNT = re.compile(r"[$€£¥] ?\d|\d ?(?:[%€]|(?:percent|million|billion|days|months|years)\b)")
_REFERS_BACK = re.compile(
    r"(?:It|Its|They|Their|He|His|She|Her|These|Those|That|Such|However"
    r"|This(?! [A-Z]| (?:report|paper|article|document|study|chapter|guide|manual))"
    r"|But|And|Also|Thus|Therefore|Then|Instead|Furthermore|Moreover|Additionally|Similarly"
    r"|Otherwise|Second|Third|Finally|In addition|In contrast|For (?:example|instance))\b"
)
_FURNITURE = re.compile(
    r"https?:|www\.|\S@\S|©|(?:\. ?){4}|_{4}|\bet al\b|\bpp\. ?\d|(?i:all rights reserved)"
    r"|^(?:Source|Note|Figure|Fig\.|Table)\b ?[\d:]|wrote:$"
    r"|^(?:\(Picture|See |[¹²³⁴-⁹†‡])"
)


@dataclass(frozen=True)
class Sentence:
    stretch: Stretch
    statement: Statement
    words: frozenset[str]
    position: int
    """Among those of its section."""

    @cached_property
    def passage(self) -> Passage:
        """The sentence alone, at its exact place."""
        section = self.stretch.section
        shift = self.stretch.span[0] - len(section.header)
        span = (max(self.statement.span[0] + shift, 0), self.statement.span[1] + shift)
        return next(excerpts(self.stretch.source, section, [span]))

    @property
    def form(self) -> float:
        """From 0 to 1, how well it reads alone."""
        statement, text = self.statement, self.statement.text
        letters = sum(map(str.isalpha, text))
        is_names = sum(word[0].isupper() for word in text.split()) > max(text.count(" ") * 0.7, 5)
        faults = [
            (0.05, statement.is_code or statement.leads_in),
            (0.04, bool(_FURNITURE.search(text))),
            (0.15, text[0].islower() or text[0] in "’”),;"),
            (0.15, is_names and not _STOP.search(text)),
            (0.2, statement.is_row or letters < len(text) / 2),
            (0.3, not _STOP.search(text) and not self.stretch.place.slide),
            (0.5, text.isupper()),
            (0.6, bool(_REFERS_BACK.match(text))),
        ]
        size = len(text.encode())
        length = min(len(self.words) / 6, 1) ** 2 * min(LONGEST / size, 1) ** 2
        return length * math.prod(factor for factor, applies in faults if applies)


def sentences_in(stretches: Sequence[Stretch]) -> Iterator[Sentence]:
    position = 0
    for stretch in stretches:
        text = stretch.text
        position = position + 1 if stretch.span[0] else 0
        for statement in _able_to_stand_alone(stretch):
            start, end = statement.span
            is_foreign = _NOT_THE_WRITERS.match(text, text.rfind("\n", 0, start) + 1)
            words = frozenset(words_of(statement.text, stretch.language))
            if end > len(stretch.section.header) and words and not is_foreign:
                yield Sentence(stretch, statement, words, position)
                position += bool(_STOP.search(statement.text))


def _able_to_stand_alone(stretch: Stretch) -> Iterator[Statement]:
    """Without its start, an item or the rest of a long sentence may say the opposite."""
    text, lead_in, is_rest = stretch.text, None, stretch.goes_on
    for each in _statements(stretch):
        start, end = each.span
        is_ended = each.is_row or ENDS_A_SENTENCE.search(each.text) or text.startswith("\n\n", end)
        is_cut = end - start > LONGEST / 2 and not is_ended
        whole = replace(each, text=f"{each.text.rstrip('…')}…") if is_cut else each
        is_item = each.marker or _ITEM.match(each.text)
        if is_item and lead_in:
            gap = " … " if text[lead_in.span[1] : start].strip() else " "
            yield replace(whole, text=lead_in.text + gap + whole.text, span=(lead_in.span[0], end))
        elif not (
            is_rest or (is_item and not each.marker and _ITEM.sub("", each.text)[:1].islower())
        ):
            yield whole
        if not (is_item or is_rest):
            lead_in = each if each.text.endswith((":", "：")) else None
        is_rest = is_cut


def _statements(stretch: Stretch) -> Iterator[Statement]:
    """On a slide each line stands alone, with or without a full stop."""
    is_slide = stretch.place.slide and stretch.section.kind == "prose"
    offset = 0
    for text in stretch.text.splitlines(keepends=True) if is_slide else [stretch.text]:
        for each in statements_of(Passage(stretch.source, text, stretch.place)):
            yield replace(each, span=(offset + each.span[0], offset + each.span[1]))
        offset += len(text)


class Chooser:
    """It weighs words by all of the text, and chooses nothing twice."""

    def __init__(self, everything: Sequence[Sentence]) -> None:
        self._total = len(everything)
        self._frequency = Counter(word for each in everything for word in each.words)
        self._chosen: list[Sentence] = []

    def choose(
        self, sentences: Sequence[Sentence], division: Division, focus: str, most: int
    ) -> list[Sentence]:
        """In their own order. A word counts for less each time that a chosen sentence has it."""
        language = division.stretches[0].language if division.stretches else "english"
        title = words_of(" ".join(division.titles), language)
        here = Counter(word for each in sentences for word in each.words)
        weights = {word: math.log(times + 0.3) * self._rarity(word) for word, times in here.items()}
        for word in (title | words_of(focus, language)) & weights.keys():
            weights[word] += self._rarity(word)
        least = LEAST_FORM if division.size > SHORT_PART else 0
        left = {
            at: form * _prominence(each, at)
            for at, each in enumerate(sentences)
            if (form := each.form) > least and not each.words <= title
        }

        def score(at: int) -> float:
            words = sentences[at].words
            return left[at] * sum(map(weights.__getitem__, words)) / math.pow(len(words) + 4, 0.75)

        best = max(map(score, left), default=0)
        left = {at: left[at] for at in left if score(at) >= best * WORTH_QUOTING}
        chosen: list[int] = []
        while left and len(chosen) < most:
            at = max(left, key=score)
            del left[at]
            if not self._repeats(sentence := sentences[at]):
                chosen.append(at)
                self._chosen.append(sentence)
                weights |= {word: weights[word] / 2 for word in sentence.words}
        return [sentences[at] for at in sorted(chosen)]

    def _rarity(self, word: str) -> float:
        return math.log(1 + self._total / (1 + self._frequency[word]))

    def _repeats(self, sentence: Sentence) -> bool:
        """Within one file or message only, since a later one may differ in just a date."""
        return any(
            len(sentence.words & other.words) > MOST_SHARED * len(sentence.words | other.words)
            for other in self._chosen
            if other.stretch.source == sentence.stretch.source
            and other.stretch.place.part == sentence.stretch.place.part
        )


def _prominence(sentence: Sentence, at: int) -> float:
    """Writers tend to state the point first, in a section and in the whole part."""
    has_amount = bool(_AMOUNT.search(sentence.statement.text))
    return 1 + 0.5 / (1 + sentence.position) + 0.8 / (1 + at / 10) + 0.3 * has_amount
