"""Give each claim of an answer its verdict, and each cited source the line that bears it out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from assistant.analysis.statements import context_of, words_of
from assistant.citations.claims import Claim, claims_in
from assistant.citations.evidence import Evidence, Fact, read_evidence
from assistant.citations.figure_check import FigureCheck
from assistant.citations.figures import figures_in
from assistant.citations.markers import written
from assistant.citations.meaning import premises_for
from assistant.citations.outcomes import FigureFindings, Outcome
from assistant.citations.quotations import is_quoted
from assistant.citations.times import time_not_given
from assistant.citations.wording import WordingCheck
from assistant.messages import Citation, Picture, Verdict
from ingest import Passage, Place
from ingest.text.language import language_of

if TYPE_CHECKING:
    from ingest.encoders.entailment import EntailmentModel

GRAVE_DOUBT, DOUBT = 1.2, 0.5
BRIEF, WIDESPREAD = 2, 1 / 4
"""A number of claims, and a share of an answer's claims."""
EARLIER_FIGURES = 12
LONGEST_CLAIM, MOST_FIGURES = 3000, 60
TELLS_ITS_LANGUAGE = 60
"""Characters. A shorter claim is taken to be in the language of the whole answer."""
FROM_PICTURE = "it rests on a picture, which the check cannot read"


@dataclass(frozen=True, slots=True)
class Checked:
    citations: tuple[Citation, ...] = ()
    """One for each source that exists, in the order of first mention."""
    verdicts: tuple[Verdict, ...] = ()
    errors: tuple[Verdict, ...] = ()
    """The claims that are contradicted or have a wrong figure, which the model can mend."""

    @property
    def unsupported(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.state == "unsupported"]


class Checker:
    """All that an answer may rest on. It remembers claims, so a growing answer costs no more."""

    def __init__(
        self,
        sources: Mapping[int, Passage],
        *,
        question: str = "",
        tool_outputs: Iterable[str] = (),
        model: "EntailmentModel | None" = None,
        needs_sources: bool = True,
    ) -> None:
        """`tool_outputs` are the tools' own words, without the passages that they returned. Unless
        the answer `needs_sources`, which a chat without documents does not, only what it cites is
        checked."""
        self._needs_sources = needs_sources
        self._passages = sources
        self._pictured = {_page_of(p) for p in sources.values() if isinstance(p, Picture)}
        self._asked = read_evidence(question)
        self._tools = [read_evidence(output) for output in tool_outputs if output]
        self._model = model
        self._found: dict[tuple[Claim, str], tuple[Outcome | None, list[Fact]]] = {}

    def check(self, answer: str, remarks: str = "", *, is_partial: bool = False) -> Checked:
        """Of the `remarks` that came beside tool calls, only what cites something is checked. Of a
        partial answer, the last claim is left until it is whole."""
        said = f"{remarks}\n\n{answer}" if remarks else answer
        claims = claims_in(said)[: -1 if is_partial else None]
        first = len(remarks) if self._needs_sources else len(said)
        claims = [claim for claim in claims if claim.numbers or claim.span[0] >= first]
        language = language_of(f"{self._asked.text} {answer}")
        earlier: list[Fact] = []
        findings: list[tuple[str, Outcome]] = []
        grounds: dict[Claim, list[Fact]] = {}
        for claim in claims:
            sentence = said[slice(*claim.span)]
            own = language_of(sentence) if len(sentence) >= TELLS_ITS_LANGUAGE else language
            if (claim, own) not in self._found:
                self._found[claim, own] = self._finding(claim, own, earlier[:EARLIER_FIGURES])
            finding, grounds[claim] = self._found[claim, own]
            earlier[:0] = grounds[claim]
            findings += [(sentence, finding)] if finding else []
        limit = _most_doubt([finding.doubt for _, finding in findings])
        return Checked(
            self._citations(grounds),
            tuple(finding.verdict(sentence, limit) for sentence, finding in findings),
            tuple(found.verdict(sentence, limit) for sentence, found in findings if found.is_error),
        )

    def accept(self, answer: str) -> Checked:
        """For an answer that is made of the passages' own sentences, and so needs no check."""
        claims = [claim for claim in claims_in(answer) if claim.numbers]
        verdicts = (Verdict(answer[slice(*claim.span)], "supported") for claim in claims)
        return Checked(self._citations(dict.fromkeys(claims, ())), tuple(verdicts))

    def _source(self, number: int) -> Evidence:
        passage = self._passages[number]
        told = str(Place(clause=passage.place.clause, time=passage.place.time))
        labels = [context_of(passage), told, str(passage.identity)]
        return read_evidence(passage.text, " ; ".join(filter(None, labels)))

    @cached_property
    def _sources(self) -> dict[int, Evidence]:
        return {number: self._source(number) for number in self._passages}

    def _finding(
        self, claim: Claim, language: str, earlier: Sequence[Fact]
    ) -> tuple[Outcome | None, list[Fact]]:
        if unknown := [number for number in claim.numbers if number not in self._sources]:
            return Outcome("unsupported", f"there is no source {written(unknown)}"), []
        if not claim.clauses:
            return None, []
        if claim.is_own_knowledge:
            return Outcome("unchecked", "the model gives it as its own knowledge"), []
        text = " ".join(clause.text for clause in claim.clauses)
        if len(text) > LONGEST_CLAIM or len(figures_in(text)) > MOST_FIGURES:
            return Outcome("unchecked", "it is too long to check"), []
        if not (self._sources or self._tools):
            return Outcome("unchecked", "no passage was found to hold it against"), []
        passages = [self._passages[number] for number in claim.numbers or self._passages]
        if claim.numbers and all(isinstance(passage, Picture) for passage in passages):
            return Outcome("unchecked", FROM_PICTURE), []
        finding, facts = self._against_text(claim, text, language, earlier)
        # A model that has seen a page may cite its text for what only its chart shows.
        is_pictured = not self._pictured.isdisjoint(map(_page_of, passages))
        if is_pictured and finding and finding.state != "supported":
            return Outcome("unchecked", FROM_PICTURE), []
        return finding, facts

    def _against_text(
        self, claim: Claim, text: str, language: str, earlier: Sequence[Fact]
    ) -> tuple[Outcome | None, list[Fact]]:
        cited = [self._sources[number] for number in claim.numbers or self._sources]
        named = written(claim.numbers) or "the sources"
        texts = [" ".join(f"{each.text} {each.context}" for each in cited)]
        texts += (each.text for each in (self._asked, *self._tools))
        quotations = () if claim.leads_in and not claim.numbers else claim.quotations
        if not all(is_quoted(quotation, texts) for quotation in quotations):
            return Outcome("unsupported", f"the quotation is not in {named}", is_error=True), []
        if time := time_not_given(text, texts):
            return Outcome("unsupported", f"{time} is not in {named}", is_error=True), []
        figure_check = FigureCheck(cited, named, self._tools, self._asked, earlier)
        figures = figure_check.run(claim, in_english=language == "english")
        if figures.fault:
            return Outcome("unsupported", figures.fault, is_error=True), figures.facts
        if claim.leads_in and not any(fact.figure.is_amount for fact in figures.facts):
            return None, figures.facts
        return self._wording(claim, language, figures), figures.facts

    def _wording(self, claim: Claim, language: str, figures: FigureFindings) -> Outcome | None:
        check = WordingCheck(self._sources, self._tools, self._asked, self._model, language)
        findings = [found for clause in claim.clauses if (found := check.run(clause, figures))]
        finding = max(findings, key=lambda found: found.gravity, default=None)
        if finding and finding.state == "supported":
            if figures.doubt:
                return Outcome("unchecked", figures.doubt)
            return replace(finding, reason="; ".join(figures.workings))
        return finding

    def _citations(self, grounds: Mapping[Claim, Sequence[Fact]]) -> tuple[Citation, ...]:
        numbers = dict.fromkeys(
            n for claim in grounds for n in claim.numbers if n in self._passages
        )
        return tuple(Citation(n, self._passages[n], self._best_line(n, grounds)) for n in numbers)

    def _best_line(self, number: int, grounds: Mapping[Claim, Sequence[Fact]]) -> str:
        """The line with the figure of the first claim to cite a source, or else with its words."""
        source = self._source(number)
        citing = [claim for claim in grounds if number in claim.numbers]
        telling = (each for each in citing if grounds[each] or (each.clauses and not each.leads_in))
        claim = next(telling, citing[0])
        said = " ".join(clause.in_full for clause in claim.clauses if number in clause.numbers)
        holding = (fact.statement for fact in grounds[claim] if fact.figure.is_amount)
        lines = [line for line in holding if line and line in source.statements]
        lines += (line for _, line in premises_for(words_of(said, source.language), [source]))
        return (source.text[slice(*lines[0].span)] if lines else source.text).strip()


def _page_of(passage: Passage) -> tuple[str, str | None, int]:
    return passage.source, passage.place.part, passage.place.page or 1


def _most_doubt(doubts: Sequence[float]) -> float:
    """The doubt at which a claim that could not be confirmed counts as not supported.

    A long answer has many chances of a false alarm, so one doubt must be grave. But a model that
    adds one thing tends to add more, so several doubts bear each other out.
    """
    is_widespread = sum(doubt >= DOUBT for doubt in doubts) >= max(2, WIDESPREAD * len(doubts))
    return DOUBT if is_widespread or len(doubts) <= BRIEF else GRAVE_DOUBT
