"""SQL functions: exact sums, and readings of the columns that were left ambiguous."""

import math
import sqlite3
from decimal import Decimal
from typing import Any, NoReturn

from ingest.store.tables.description import Value
from ingest.text.dates import read_date
from ingest.text.numbers import is_blank, read_number

_MANY = 100
_LARGEST_QUICK_SUM = 1e12


def _quick_sum(values: list[Any]) -> int | Decimal | None:
    """The sum of many numbers without a Decimal for each, or None if that could lose a digit.

    Unless they largely cancel out, the errors of their binary forms cannot reach the 15th digit.
    """
    try:
        if isinstance(size := sum(map(abs, values)), int):
            return int(sum(values))
    except TypeError:
        return None
    if size < _LARGEST_QUICK_SUM and size <= 2 * abs(total := math.fsum(values)):
        return Decimal(f"{total:.15g}")
    return None


def add_functions(database: sqlite3.Connection, complaints: list[str]) -> None:
    """SQLite drops the message of an exception, so a function that fails adds to `complaints`."""

    def complain(message: str) -> NoReturn:
        complaints.append(message)
        raise ValueError(message)

    def exact(value: Any) -> int | Decimal:
        if isinstance(value, int | float):
            return value if isinstance(value, int) else Decimal(repr(value))
        number = read_number(str(value))
        if number is None or number.point is None or "," in value:
            complain(f"{str(value)[:40]!r} is text, which cannot be added up")
        return exact(number.point)

    class Sum:
        """SQLite's own adds in binary, and takes "1,200" for 1 and "pending" for 0."""

        def __init__(self) -> None:
            self.total: int | Decimal = 0
            self.count = 0
            self.pending: list[Value] = []
            self.step = self.pending.append  # No Python code runs for a row.

        def settle(self) -> None:
            values = [value for value in self.pending if value is not None]
            self.pending.clear()
            quick = _quick_sum(values) if len(values) > _MANY else None
            self.total += sum(map(exact, values)) if quick is None else quick
            self.count += len(values)

        def inverse(self, value: Value) -> None:
            if value is not None:
                self.total -= exact(value)
                self.count -= 1

        def value(self) -> Value:
            self.settle()
            fits = isinstance(self.total, int) and abs(self.total) < 2**63
            return (int(self.total) if fits else float(self.total)) if self.count else None

        def finalize(self) -> Value:
            return self.value()

    class Average(Sum):
        def value(self) -> Value:
            self.settle()
            return float(self.total / self.count) if self.count else None

    def as_number(text: Value, mark: str) -> Value:
        if mark not in ("decimal point", "decimal comma"):
            complain("as_number takes 'decimal point' or 'decimal comma'")
        if not isinstance(text, str):
            return text
        number = read_number(text)
        return checked(text, number and (number.comma if "comma" in mark else number.point), mark)

    def as_date(text: Value, order: str) -> Value:
        if order not in ("dmy", "mdy"):
            complain("as_date takes 'dmy' or 'mdy'")
        day = read_date(str(text))
        return checked(text, day and (day.day_first if order == "dmy" else day.month_first), order)

    def checked(text: Value, value: Any, way: str) -> Value:
        if value is None and text is not None and not is_blank(str(text)):
            complain(f"{str(text)[:40]!r} cannot be read with '{way}'")
        return value  # type: ignore[no-any-return]

    database.create_window_function("sum", 1, Sum)
    database.create_window_function("avg", 1, Average)
    database.create_function("as_number", 2, as_number, deterministic=True)
    database.create_function("as_date", 2, as_date, deterministic=True)
