"""Hold one claim against the passages that it cites."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from assistant.analysis.statements import Span, context_of, letters_of, statement_spans, words_of
from assistant.citations.amounts import Amounts, follows_from
from assistant.citations.attribution import Attribution
from assistant.citations.claims import Claim
from assistant.citations.figures import Figure, figures_in
from assistant.citations.markers import written
from assistant.citations.misplaced import from_elsewhere, swapped_figure
from ingest import Passage
from ingest.text.language import language_of

_OMISSION = re.compile(r"\.{3}|…|\. \. \.|\[[^\]]*\]")
_PLACE = re.compile(
    r"\b(?:pages?|pp?\.|lines?|rows?|slides?) ?\d+(?: ?[-–] ?\d+)?(?![\d.,]\d)|\b[QH][1-4]\b", re.I
)


class Evidence:
    """Everything that an answer may rest on."""

    def __init__(
        self, sources: Mapping[int, Passage], question: str, tool_outputs: Sequence[str]
    ) -> None:
        self._sources = sources
        self._question = question
        self._tool_outputs = tool_outputs
        self._attributions: dict[str, Attribution] = {}

    def fault(self, claim: Claim) -> str | None:
        """Why the claim is not supported, if it is not."""
        if unknown := [n for n in claim.numbers if n not in self._sources]:
            return f"there is no source {written(unknown)}"
        passages = [self._sources[number] for number in claim.numbers]
        texts = [*(passage.text for passage in passages), *map(context_of, passages)]
        cited = written(claim.numbers)
        for quotation in claim.quotations:
            if not _is_quoted(quotation, [" ".join(texts), self._question, *self._tool_outputs]):
                return f"the quotation is not in {cited}"
        amounts = Amounts([*texts, self._question])
        figures = _figures_of(claim)
        missing = [figure for figure in figures if amounts.contradict(figure)]
        found = [figure for figure in figures if figure not in missing]
        for figure in missing:
            if not (self._from_tools.include(figure) or follows_from(figure, found)):
                return f"{figure.text} is not in {cited}"
        stray = from_elsewhere(claim.text, found, [passage.text for passage in passages])
        anywhere = [self._question, *map(context_of, passages), *self._tool_outputs]
        if stray and not stray.spelled and not Amounts(anywhere).include(stray):
            return f"{stray.text} is about something else in {cited}"
        if swapped := swapped_figure(claim.text, " ; ".join(texts)):
            return f"{cited} has {swapped[1]} here, not {swapped[0]}"
        for clause in claim.clauses:
            attribution = self._attribution(clause.numbers[0])
            said = " ".join(self._tool_outputs)
            if reason := attribution.fault(clause, said, computed=bool(missing)):
                return reason
        return None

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

    def _attribution(self, number: int) -> Attribution:
        language = language_of(self._sources[number].text)
        if language not in self._attributions:
            self._attributions[language] = Attribution(self._sources, language, self._question)
        return self._attributions[language]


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
