"""Name the command that does what quoting cannot: read all of a file, or compare two."""

import re

from assistant.analysis.overview import wants_overview
from assistant.cli.terminal.output import note
from assistant.messages import Turn

_COMPARISON = re.compile(r"\b(?:compare[ds]?|changed?|changes|differ\w*)\b", re.IGNORECASE)
_FILE_NAME = re.compile(r"\w\.[a-z]{2,4}\b", re.IGNORECASE)


def note_better_command(turn: Turn) -> None:
    if turn.model != "quote":
        return
    if _COMPARISON.search(turn.question) and len(_FILE_NAME.findall(turn.question)) > 1:
        note("Quoting does not compare files. `ibid compare OLD NEW` does, with no model.")
    elif turn.citations and wants_overview(turn.question):
        note("That is only an excerpt. `ibid summarize PATH` covers all of a file or folder.")
