import random
import sqlite3
from contextlib import closing
from itertools import accumulate

import pytest

from ingest.sql.functions import add_functions


def run(sql, cents):
    with closing(sqlite3.connect(":memory:")) as database:
        add_functions(database, [])
        database.execute("CREATE TABLE t (x REAL)")
        database.executemany("INSERT INTO t VALUES (?)", [(None,), *((c / 100,) for c in cents)])
        return [value for (value,) in database.execute(sql)]


@pytest.mark.parametrize("seed", range(20))
def test_sums_of_money_are_exact_however_much_cancels_out(seed):
    chance = random.Random(seed)
    cents = [chance.randrange(10 ** (2 + seed // 2)) for _ in range(500)]
    cents += [-amount for amount in cents[: chance.choice([0, 100, 499, 500])]]
    assert run("SELECT sum(x) FROM t", cents) == [sum(cents) / 100]


def test_sums_over_windows():
    cents = list(range(10, 3000, 10))
    running = run("SELECT sum(x) OVER (ORDER BY rowid) FROM t", cents)
    assert running == [None, *(total / 100 for total in accumulate(cents))]
    moving = run("SELECT avg(x) OVER (ORDER BY rowid ROWS 1 PRECEDING) FROM t", cents)
    assert moving == [None, 0.1, *((amount - 5) / 100 for amount in cents[1:])]
