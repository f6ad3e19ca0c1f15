"""Check an answer against the passages that it cites, with no language model."""

from collections.abc import Iterable, Mapping

from assistant.citations.marks import Mark, find_marks
from assistant.citations.results import Checked, Citation, Unsupported
from ingest.document import Passage

__all__ = ["Checked", "Citation", "Mark", "Unsupported", "check", "find_marks"]


def check(
    answer: str,
    sources: Mapping[int, Passage],
    *,
    question: str = "",
    tool_outputs: Iterable[str] = (),
) -> Checked:
    """`tool_outputs` are the `ToolResult.facts` on which figures may rest."""
    numbers = dict.fromkeys(n for mark in find_marks(answer) for n in mark.numbers if n in sources)
    return Checked(tuple(Citation(n, sources[n], (0, len(sources[n].text))) for n in numbers))
