"""A table as it is found on a page."""

from dataclasses import dataclass

from ingest.readers.page_layout.geometry import Span
from ingest.readers.page_layout.hyphens import unwrapped
from ingest.text.rows import SEPARATOR, format_row

Cells = dict[int, list[Span]]
"""One row: for each column that is not empty, the lines of its cell."""


@dataclass(slots=True)
class PageTable:
    rows: list[list[str]]
    header_rows: int
    edges: list[float]
    """A place between each column and the next, by which it is known on the next page."""
    header_is_guessed: bool = False
    """Nothing sets the first row apart, so it may be a row of a table that runs on."""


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
