"""Check an answer against the passages that it cites, with no language model."""

from collections.abc import Iterable, Mapping

from assistant.citations.markers import Mark, find_marks
from assistant.citations.results import Checked, Citation, Unsupported
from ingest import Passage

__all__ = ["Checked", "Citation", "Mark", "Unsupported", "check", "find_marks"]


def check(
    answer: str,
    sources: Mapping[int, Passage],
    *,
    question: str = "",
    tool_outputs: Iterable[str] = (),
) -> Checked:
    """Test each sentence that cites something.

    Its figures and quotations may also come from the question or from `tool_outputs`, which are
    the tools' own words (`ToolResult.facts`), without the passages that they returned.
    """
    from assistant.citations.claims import cited_claims
    from assistant.citations.evidence import Evidence

    evidence = Evidence(sources, question, list(tool_outputs))
    citations: dict[int, Citation] = {}
    unsupported = []
    for claim in cited_claims(answer):
        if reason := evidence.fault(claim):
            unsupported.append(Unsupported(answer[slice(*claim.span)], claim.span, reason))
        for number in claim.numbers:
            if number in sources and number not in citations:
                support = evidence.best_support(claim, number)
                citations[number] = Citation(number, sources[number], support)
    return Checked(tuple(citations.values()), tuple(unsupported))
