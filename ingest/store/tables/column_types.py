"""Decide what type a column has and how its values are to be read.

"1.234" and "01/02/2024" have two readings each. The column's other values settle which is meant,
or else the table's other columns do. What nothing settles stays text, and queries are told why.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import compress

from ingest.store.tables.description import Column, Value, quoted
from ingest.store.tables.stand_ins import (
    ENGLISH,
    OTHER,
    as_dates,
    as_numbers,
    at_midnight,
    meant,
    read_shape,
    shapes,
)
from ingest.text.dates import read_date
from ingest.text.numbers import ParsedNumber, is_blank, read_number

ENOUGH_TO_CALL_TEXT = 100

_SERIAL_DAYS = re.compile(r"(?:(?:[2-5][0-9]{4})?\n)*+")
_DATE_NAME = re.compile(r"(?:^|(?<!to)[\W_])(?:date|datum|fecha)$", re.IGNORECASE)
_DAY_ZERO = date(1899, 12, 30)
_CODE = re.compile(r"""['="]*(?:0[0-9]+|\+[0-9 ]{9,}|[0-9]{19,})"?""")


@dataclass(slots=True)
class Tally:
    """What a column's values say about which reading is meant."""

    count: int = 0
    readings: set[int] = field(default_factory=set)
    """Those that some value leaves no choice about."""
    doubtful: str = ""
    """A value that has two readings."""

    def weigh(self, text: str, english: object, other: object, count: int) -> None:
        self.count += count
        if english is None or other is None:
            self.readings.add(OTHER if english is None else ENGLISH)
        elif english != other:
            self.doubtful = self.doubtful or text


class Survey:
    """What a column holds. It comes in pieces, each with a line for each cell."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self.numbers = Tally()
        self.dates = Tally()
        self.words = 0
        self.units: set[str] = set()
        self.fractions: set[int] = set()
        """The readings by which some number is not whole."""
        self.may_be_serial_days = True
        self.has_codes = False
        for piece in pieces:
            self.may_be_serial_days &= bool(_SERIAL_DAYS.fullmatch(piece + "\n"))
            rest = piece if self.dates.count > self.numbers.count else self._see_shapes(piece)
            self._see_values(rest)

    @property
    def is_plainly_text(self) -> bool:
        """Whether a sample with these counts settles it for the whole column."""
        return self.words >= max(ENOUGH_TO_CALL_TEXT, 2 * (self.numbers.count + self.dates.count))

    def _see_shapes(self, piece: str) -> str:
        """Return the cells that their shapes do not show to be numbers."""
        shaped, doubtful = shapes(piece), self.numbers.doubtful
        rest = {
            shape
            for shape, count in Counter(shaped).items()
            if shape and not self._see_number(shape, read_shape(shape), count)
        }
        if self.numbers.doubtful != doubtful:
            self.numbers.doubtful = piece.split("\n")[shaped.index(self.numbers.doubtful)]
        if not rest:
            return ""
        return "\n".join(compress(piece.split("\n"), map(rest.__contains__, shaped)))

    def _see_values(self, piece: str) -> None:
        stand_ins, doubtful = at_midnight(piece), self.dates.doubtful
        for text, count in Counter(stand_ins).items():
            if is_blank(text) or self._see_number(text, read_number(text), count):
                continue
            if day := read_date(text):
                self.dates.weigh(text, day.month_first, day.day_first, count)
            else:
                self.words += count
        if self.dates.doubtful != doubtful:
            self.dates.doubtful = piece.split("\n")[stand_ins.index(self.dates.doubtful)]

    def _see_number(self, text: str, number: ParsedNumber | None, count: int) -> bool:
        """Return whether it is a number, or a code that is written in digits."""
        if _CODE.fullmatch(text):
            self.has_codes = True
            return True
        if number:
            self.numbers.weigh(text, number.point, number.comma, count)
            self.units.add(number.unit)
            self.fractions.update(n for n in (ENGLISH, OTHER) if type(number[n]) is float)
        return number is not None

    @property
    def evidence(self) -> Tally | None:
        """That of the numbers or the dates, if the column is mostly the one or the other."""
        most = max(self.numbers, self.dates, key=lambda evidence: evidence.count)
        is_text = not most.count or most.count < self.words
        return None if is_text or (self.has_codes and not self.fractions) else most


@dataclass(slots=True)
class ColumnPlan:
    """How to load one column."""

    column: Column
    reading: int = ENGLISH
    has_strays: bool = False
    """Whether some values are not of the column's type."""
    is_serial: bool = False

    def convert(self, piece: str) -> Sequence[Value]:
        """Empty strings are left for the database to turn into NULL."""
        if self.column.type == "text":
            return piece.split("\n")
        if self.is_serial:
            cells = piece.split("\n")
            return list(map({cell: self.read(cell) for cell in set(cells)}.__getitem__, cells))
        return (as_dates if self.column.type == "date" else as_numbers)(piece, self.reading)

    def read(self, cell: str) -> Value:
        """One cell of a column of numbers or dates."""
        if self.is_serial:
            return cell and str(_DAY_ZERO + timedelta(int(cell)))
        return meant((read_date if self.column.type == "date" else read_number)(cell), self.reading)


def plan(
    name: str, survey: Survey, table: list[Survey], separator: Callable[[], str]
) -> ColumnPlan:
    """`separator` gives what parts the cells in the file, or "" if that is unknown."""
    evidence = survey.evidence
    if evidence is None:
        return ColumnPlan(Column(name))
    is_date = evidence is survey.dates
    if survey.may_be_serial_days and _DATE_NAME.search(name):
        note = f"{quoted(name)} holds a spreadsheet's day numbers, which were read as dates."
        return ColumnPlan(Column(name, "date", note=note), is_serial=True)
    column = Column(name, "date" if is_date else "number")
    readings, notes = evidence.readings, []
    has_point = not is_date and "." in evidence.doubtful
    if evidence.doubtful and not readings:
        typed = [other for other in table if other.evidence]
        readings = set().union(*((s.dates if is_date else s.numbers).readings for s in typed))
        if not is_date and not readings and separator() not in (";", ""):
            readings = {ENGLISH}
        is_plain = readings == {ENGLISH} and has_point and separator() == ","
        if len(readings) == 1 and not is_plain:
            value = ColumnPlan(column, min(readings)).read(evidence.doubtful)
            notes.append(f"has values such as {evidence.doubtful!r}, which was read as {value}")
    if evidence.doubtful and len(readings) != 1:
        return ColumnPlan(
            Column(name, note=_doubt(name, evidence.doubtful, is_date), ambiguous=True)
        )
    units = sorted(survey.units - {""})
    if len(units) > 1:
        notes.append(f"mixes {' and '.join(units)}, which were dropped and not converted")
    elif units:
        notes.append(f"is in {units[0]}")
    column.note = f"{quoted(name)} {', and '.join(notes)}." if notes else ""
    others = survey.words + survey.numbers.count + survey.dates.count - evidence.count
    reading = min(readings, default=ENGLISH)
    if not is_date and not survey.fractions & {reading, *readings}:
        column.type = "integer"
    return ColumnPlan(column, reading, others > 0 or len(units) > 1)


def _doubt(name: str, value: str, is_date: bool) -> str:
    if is_date:
        cause, function, choices = "the day or the month may come first", "as_date", ("dmy", "mdy")
    else:
        cause, function = "the mark may be a decimal mark or part thousands", "as_number"
        choices = ("decimal point", "decimal comma")
    calls = " or ".join(f"{function}({quoted(name)}, '{choice}')" for choice in choices)
    return (
        f"{quoted(name)} is ambiguous: in {value!r} {cause}, and the table does not settle it. "
        f"Ask the user which is meant, then use {calls}."
    )
