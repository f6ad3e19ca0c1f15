"""A table as it is found on a page."""

from bisect import bisect
from dataclasses import dataclass
from itertools import pairwise

from ingest.readers.page_layout.geometry import Span
from ingest.readers.page_layout.hyphens import unwrapped
from ingest.text.rows import SEPARATOR, format_row

Cells = dict[int, list[Span]]
"""One row: for each column that is not empty, the lines of its cell."""


@dataclass(slots=True)
class PageTable:
    rows: list[list[str]]
    header_rows: int
    columns: list[tuple[float, float]]
    """The left and right of each, by which they are known on the next page."""
    header_is_guessed: bool = False
    """Nothing sets the first row apart, so it may be a row of a table that runs on."""


def continued(first: PageTable, table: PageTable) -> list[list[str]] | None:
    """The rows of `table` in the columns of `first`, if it is the rest of that table."""
    width = len(first.columns)
    if not first.header_rows or (table.header_rows and not table.header_is_guessed):
        return None
    edges = [(right + left) / 2 for (_, right), (left, _) in pairwise(first.columns)]
    places = [bisect(edges, (left + right) / 2) for left, right in table.columns]
    # A column can be empty on one page, though not most of them.
    if len(set(places)) < len(places) or len(places) < 0.6 * width:
        return None
    rows = table.rows[first.header_rows :] if table.rows[0] == first.rows[0] else table.rows
    cells = (dict(zip(places, row, strict=True)) for row in rows)
    return [[row.get(column, "") for column in range(width)] for row in cells]


def row_text(row: list[str]) -> str:
    """A subheading keeps an empty cell after it, which shows that the table goes on."""
    text = format_row(row)
    return text if SEPARATOR in text else text + SEPARATOR


def texts_of(row: Cells, width: int) -> list[str]:
    texts = [""] * width
    for column, spans in row.items():
        texts[column] = spans[0].text if len(spans) == 1 else unwrapped([s.text for s in spans])
    return texts


def is_bold(row: Cells) -> bool:
    return 2 * sum(spans[0].bold for spans in row.values()) >= len(row)
