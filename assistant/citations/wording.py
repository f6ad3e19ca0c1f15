"""Hold the words of a clause against the passages that it cites, or else against them all."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import TYPE_CHECKING

from assistant.analysis.statements import letters_of
from assistant.citations.claims import Clause
from assistant.citations.evidence import Evidence, SourceLine, phrases
from assistant.citations.figures import figures_in
from assistant.citations.markers import written
from assistant.citations.meaning import content_words, meaning_of, novelty, premises_for, share_held
from assistant.citations.outcomes import FigureFindings, Outcome
from ingest.text.language import ENGLISH_STOP_WORDS

if TYPE_CHECKING:
    from ingest.encoders.entailment import EntailmentModel

FEWEST_WORDS = 4
LITTLE = 0.2
CLEAR_LEAD = 0.5
"""Shares of a clause's words."""
NOVELTY_AROUND_FIGURES = 2.5
LONGEST_EXCERPT = 160

UNSETTLED = "the check could neither confirm nor refute it"
DISPUTED = "the source may give this figure for something else"
NO_MODEL = "only figures and quotations were checked, as the entailment model is not available"
NOT_ENGLISH = "only figures and quotations are checked outside English"

_DENIAL = re.compile(r"\b(?:not|never)\b|n['’]t\b")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}|^[A-Z][a-z]{2,}(?=['’]s)")


@dataclass(frozen=True, slots=True)
class WordingCheck:
    sources: Mapping[int, Evidence]
    tool_outputs: Sequence[Evidence]
    asked: Evidence
    model: "EntailmentModel | None"
    language: str

    def run(self, clause: Clause, figures: FigureFindings) -> Outcome | None:
        """None for a clause with neither words nor figures to check."""
        text = clause.in_full
        words = content_words(text, self.language)
        if not (words or figures.facts):
            return None
        passages = [self.sources[number] for number in clause.numbers or self.sources]
        cited = [*passages, *self.tool_outputs]
        named = written(clause.numbers) or "the sources"
        if self._is_copied(text, words, cited, figures):
            return Outcome("supported")
        readable = [source for source in cited if source.language == self.language]
        if self.model and self.language == "english" and readable:
            finding = self._by_meaning(clause, readable, named, figures)
        else:
            finding = self._by_words(words, cited, named, figures)
        is_settled = finding.state == "supported" or figures.is_tabular
        if figures.suspicion and not is_settled:
            # If the model reads the claim as entailed even so, the two checks disagree.
            return (
                finding
                if finding.reason == DISPUTED
                else Outcome("unsupported", figures.suspicion, is_error=True)
            )
        if (figures.is_from_tool or not is_settled) and (rival := self._rival(text, words, cited)):
            return Outcome("unsupported", f"[{rival}] says this, rather than {named}")
        if finding.doubt and self._may_be_translated(text, words, passages):
            return Outcome("unchecked", NOT_ENGLISH)
        return finding

    def _may_be_translated(self, text: str, words: Set[str], passages: Sequence[Evidence]) -> bool:
        readable = [passage for passage in passages if passage.language == self.language]
        # A few words in any language pass for English, so that has to show one of its own.
        is_unsure = ENGLISH_STOP_WORDS.isdisjoint(text.lower().split())
        return (is_unsure or len(readable) < len(passages)) and share_held(words, readable) < LITTLE

    def _is_copied(
        self, text: str, words: Set[str], cited: Sequence[Evidence], figures: FigureFindings
    ) -> bool:
        """A whole statement, or a figure with its unit alone, needs no model in any language."""
        if (
            len(words) <= 1
            and figures.facts
            and not (figures.suspicion or figures.is_from_question)
        ):
            return not words or any(figure.unit for figure in figures_in(text))
        return any(
            letters_of(text) == letters_of(s.text) for _, s in premises_for(words, cited)[:1]
        )

    def _by_meaning(
        self, clause: Clause, cited: Sequence[Evidence], named: str, figures: FigureFindings
    ) -> Outcome:
        assert self.model
        known = [*cited, self.asked]
        text = clause.in_full
        for restated, original in figures.restated.items():
            text = text.replace(restated, original)
        # The model reads tables and arithmetic badly, and the figures are in their places.
        is_tabular = figures.is_tabular and (bool(figures.workings) or not figures.is_from_question)
        adds = not is_tabular or self._adds_to_figures(clause, known)
        if not adds and (figures.workings or not figures.unnamed_row):
            return Outcome("supported")
        meaning = meaning_of(text, cited, known, self.model)
        if meaning.is_entailed:
            return Outcome("unchecked", DISPUTED) if figures.suspicion else Outcome("supported")
        if not adds:
            return Outcome("unchecked", f"the figure is that of “{figures.unnamed_row}” in {named}")
        if meaning.contradicted_by and not (is_tabular or figures.is_reworded or clause.is_aside):
            return Outcome("unsupported", self._says(*meaning.contradicted_by), is_error=True)
        is_freely_worded = clause.is_aside or figures.is_reworded
        is_freely_worded |= figures.is_from_tool or figures.is_from_question
        doubt = 0 if is_freely_worded else meaning.doubt
        return Outcome("unchecked", UNSETTLED, doubt=doubt, named=named)

    def _adds_to_figures(self, clause: Clause, known: Sequence[Evidence]) -> bool:
        """Whether it does more than label its figures: it denies, names someone new, or goes on."""
        assert self.model
        text = clause.text
        names = content_words(" ".join(_NAME.findall(text)), self.language)
        if _DENIAL.search(text) or (names and share_held(names, known) < 1):
            return True
        parts = [text[slice(*span)] for span in phrases(text)]
        has_amount = [any(each.is_amount for each in figures_in(part)) for part in parts]
        if not any(has_amount):  # Its words stand beside another clause's or cell's figures.
            return True
        # What comes before the first figure says what it is, as in "Free cash flow, then, was".
        first = has_amount.index(True)
        after = " ".join(part for n, part in enumerate(parts) if n > first and not has_amount[n])
        return novelty(after, known, self.model) >= NOVELTY_AROUND_FIGURES

    def _by_words(
        self, words: Set[str], cited: Sequence[Evidence], named: str, figures: FigureFindings
    ) -> Outcome:
        is_comparable = all(source.language == self.language for source in cited)
        is_telling = is_comparable and len(words) >= FEWEST_WORDS and not figures.facts
        if is_telling and share_held(words, [*cited, self.asked]) < LITTLE:
            return Outcome("unsupported", f"little of this is in {named}")
        is_english = is_comparable and self.language == "english"
        return Outcome("unchecked", NO_MODEL if is_english else NOT_ENGLISH)

    def _rival(self, text: str, words: Set[str], cited: Sequence[Evidence]) -> int | None:
        """A passage that is not cited, has clearly more of the words, and says what they say."""
        others = {n: source for n, source in self.sources.items() if source not in cited}
        best = max(others, key=lambda n: share_held(words, [others[n]]), default=None)
        if best is None or len(words) < 2:
            return None
        lead = share_held(words, [others[best]]) - share_held(words, cited)
        if self.model and self.language == "english" and lead > 0:
            is_said = meaning_of(text, [others[best]], (), self.model).is_entailed
            return best if is_said else None
        return best if lead >= CLEAR_LEAD and len(words) >= FEWEST_WORDS else None

    def _says(self, source: Evidence, statement: SourceLine) -> str:
        numbers = [number for number, each in self.sources.items() if each is source]
        text = statement.text
        excerpt = text if len(text) <= LONGEST_EXCERPT else f"{text[:LONGEST_EXCERPT]}…"
        return f"{written(numbers[:1]) or 'a tool'} says otherwise: “{excerpt}”"
