"""Check an answer against the passages that the model saw, on this machine."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from assistant.citations.markers import Mark, find_marks
from ingest import Passage

if TYPE_CHECKING:
    from assistant.citations.checker import Checked
    from ingest.encoders.entailment import EntailmentModel

__all__ = ["Mark", "check", "find_marks"]


def check(
    answer: str,
    sources: Mapping[int, Passage],
    *,
    question: str = "",
    tool_outputs: Iterable[str] = (),
    model: "EntailmentModel | None" = None,
) -> "Checked":
    """Check a finished answer. Without `model`, its meaning is not checked."""
    from assistant.citations.checker import Checker

    return Checker(sources, question=question, tool_outputs=tool_outputs, model=model).check(answer)
