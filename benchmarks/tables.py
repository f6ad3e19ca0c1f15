"""Ingest large CSV files and total them by group, beside DuckDB, as a Markdown table.

    uv run --with duckdb python benchmarks/tables.py [--megabytes 40] [--seed 7]

The ingest is the whole command. Each query is timed in a new process, after its imports, and its
totals are checked to the cent. DuckDB is told how the amounts are written, and ibid is not.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from measure import IBID, run

HANDBOOK = Path(__file__).parents[1] / "data" / "handbook.md"
WORDS = sorted(set(filter(str.isalpha, HANDBOOK.read_text("utf-8").split())))
SITES = ["North Cliff", "Harbour", "Zürich", "Old Mill", "Skerry", "Lighthouse", "East Bay"]
RARE_WORD = "quillwort"
SWAPPED_MARKS = str.maketrans(",.", ".,")

TIMED = """
import json, sys, time
{imports}
started = time.perf_counter()
rows = {query}
print(json.dumps([time.perf_counter() - started, rows], default=float))
"""
IN_DUCKDB = TIMED.format(imports="import duckdb", query="duckdb.sql(sys.argv[1]).fetchall()")
IN_IBID = TIMED.format(
    imports="from ingest import Collection\nfrom ingest.sql import Tables",
    query="Tables(Collection()).query(sys.argv[1]).rows",
)

chance = random.Random()


class Shape(NamedTuple):
    header: str
    row: Callable[[int, str, float], str]
    """Takes the row's number, its site and its amount."""
    amount_in_duckdb: str


def day(form: str) -> str:
    return form.format(chance.randint(2018, 2024), chance.randint(1, 12), chance.randint(1, 28))


def with_free_text(number: int, site: str, amount: float) -> str:
    remark = " ".join(chance.choices(WORDS, k=9))
    return f"{number},{day('{}-{:02}-{:02}')},{site},{remark},{number % 90},{amount}"


def european(number: int, site: str, amount: float) -> str:
    written = f"{amount:,.2f} €".translate(SWAPPED_MARKS)
    customer = f"{chance.choice(WORDS)} {chance.randrange(900)} GmbH"
    return f"R-{number:07};{day('{2:02}.{1:02}.{0}')};{site};{customer};{written}"


def with_ids(number: int, site: str, amount: float) -> str:
    time = f"{chance.randrange(24):02}:{chance.randrange(60):02}:{chance.randrange(60):02}"
    moment, mail = f"{day('{}-{:02}-{:02}')}T{time}Z", f"{chance.choice(WORDS)}{number}@example.org"
    return f'{chance.getrandbits(128):032x},{moment},{site},{mail},"${amount:,.2f}"'


SHAPES = {
    "Free text": Shape("id,day,site,remark,units,amount", with_free_text, "amount"),
    "European format": Shape(
        "invoice;day;site;customer;amount", european, "translate(amount, ',. €', '.')"
    ),
    "Ids and timestamps": Shape("id,at,site,mail,amount", with_ids, "translate(amount, '$,', '')"),
}


def write(path: Path, shape: Shape, megabytes: int) -> tuple[int, dict[str, float]]:
    """Return the number of rows and each site's total. Only the last row has the rare word."""
    cents: Counter[str] = Counter()
    with path.open("w", encoding="utf-8") as file:
        size, rows = file.write(f"{shape.header}\n"), 0
        while RARE_WORD not in cents:
            site = chance.choice(SITES) if size < megabytes * 1e6 else RARE_WORD
            rows, amount = rows + 1, chance.randrange(10**6)
            cents[site] += amount
            size += file.write(f"{shape.row(rows, site, amount / 100)}\n")
    return rows, {site: total / 100 for site, total in cents.items()}


def measure(shape: Shape, megabytes: int, scratch: Path) -> list[str]:
    rows, totals = write(path := scratch / "sales.csv", shape, megabytes)
    env = {**os.environ, "IBID_HOME": str(scratch / "home"), "IBID_CONFIG": str(scratch / "none")}

    def query(program: str, amount: str, table: str) -> float:
        sql = f"SELECT site, sum({amount}) FROM {table} GROUP BY site"
        seconds, found = json.loads(run([sys.executable, "-c", program, sql], env).output)
        assert dict(found) == totals, found
        return float(seconds)

    ingest = run([*IBID, "ingest", path], env).seconds
    assert RARE_WORD in run([*IBID, "search", RARE_WORD, "-k", 1, "--json"], env).output
    first, later = (query(IN_IBID, "amount", "sales") for _ in range(2))
    peer = query(IN_DUCKDB, f"({shape.amount_in_duckdb})::DECIMAL(18, 2)", f"'{path}'")
    return [f"{rows:,}", f"{ingest:.1f} s", *(f"{each:.2f} s" for each in (first, later, peer))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=40)
    parser.add_argument("--seed", type=int, default=7)
    options = parser.parse_args()
    chance.seed(options.seed)
    print(f"| CSV of {options.megabytes} MB | Rows | Ingest | First `GROUP BY` | Later | DuckDB |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, shape in SHAPES.items():
        with tempfile.TemporaryDirectory() as scratch:
            cells = measure(shape, options.megabytes, Path(scratch).resolve())
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
