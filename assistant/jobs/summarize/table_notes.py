"""What a table holds, in a line. One of its rows would say little of it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from assistant.jobs.summarize.divisions import Stretch
from assistant.jobs.summarize.key_sentences import Sentence
from assistant.providers.quote.quotable import Statement
from ingest.text.rows import SEPARATOR

COLUMNS_NAMED, ROWS_NAMED = 12, 5
LONGEST_NAME = 60


def described(stretches: Sequence[Stretch]) -> Iterator[Sentence]:
    """For each table of a sheet or a CSV file: its size, its columns, and how its rows begin."""
    tables = (each for each in stretches if each.section.header and each.place.rows)
    for (_, header), run in groupby(tables, lambda each: (each.source, each.section.header)):
        first, *others = run
        bodies = [each.text[len(header) :] for each in (first, *others)]
        rows = [row for body in bodies for row in body.split("\n") if row.strip()]
        columns = [cell for line in header.splitlines() for cell in line.split(SEPARATOR)]
        text = f"A table of {len(rows):,} row{'s' * (len(rows) != 1)}"
        text += f", headed {_listed(columns, COLUMNS_NAMED)}."
        if labels := _listed([row.partition(SEPARATOR)[0] for row in rows], ROWS_NAMED):
            text += f" Its first column has {labels}."
        statement = Statement(text, span=(len(header), len(first.text)))
        yield Sentence(first, statement, frozenset(), 0)


def _listed(cells: Sequence[str], most: int) -> str:
    names = [*filter(None, dict.fromkeys(cell.strip("| ") for cell in cells))]
    shown = [name[:LONGEST_NAME] + "…" * (len(name) > LONGEST_NAME) for name in names[:most]]
    return "; ".join(shown) + (f" and {len(names) - most:,} more" if len(names) > most else "")
