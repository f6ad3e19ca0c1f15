"""What the checks of a claim's figures and of its wording come to, before it gets its verdict."""

from dataclasses import dataclass, field

from assistant.citations.evidence import Fact
from assistant.messages import State, Verdict


@dataclass(slots=True)
class FigureFindings:
    fault: str = ""
    suspicion: str = ""
    """A figure seems to be from another part of the prose, which only its meaning can settle."""
    doubt: str = ""
    """Why a figure could not be checked in full."""
    workings: list[str] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    """What the figures rest on, and what was worked out from that."""
    restated: dict[str, str] = field(default_factory=dict)
    """The source's own form of each figure, which is the one that the entailment model knows."""
    is_reworded: bool = False
    """A figure has no such form, as 5:30 pm for 17:30, so the model would take it for another."""
    is_tabular: bool = False
    """A figure is from a table, a tool or arithmetic, so no sentence need say it."""
    is_from_tool: bool = False
    is_from_question: bool = False
    unnamed_row: str = ""
    """The label of a figure's row, if the claim calls it something else."""


@dataclass(frozen=True, slots=True)
class Outcome:
    state: State
    reason: str = ""
    is_error: bool = False
    """It is contradicted or has a wrong figure, which the model can mend."""
    doubt: float = 0
    named: str = ""
    """The sources that could not settle it."""

    @property
    def gravity(self) -> tuple[bool, bool, bool, float]:
        return self.is_error, self.state == "unsupported", self.state == "unchecked", self.doubt

    def verdict(self, sentence: str, most_doubt: float) -> Verdict:
        if self.doubt >= most_doubt:
            return Verdict(sentence, "unsupported", f"this was not found in {self.named}")
        return Verdict(sentence, self.state, self.reason)
