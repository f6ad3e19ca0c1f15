"""Lead an answer with what a later note says to the contrary."""

from collections.abc import Sequence

from assistant.analysis.superseding import (
    disagrees,
    is_other_version,
    may_supersede,
    recency,
    wants_the_latest,
)
from assistant.analysis.versions import versions_in
from assistant.providers.quote.candidates import Candidate
from assistant.providers.quote.rating import Rated
from ingest.text.terms import dotted_numbers


def with_later_first(
    question: str, chosen: Sequence[Candidate], shortlist: Sequence[Rated]
) -> list[Candidate]:
    """The earlier note is still quoted after it. Of a document's versions, only one is quoted."""
    best = shortlist[0]

    def supersedes(rated: Rated) -> bool:
        if not may_supersede(rated.passage, best.passage) or not rated.terms["own"]:
            return False
        has_as_much = rated.terms["own"] >= best.terms["own"]
        if is_other_version(rated.passage, best.passage):
            return has_as_much
        if not (rated.logits or has_as_much):  # The reranker cannot read the language.
            return False
        text, logit = rated.candidate.text, rated.logits[0] if rated.logits else 0
        return disagrees(question, rated.passage, text, best.candidate.text, logit)

    rivals = list(filter(supersedes, shortlist[1:])) if wants_the_latest(question) else []
    lead = max(rivals, key=lambda rated: recency(rated.passage, best.passage), default=best)
    if len(dotted_numbers(question)) <= 1 and len(versions_in(question)) <= 1:
        others = {
            r.candidate.number for r in shortlist if is_other_version(r.passage, lead.passage)
        }
        chosen = [each for each in chosen if each.number not in others]
    if lead is best:
        return list(chosen)
    latest = lead.candidate
    own = [each for each in chosen if each.number == latest.number and each != latest]
    first = sorted([latest, *own], key=lambda each: each.position)
    return [*first, *(each for each in chosen if each.number != latest.number)]
