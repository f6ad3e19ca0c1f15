"""Hold the figures of a claim against its sources: their values, their places, their arithmetic."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from assistant.citations.amounts import (
    ANY_SIGN,
    MONTH,
    agrees,
    direction,
    stated_scale,
    under_heading,
)
from assistant.citations.arithmetic import change_in_row, goes_against, working_for
from assistant.citations.claims import Claim
from assistant.citations.equations import CONSTANTS, formula_for
from assistant.citations.evidence import Evidence, Fact
from assistant.citations.figures import Figure, Reading, figures_in
from assistant.citations.outcomes import FigureFindings
from assistant.citations.placement import Mention, is_named, mention, rival_of

COUNTED_BY_EYE = 12
MOST_MATCHES = 10

_CHANGES = {1: "rise", -1: "fall"}
_QUARTER = re.compile(r"\b[QH][1-4]$")


@dataclass(frozen=True, slots=True)
class FigureCheck:
    sources: Sequence[Evidence]
    named: str
    """The sources, as a reason names them."""
    tool_outputs: Sequence[Evidence]
    asked: Evidence
    earlier: Sequence[Fact]
    """The figures that the answer has rightly given so far, the latest first."""

    def run(self, claim: Claim, *, in_english: bool) -> FigureFindings:
        found = FigureFindings()
        mentions = list(self._mentions(claim, in_english, found))
        stated = [*(said.figure for said in mentions), *(fact.figure for fact in self.earlier)]
        left = [said for said in mentions if not self._find(said, stated, found)]
        measures = [said.figure for said in mentions if said.figure.unit and said not in left]
        left = [said for said in left if not _is_converted(said, measures)]
        # A figure may be worked out from one that is itself worked out, later in the sentence.
        while worked := [said for said in left if self._work_out(said, found)]:
            left = [said for said in left if said not in worked]
        for said in left:
            if any(working.endswith(f" × {said.figure.text}") for working in found.workings):
                continue  # The 12 months of a year.
            is_ratio = said.figure.next_word == "times" and len(mentions) > 1
            is_own_count = not is_ratio and self._is_own_count(said.figure, claim)
            if not (is_own_count or self._lacks_scale(said, found)):
                found.fault = found.fault or self._why_not(said, stated)
        return found

    def _mentions(self, claim: Claim, in_english: bool, found: FigureFindings) -> Iterator[Mention]:
        """The figures that need a source: not a formula's result, nor its constants."""
        scale = stated_scale(claim.lead_in)
        wider = [claim.lead_in, self.asked.text.rpartition("\n")[2]]
        for clause in claim.clauses:
            figures = figures_in(clause.text)
            settled = list(_work_through(clause.text, figures, found))
            for figure in figures:
                is_quarter = _QUARTER.search(clause.text, max(figure.start - 1, 0), figure.end)
                if not (is_quarter or figure in settled):
                    figure = under_heading(figure, clause.heading, scale)
                    figure = replace(figure, readings=figure.readings[: 1 if in_english else 2])
                    yield mention(figure, clause.text, clause.heading, wider)

    def _matches(self, said: Mention) -> list[tuple[Fact, Evidence]]:
        """Where the sources have the figure, first where they have most of the claim's words."""
        ranked = []
        for source in (*self.sources, *self.tool_outputs):
            if facts := [f for f in source.facts if agrees(said.figure, f.figure, said.sentence)]:
                words = source.naming_words(said.sentence)
                ranked += [(_closeness(fact, words), fact, source) for fact in facts]
        ranked.sort(key=lambda each: -each[0])
        return [(fact, source) for _, fact, source in ranked[:MOST_MATCHES]]

    def _find(self, said: Mention, stated: Sequence[Figure], found: FigureFindings) -> bool:
        """Whether the figure is given, and not for another row or column."""
        figure, matches = said.figure, self._matches(said)
        rivals = [rival_of(said, fact, source, stated) for fact, source in matches]
        placed = [match for match, rival in zip(matches, rivals, strict=True) if not rival]
        in_prose = [match for match in matches if match[0].table is None]
        if not placed and in_prose and (rival := rivals[matches.index(in_prose[0])]):
            found.suspicion = found.suspicion or self._instead(figure, rival)
        if chosen := placed or in_prose:
            self._note(said, *chosen[0], found)
            return True
        others = [*self.asked.facts, *(fact for fact in self.earlier if not fact.statement)]
        if not matches and any(agrees(figure, fact.figure, said.sentence) for fact in others):
            found.facts.append(Fact(figure))
            found.is_from_question |= figure.is_amount and not any(
                agrees(figure, fact.figure, ANY_SIGN) for fact in self.earlier
            )
            return True
        return self._has_pieces(said)

    def _has_pieces(self, said: Mention) -> bool:
        """The parts of 14.03.2025 or of the cells 120 450 may stand apart, but not of 3.12.9."""
        figure = said.figure
        pieces = [Figure("", (Reading(number),)) for number in figure.pieces]
        found = [self._matches(replace(said, figure=piece)) for piece in pieces]
        if not figure.readings:
            is_date = len(pieces) == 3 and pieces[2].value > 1000
            facts = (fact for source in self.sources for fact in source.facts)
            months = {fact.figure.value for fact in facts if fact.figure.unit == MONTH}
            return is_date and pieces[1].value in months and all(found)
        return bool(pieces) and all(found)

    def _note(self, said: Mention, fact: Fact, source: Evidence, found: FigureFindings) -> None:
        figure = said.figure
        found.facts.append(fact if fact.statement else Fact(figure))
        found.fault = found.fault or self._wrong_way(said, fact, source)
        found.is_reworded |= not fact.figure.text
        if figure.is_amount:
            if fact.statement and fact.figure.text not in figure.text:
                found.restated[figure.hedge_words + _in_full(figure)] = _in_full(fact.figure)
            if (
                fact.table is not None
                and source in self.sources
                and not is_named(said, fact, source)
            ):
                found.unnamed_row = fact.row.text
            found.is_from_tool |= source not in self.sources
            is_bare = not (fact.statement and any(map(str.isalpha, fact.statement.text)))
            found.is_tabular |= fact.table is not None or (found.is_from_tool and is_bare)

    def _wrong_way(self, said: Mention, fact: Fact, source: Evidence) -> str:
        claimed = direction(said.phrase)
        if fact.table is None:
            given = direction(fact.row.text) if said.figure.percent else 0
        else:
            claimed = direction(said.verb)
            given = change_in_row(fact, source, said.sentence)
        return f"{self._has} a {_CHANGES[given]} here" if claimed * given < 0 else ""

    def _work_out(self, said: Mention, found: FigureFindings) -> bool:
        figure = said.figure
        # A claim that names a row is not about the figures that earlier claims took from others.
        words = self.asked.naming_words(said.sentence)
        cells = (fact for source in self.sources for fact in source.facts if fact.table is not None)
        names_a_row = any(fact.row.words & words for fact in cells)
        earlier = [
            fact
            for fact in self.earlier
            if not names_a_row or fact.table is None or fact.row.words & words
        ]
        stated = {fact.figure.text: fact for fact in [*found.facts, *earlier]}
        working = working_for(said, [*stated.values()], self.sources, self.asked.text)
        if not working:
            return False
        if goes_against(said, working):
            change = _CHANGES[1 if working.change > 0 else -1]
            found.fault = found.fault or f"{working.expression} is a {change}"
        found.workings.append(f"{figure.text} = {working.expression}")
        found.facts[:0] = [Fact(figure), *working.operands]
        found.is_tabular = True
        return True

    def _is_own_count(self, figure: Figure, claim: Claim) -> bool:
        """A small number may be the writer's own count, as in "for two reasons". It is wrong only
        if the sources give another number of the same things."""
        is_small = figure.is_amount and figure.value <= COUNTED_BY_EYE
        if (
            not (is_small and (figure.spelled or claim.leads_in))
            or figure.percent
            or figure.currency
        ):
            return False
        if figure.value == 1 or len(figure.next_word) < 3:
            return True
        given = (fact.figure for source in self.sources for fact in source.facts if fact.statement)
        quantity = figure.unit and figure.unit.quantity
        return not any(
            other.next_word == figure.next_word or (other.unit and other.unit.quantity == quantity)
            for other in given
        )

    def _lacks_scale(self, said: Mention, found: FigureFindings) -> bool:
        """A table gives its scale once, in a heading that may not be in the passage at all."""
        figure = said.figure
        if figure.scale < 1e3 or not figure.readings:
            return False
        for source in self.sources:
            for fact in source.facts if source.scale == 1 else ():
                is_bare = (
                    fact.table is not None and fact.figure.scale == 1 and fact.figure.is_amount
                )
                # One digit, as in "2 billion", would match some cell of any table.
                is_precise = figure.readings[0].number / figure.readings[0].step >= 10
                scales = (1e3, 1e6, 1e9) if is_precise else (figure.scale,)
                guesses = (replace(fact.figure, scale=scale) for scale in scales if is_bare)
                if any(agrees(figure, guess, said.sentence) for guess in guesses):
                    found.facts.append(fact)
                    found.doubt = f"the table in {self.named} does not state its scale"
                    found.is_tabular = True
                    return not rival_of(said, fact, source, ())
        return False

    def _why_not(self, said: Mention, stated: Sequence[Figure]) -> str:
        figure = said.figure
        for fact, source in self._matches(said):
            if rival := rival_of(said, fact, source, stated):
                return self._instead(figure, rival)
        for fact in (fact for source in self.sources for fact in source.facts if fact.statement):
            if figure.readings and figure.readings[:1] == fact.figure.readings[:1]:
                return f"{self._has} {_in_full(fact.figure)}, not {_in_full(figure)}"
        return f"{figure.text} is not in {self.named}"

    def _instead(self, figure: Figure, rival: Fact) -> str:
        names = [rival.row.text, rival.column.text] if rival.table is not None else []
        place = f"for {', '.join(filter(None, names))}" if any(names) else "here"
        return f"{self._has} {rival.figure.text} {place}, not {figure.text}"

    @property
    def _has(self) -> str:
        return f"{self.named} {'has' if self.named.startswith('[') else 'have'}"


def _work_through(text: str, figures: Sequence[Figure], found: FigureFindings) -> Iterator[Figure]:
    for figure in figures if "=" in text or "≈" in text else ():
        if formula := formula_for(figure, text, figures):
            if not formula.is_right:
                found.fault = found.fault or f"{formula.text} is not {figure.text}"
            found.workings.append(f"{figure.text} = {formula.text}")
            found.facts.append(Fact(figure))
            found.is_tabular = True
            yield figure
            yield from (each for each in formula.operands if each.value in CONSTANTS)


def _is_converted(said: Mention, measures: Sequence[Figure]) -> bool:
    """The second figure of "350 °F (175 °C)", which people round without saying so."""
    rough = replace(said.figure, hedge="about")
    return any(None is not rough.unit != each.unit and agrees(rough, each) for each in measures)


def _closeness(fact: Fact, words: frozenset[str]) -> float:
    return len(words & fact.statement.words) if fact.statement else -1


def _in_full(figure: Figure) -> str:
    is_apart = figure.unit and not figure.text.endswith(figure.next_word)
    return f"{figure.text} {figure.next_word}" if is_apart else figure.text
