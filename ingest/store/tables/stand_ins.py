"""Read whole columns of numbers and dates by reading a few values that stand for the rest.

A million amounts have a few hundred shapes, such as "$9,909.99", and a million timestamps fall on
a few thousand days. Each function takes a column with a line for each cell.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import compress, count

from ingest.store.tables.description import Value
from ingest.text.dates import read_date, read_time
from ingest.text.numbers import ParsedNumber, read_number

ENGLISH, OTHER = 0, 1
"""The two readings, as indexes into a ParsedNumber or a ParsedDate."""

_NINES = bytes.maketrans(b"12345678", b"99999999")
_PLAIN_SIGNS = bytes.maketrans(b"(,", b"-.")
_DECORATION = [bytes(set(range(256)) - set(b"\n0123456789-(" + mark)) for mark in (b".", b",")]
_VALID_TIME = re.compile(
    r"[ T](?<=[0-9].)(?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-9][0-9](?:\.[0-9]{1,9}+)?+)?+"
    r"(?:Z| [AP]M|[-+][0-9][0-9]:[0-9][0-9])?+$",
    re.MULTILINE,
)
_MIDNIGHT = " 0:00"

_iso_time = lru_cache(2**17)(read_time)  # A day has 86,400 seconds.


def shapes(column: str) -> list[str]:
    """Each cell with 9 for every digit but 0, which changes how a number is read if it leads."""
    return column.encode().translate(_NINES).decode().split("\n")


def read_shape(shape: str) -> ParsedNumber | None:
    """None unless all cells of this shape are numbers: 20² has a footnote, but 10² is a power."""
    return read_number(shape) if unicodedata.is_normalized("NFKC", shape) else None


def at_midnight(column: str) -> list[str]:
    """Each cell with midnight for its time of day, which has no bearing on how a date is read."""
    return (_VALID_TIME.sub(_MIDNIGHT, column) if ":" in column else column).split("\n")


def meant(readings: tuple[Value, ...] | None, reading: int) -> Value:
    """The other reading stands in where this one is impossible."""
    if readings is None:
        return None
    return readings[1 - reading] if readings[reading] is None else readings[reading]


def as_numbers(column: str, reading: int) -> list[Value]:
    """Most stay text, such as "-1234.5", which the database converts sooner than Python does."""
    numbers: list[Value] = [*_undecorated(column, reading).split("\n")]
    shaped = shapes(column)
    if odd := {shape for shape in set(shaped) if not _is_only_decorated(shape, reading)}:
        cells = column.split("\n")
        for at in compress(count(), map(odd.__contains__, shaped)):
            numbers[at] = meant(read_number(cells[at]), reading)
    return numbers


def _undecorated(column: str, reading: int) -> str:
    return column.encode().translate(_PLAIN_SIGNS, _DECORATION[reading]).decode()


@lru_cache(2**14)
def _is_only_decorated(shape: str, reading: int) -> bool:
    """Whether dropping units and groups leaves the very number that a full reading gives."""
    try:
        return not shape or float(_undecorated(shape, reading)) == meant(read_shape(shape), reading)
    except ValueError:
        return False


def as_dates(column: str, reading: int) -> list[Value]:
    stand_ins = at_midnight(column)
    days = {text: meant(read_date(text), reading) for text in set(stand_ins)}
    if ":" not in column:
        return list(map(days.__getitem__, stand_ins))
    return [
        f"{day}{_iso_time(cell[len(text) - len(_MIDNIGHT) :])}"
        if (day := days[text]) and cell != text
        else day
        for cell, text in zip(column.split("\n"), stand_ins, strict=True)
    ]
