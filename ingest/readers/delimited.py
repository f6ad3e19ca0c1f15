"""CSV and TSV, whatever separates the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ingest.document import Document
from ingest.errors import Unreadable
from ingest.limits import MAX_FILE_BYTES
from ingest.readers.layout.grid import grid_sections, text_rows
from ingest.readers.source import Source
from ingest.text.numbers import read_number

SEPARATORS = "\t;|,"
"""In a tie the earlier wins, as it is less likely to be part of a value."""
SAMPLE_CHARACTERS = 2**18

_EXCEL_HINT = re.compile(r'"?sep=(.)"?.*', re.IGNORECASE)

csv.field_size_limit(MAX_FILE_BYTES)


def read(source: Source) -> Document:
    text = source.text()
    separator = separator_of(text)
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() + 1 :]  # Excel does not show or count this line.
    return Document(grid_sections(text_rows(_checked(_rows(text, separator), text, separator))))


def separator_of(text: str) -> str:
    """The one that gives the most rows the same width. csv.Sniffer is misled by title rows."""
    if hint := _EXCEL_HINT.match(text):
        return hint[1]
    sample = text[:SAMPLE_CHARACTERS]
    scores = {separator: _score(sample, separator) for separator in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    if best == "," and _is_one_column_of_numbers(sample):
        return ";"
    return best if scores[best] else ","


def _score(sample: str, separator: str) -> int:
    rows = list(islice(filter(None, _rows(sample, separator)), 200))
    # A quote left inside a cell shows that the line was cut in the wrong places.
    widths = Counter(len(row) for row in rows if len(row) > 1 and not _has_stray_quote(row))
    return max(widths.values(), default=0) + widths.total()


def _has_stray_quote(row: list[str]) -> bool:
    return any(cell.count('"') == 1 and not re.search(r'\d"', cell) for cell in row)


def _is_one_column_of_numbers(sample: str) -> bool:
    header, *lines = sample.strip().split("\n")[:200]
    values = [line for line in lines if line.strip()]
    return "," not in header and bool(values) and all(map(read_number, values))


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    # StringIO would hold four bytes for each character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8", newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _checked(rows: Iterator[list[str]], text: str, separator: str) -> Iterator[list[str]]:
    """Refuse a quote that is never closed, which would make one cell of all the rows after it."""
    number, row = 0, []
    for row in rows:
        number += 1
        yield row
    last = row[-1] if row else ""
    if "\n" in last.strip() and separator in last and text.endswith(last[-100:]):
        raise Unreadable(f"damaged: the quotation mark that opens in row {number} is never closed")
