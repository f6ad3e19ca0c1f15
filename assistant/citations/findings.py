"""A turn's verdicts as they are shown to a reader, in the terminal and in every export."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from assistant.messages import Correction, State, Turn, Verdict

_MARKUP = re.compile(r"^[-*+] |\*\*")


class VerdictGroup(NamedTuple):
    state: State
    heading: str
    lines: list[tuple[str, str]]
    """Each is a sentence and the reason for its verdict, or else some working alone."""


def findings(turn: Turn) -> Iterator[VerdictGroup]:
    if failed := turn.verdicts_of("unsupported"):
        yield VerdictGroup("unsupported", "Not supported by the sources:", _lines(failed))
    unchecked, supported = turn.verdicts_of("unchecked"), turn.verdicts_of("supported")
    if len({verdict.reason for verdict in unchecked}) == 1 and not supported:
        heading = "The rest is not checked" if failed else "Not checked"
        yield VerdictGroup("unchecked", f"{heading}: {unchecked[0].reason}.", [])
    elif unchecked:
        yield VerdictGroup("unchecked", "Not checked:", _lines(unchecked))
    if supported and turn.model != "quote":
        total = len(turn.verdicts)
        heading = f"Supported by the sources: {len(supported)} of {total} claim{'s' * (total > 1)}."
        yield VerdictGroup(
            "supported", heading, [(each.reason, "") for each in supported if each.reason]
        )


def what_was_corrected(correction: Correction) -> VerdictGroup:
    heading = "Corrected. The first answer failed the check:"
    return VerdictGroup("unsupported", heading, _lines(correction.faults))


def _lines(verdicts: Iterable[Verdict]) -> list[tuple[str, str]]:
    """Without the Markdown of bullets and bold type, and without repeating a reason."""
    return [
        (_MARKUP.sub("", verdict.sentence), "likewise" if position else reason)
        for reason, run in groupby(verdicts, lambda verdict: verdict.reason)
        for position, verdict in enumerate(run)
    ]
