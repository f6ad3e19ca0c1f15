"""Hold one claim against the passages that it cites."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath

from assistant.citations.amounts import Amounts
from assistant.citations.claims import Claim
from assistant.citations.figures import Figure, figures_in
from assistant.citations.statements import Span, letters_of, statement_spans, words_of
from ingest.document import Passage
from ingest.words import language_of

FEWEST_WORDS = 3
LEAST_SHARE = 0.25
"""Of a claim's words, which its sources must have."""
CLEAR_LEAD = 0.25
"""By how much more of them another passage must have, to be taken for the real source."""
ENOUGH_SHARE = 0.8

_OMISSION = re.compile(r"\.{3}|…|\. \. \.|\[[^\]]*\]")
_PLACE = re.compile(
    r"\b(?:pages?|pp?\.|lines?|rows?|slides?) ?\d+(?: ?[-–] ?\d+)?(?![\d.,]\d)", re.I
)
_ABSENCE = re.compile(
    r"(?:\bnot|n['’]t|\bnone|\bneither|\bno)\b.{0,40}"
    r"\b(?:mention|say|specif|state[ds]?\b|contain|cover|address|information|detail)",
    re.IGNORECASE,
)
_ATTRIBUTION = (
    "according based document documents source sources passage text file page section report says "
    "said states stated mentions notes shows describes explains see also however yes no not"
)


def context_of(passage: Passage) -> str:
    """What a reader of the passage is told besides its text."""
    place = passage.place
    name = PurePath(passage.source).name
    return " ; ".join(filter(None, [name, place.part, place.sheet, *place.headings]))


class Evidence:
    """Everything that an answer may rest on."""

    def __init__(
        self, sources: Mapping[int, Passage], question: str, tool_outputs: Sequence[str]
    ) -> None:
        self._sources = sources
        self._question = question
        self._tool_outputs = tool_outputs
        self._words: dict[tuple[int, str], set[str]] = {}

    def fault(self, claim: Claim) -> str | None:
        """Why the claim is not supported, if it is not."""
        if unknown := [n for n in claim.numbers if n not in self._sources]:
            return f"there is no source {_marks(unknown)}"
        passages = [self._sources[number] for number in claim.numbers]
        texts = [*(passage.text for passage in passages), *map(context_of, passages)]
        cited = _marks(claim.numbers)
        for quotation in claim.quotations:
            if not _is_quoted(quotation, [" ".join(texts), self._question, *self._tool_outputs]):
                return f"the quotation is not in {cited}"
        amounts = Amounts([*texts, self._question])
        missing = [figure for figure in _figures_of(claim) if amounts.contradict(figure)]
        for figure in missing:
            if not self._from_tools.include(figure):
                return f"{figure.text} is not in {cited}"
        return self._wrong_source(claim, computed=bool(missing))

    def best_support(self, claim: Claim, number: int) -> Span:
        """The statement of a source that has the most of the claim's words and figures."""
        text = self._sources[number].text
        language = language_of(text)
        spans = statement_spans(text) or [(0, len(text))]
        held = [words_of(text[start:end], language) for start, end in spans]
        wanted = words_of(claim.text, language)
        weights = {word: 1 / n for word in wanted if (n := sum(word in words for words in held))}
        figures = [figure for figure in _figures_of(claim) if not figure.is_year]

        def support(index: int) -> float:
            shared = sum(weights[word] for word in wanted & held[index])
            return shared + 2 * _count(figures, text[slice(*spans[index])])

        return spans[max(range(len(spans)), key=support)]

    @cached_property
    def _from_tools(self) -> Amounts:
        return Amounts(self._tool_outputs)

    def _wrong_source(self, claim: Claim, *, computed: bool) -> str | None:
        language = language_of(self._sources[claim.numbers[0]].text)
        words = words_of(claim.text, language) - words_of(_ATTRIBUTION, language)
        if len(words) < FEWEST_WORDS or _ABSENCE.search(claim.text):
            return None

        def share(*numbers: int, besides: Set[str] = frozenset()) -> float:
            held = (self._words_in(number, language) & words for number in numbers)
            return len(set(besides).union(*held)) / len(words)

        from_tools = words & words_of(" ".join(self._tool_outputs), language)
        cited = share(*claim.numbers, besides=from_tools if computed else set())
        if cited >= ENOUGH_SHARE:
            return None
        best = max(self._sources, key=share)
        if share(best) >= cited + CLEAR_LEAD and (share(best) - cited) * len(words) > 1.5:
            return f"[{best}] says this, rather than {_marks(claim.numbers)}"
        in_own_words = computed or language_of(claim.text) != language
        if share(*claim.numbers, besides=from_tools) < LEAST_SHARE and not in_own_words:
            return f"little of this is in {_marks(claim.numbers)}"
        return None

    def _words_in(self, number: int, language: str) -> set[str]:
        if (number, language) not in self._words:
            passage = self._sources[number]
            text = f"{context_of(passage)} ; {passage.text}"
            self._words[number, language] = words_of(text, language)
        return self._words[number, language]


def _marks(numbers: Sequence[int]) -> str:
    return "".join(f"[{number}]" for number in numbers)


def _figures_of(claim: Claim) -> list[Figure]:
    figures = figures_in(_PLACE.sub(" ; ", claim.text))
    if language_of(claim.text) == "english":
        return [replace(figure, readings=figure.readings[:1]) for figure in figures]
    return list(figures)


def _count(figures: list[Figure], text: str) -> int:
    return sum(map(Amounts([text]).include, figures)) if figures else 0


def _is_quoted(quotation: str, texts: Sequence[str]) -> bool:
    """Its parts must come in order. An ellipsis or square brackets part them."""
    parts = map(letters_of, _OMISSION.split(quotation))
    wanted = [part for part in parts if part]
    for text in map(letters_of, texts):
        position = 0
        for part in wanted:
            if (found := text.find(part, position)) < 0:
                break
            position = found + len(part)
        else:
            return True
    return False
