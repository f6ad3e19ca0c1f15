"""A column that is read whole gives what its cells give one by one."""

import random

import pytest

from ingest.store.tables.column_types import Survey
from ingest.store.tables.stand_ins import ENGLISH, OTHER, as_dates, as_numbers, meant
from ingest.text.dates import read_date
from ingest.text.numbers import read_number

DIGITS = ["#", "##.#", "#,###.##", "#.###,#", "# ###", ".##", "#,##,###", "#" * 19, "", "n/a"]
DECORATIONS = ["{}", "-{}", "({})", "{}-", "${}", "{} €", "Rs.{}", "{}²", "{}e#", "−{}", "{},-"]
DAYS = ["202#-0#-1#", "#/1#/2024", "#.#.24", "# Mar 2024", "1#", ""]
TIMES = ["", " #:##", "T2#:#0:0#Z", " 1#:3# PM", " 00:00:00.#00", " 0#:00+0#:00", " at #:15"]


def filled(patterns, chance):
    return ["".join(chance.choice("0012579") if c == "#" else c for c in p) for p in patterns]


@pytest.mark.parametrize("reading", [ENGLISH, OTHER])
def test_numbers(reading):
    patterns = [form.format(digits) for form in DECORATIONS for digits in DIGITS]
    cells = ["10²", "20²", *filled(patterns * 20, random.Random(reading))]
    for cell, value in zip(cells, as_numbers("\n".join(cells), reading), strict=True):
        if isinstance(value, str):
            value = float(value) if value else None
        assert value == meant(read_number(cell), reading), cell


@pytest.mark.parametrize("reading", [ENGLISH, OTHER])
def test_dates(reading):
    cells = filled([day + time for day in DAYS for time in TIMES] * 30, random.Random(reading))
    assert as_dates("\n".join(cells), reading) == [meant(read_date(c), reading) for c in cells]


def test_a_doubt_quotes_a_real_cell():
    assert Survey(["7\n1.234"]).numbers.doubtful == "1.234"
    assert Survey(["1/2/2024 14:30"]).dates.doubtful == "1/2/2024 14:30"


def test_a_late_cell_settles_the_reading():
    assert Survey(["1.234\n" * 3000, "2,5"]).numbers.readings == {OTHER}
