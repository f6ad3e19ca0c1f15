"""A table's rows turned into columns, a section at a time.

A column is one string with a line for each cell, so that string methods work on all of it at once.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from ingest.document import Section
from ingest.text.rows import SEPARATOR, parse_row

_RULE_OR_GAP = "[-–—=| ]*+"


class Batch(NamedTuple):
    numbers: Sequence[int]
    """Those that its rows have in the file."""
    text: str
    """A line for each row."""
    columns: list[str]

    def column(self, index: int) -> str:
        return self.columns[index] if index < len(self.columns) else "\n" * (len(self.numbers) - 1)


def batches_of(sections: list[Section]) -> Iterator[Batch]:
    """Without empty rows, rules and what a report repeats on each page."""
    header = sections[0].header.split("\n")[:-1]
    no_row = re.compile(rf"\n({'|'.join([*map(re.escape, header), _RULE_OR_GAP])})(?=\n)")
    for section in sections:
        assert section.place.rows
        first, text = section.place.rows[0], section.text[len(section.header) :]
        numbers: Sequence[int] = range(first, first + text.count("\n"))
        if skipped := set(no_row.findall(f"\n{text}")):
            lines = text.split("\n")[:-1]
            skipped.update(a for a, b in pairwise(lines) if b in header[:1] and _is_caption(a, b))
            numbers = [number for number, line in enumerate(lines, first) if line not in skipped]
            text = "".join(f"{line}\n" for line in lines if line not in skipped)
        if numbers:
            yield Batch(numbers, text, _columns(text, len(numbers)))


def _is_caption(line: str, header: str) -> bool:
    return len(parse_row(line)) == 1 < len(parse_row(header))


def _columns(text: str, rows: int) -> list[str]:
    # Each line end becomes a cell. If those are evenly spaced, the columns are slices.
    cells = parse_row(text.replace("\n", f"{SEPARATOR}\n{SEPARATOR}"))
    width = cells.index("\n")
    if len(cells) == rows * (width + 1) + 1 and cells[width :: width + 1].count("\n") == rows:
        return ["\n".join(cells[index : -1 : width + 1]) for index in range(width)]
    ragged = map(parse_row, text.split("\n")[:-1])
    return list(map("\n".join, zip_longest(*ragged, fillvalue="")))
