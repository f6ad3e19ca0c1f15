"""Decide what type a column has and how its values are to be read.

"1.234" and "01/02/2024" have two readings each. The column's other values settle which is meant,
or else the table's other columns do. What nothing settles stays text, and queries are told why.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from ingest.sql.description import Column, Value, quoted
from ingest.text.dates import read_date
from ingest.text.numbers import is_blank, read_number

ENOUGH_TO_CALL_TEXT = 1000
"""So many values with no number or date among them end the survey of a column."""

_PLAIN = re.compile(r"(?:(?:-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]++)?)?\n)*+")
_SWAPPED_MARKS = str.maketrans(",.", ".,")
_SURELY_DECIMAL = re.compile(r"\.(?![0-9]{3}\n)")
_SERIAL_DAYS = re.compile(r"(?:(?:[2-5][0-9]{4})?\n)*+")
_DATE_NAME = re.compile(r"(?:^|(?<!to)[\W_])(?:date|datum|fecha)$", re.IGNORECASE)
_DAY_ZERO = date(1899, 12, 30)
_CODE = re.compile(r"""['="]*(?:0[0-9]+|\+[0-9 ]{9,}|[0-9]{19,})"?""")
_ENGLISH, _OTHER = 0, 1
"""Indexes into a ParsedNumber or a ParsedDate."""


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
            self.readings.add(_OTHER if english is None else _ENGLISH)
        elif english != other:
            self.doubtful = self.doubtful or text


class Survey:
    """Sees all of a column's values, a batch at a time."""

    def __init__(self) -> None:
        self.numbers = Tally()
        self.dates = Tally()
        self.words = 0
        self.units: set[str] = set()
        self.fractions: set[int] = set()
        """The readings by which some number is not whole."""
        self.may_be_serial_days = True
        self.has_codes = False

    def see(self, values: Sequence[str]) -> None:
        if self.words >= ENOUGH_TO_CALL_TEXT and not self.numbers.count + self.dates.count:
            return
        for reading in (_ENGLISH, _OTHER):
            plain = _plain_numbers(values, reading)
            if plain and ("." not in plain or _SURELY_DECIMAL.search(plain)):
                self.numbers.count += len(values) - values.count("")
                self.may_be_serial_days &= bool(_SERIAL_DAYS.fullmatch(plain))
                if "." in plain:
                    self.fractions.add(reading)
                    self.numbers.readings.add(reading)
                    self.numbers.doubtful = self.numbers.doubtful or _three_decimals(values)
                return
        self.may_be_serial_days = False
        for text, count in Counter(values).items():
            if _CODE.fullmatch(text):
                self.has_codes = True
            elif number := read_number(text):
                self.numbers.weigh(text, number.point, number.comma, count)
                self.units.add(number.unit)
                self.fractions.update(n for n in (_ENGLISH, _OTHER) if type(number[n]) is float)
            elif day := read_date(text):
                self.dates.weigh(text, day.month_first, day.day_first, count)
            elif not is_blank(text):
                self.words += count

    @property
    def evidence(self) -> Tally | None:
        """That of the numbers or the dates, if the column is mostly the one or the other."""
        most = max(self.numbers, self.dates, key=lambda evidence: evidence.count)
        is_text = not most.count or most.count < self.words
        return None if is_text or (self.has_codes and not self.fractions) else most


def _plain_numbers(values: Sequence[str], reading: int) -> str:
    """The values a line each with decimal points, if none has groups or units. Most are so."""
    lines = "\n".join(values) + "\n"
    lines = lines.translate(_SWAPPED_MARKS) if reading == _OTHER else lines
    return lines if _PLAIN.fullmatch(lines) else ""


def _three_decimals(values: Sequence[str]) -> str:
    match = re.search(r"^-?[1-9][0-9]{0,2}[.,][0-9]{3}$", "\n".join(values), re.MULTILINE)
    return match[0] if match else ""


@dataclass(slots=True)
class ColumnPlan:
    """How to load one column."""

    column: Column
    reading: int = _ENGLISH
    has_strays: bool = False
    """Whether some values are not of the column's type."""
    is_serial: bool = False

    def convert(self, values: Sequence[str]) -> Sequence[Value]:
        """Empty strings are left for the database to turn into NULL."""
        if self.column.type == "text":
            return values
        if self.is_serial:
            return [value and str(_DAY_ZERO + timedelta(int(value))) for value in values]
        if self.column.type != "date" and (plain := _plain_numbers(values, self.reading)):
            return plain.split("\n")[: len(values)]
        converted = {text: self._convert(text) for text in set(values)}
        return [converted[text] for text in values]

    def _convert(self, text: str) -> Value:
        readings = read_date(text) if self.column.type == "date" else read_number(text)
        if readings is None:
            return None
        meant: Value = readings[self.reading]
        return readings[1 - self.reading] if meant is None else meant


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
            readings = {_ENGLISH}
        is_plain = readings == {_ENGLISH} and has_point and separator() == ","
        if len(readings) == 1 and not is_plain:
            meant = ColumnPlan(column, min(readings)).convert([evidence.doubtful])[0]
            notes.append(f"has values such as {evidence.doubtful!r}, which was read as {meant}")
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
    reading = min(readings, default=_ENGLISH)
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
