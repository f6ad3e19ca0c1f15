"""Load the tables of one document into SQLite. A row's rowid is its number in the file."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, islice, zip_longest

from ingest.document import Place, Section
from ingest.limits import MAX_COLUMNS
from ingest.sql.batches import Batch, batches_of
from ingest.sql.column_types import ColumnPlan, Survey, plan
from ingest.sql.description import Column, Table, Value, every_column, quoted, unused
from ingest.sql.stored_tables import StoredTable, stored_tables
from ingest.sql.totals import find_totals, total_candidates
from ingest.text.language import language_of
from ingest.text.numbers import are_units, is_blank
from ingest.text.rows import parse_row

SMALL_TABLE_ROWS = 20_000
"""Up to this, all columns are loaded whatever the first query wants."""

_SQL_TYPES = {"integer": "INTEGER", "number": "REAL", "date": "TEXT", "text": "TEXT"}
_CELLS_AT_ONCE = 250_000
_VALUES_IN_AN_INSERT = 500
_BATCHES_FOR_EXAMPLES = 3


def load_tables(
    database: sqlite3.Connection,
    sections: Iterable[Section],
    separator: Callable[[], str],
    is_wanted: Callable[[str], bool] = every_column,
) -> list[Table]:
    """They are named t0, t1 and so on. Total rows go to t0_totals, which follows its table.

    All columns are described, but those of a large table that are not wanted may be left out.
    """
    tables: list[Table] = []
    sections = list(sections)

    def marks(place: Place) -> Callable[[], str]:
        """Only a CSV file has a separator to go by. English prose counts as a comma does."""
        if place.rows:
            return str if place.sheet or place.part else separator
        return cache(lambda: "," if _is_english(sections, place.part) else "")

    for number, stored in enumerate(stored_tables(sections)):
        tables += _load(database, f"t{number}", stored, marks(stored.place), is_wanted)
    return tables


def _is_english(sections: list[Section], part: str | None) -> bool:
    prose = (s.text for s in sections if s.kind == "prose" and s.place.part == part)
    return language_of(" ".join(islice(prose, 20))) == "english"


def _load(
    database: sqlite3.Connection,
    name: str,
    stored: StoredTable,
    separator: Callable[[], str],
    is_wanted: Callable[[str], bool],
) -> list[Table]:
    batches = list(batches_of(stored.sections))
    header = [parse_row(line) for line in stored.sections[0].header.split("\n")[:-1]]
    units = header.pop() if len(header) > 1 and are_units(header[-1]) else []
    named = _names(header) if header else []
    width = max([len(named), *(len(batch.columns) for batch in batches)])
    surveys = [Survey(_pieces(batches, index)) for index in range(width)]
    for survey, unit in zip(surveys, units, strict=False):
        survey.units.add("" if is_blank(unit) else unit.strip("()[]"))
    taken = {"_rowid_"}
    plans = [
        (index, plan(unused(title or f"column_{index + 1}", taken), survey, surveys, separator))
        for index, (survey, title) in enumerate(zip_longest(surveys, named))
        if index < MAX_COLUMNS and (title or survey.words or survey.evidence or survey.has_codes)
    ]
    if not plans:
        return []
    as_written = [
        (index, ColumnPlan(Column(unused(f"{each.column.name} as written", taken))))
        for index, each in plans
        if each.has_strays
    ]
    columns = [each.column for _, each in plans + as_written]
    labels = {} if all(c.is_numeric for c in columns) else total_candidates(batches)
    rows = sum(len(batch.numbers) for batch in batches)

    def is_needed(each: ColumnPlan) -> bool:
        is_checked = each.has_strays or (bool(labels) and each.column.is_numeric)
        return rows <= SMALL_TABLE_ROWS or is_checked or is_wanted(each.column.name)

    needed = [(index, each) for index, each in plans if is_needed(each)] or plans[:1]
    _fill(database, name, batches, needed + as_written)

    table = Table(name, "", stored.place, rows, columns)
    totals, doubtful = find_totals(database, name, table.columns, labels)
    tables = [table, *_set_totals_aside(database, table, totals, doubtful)]
    if width > MAX_COLUMNS:
        table.notes.append(f"Only the first {MAX_COLUMNS} columns can be queried.")
    if header and (extra := [each.column.name for index, each in plans if index >= len(named)]):
        table.notes.append(
            f"Some rows have more cells than the header has names ({', '.join(extra[:3])}). "
            "If a value holds the separator without quotes, the cells after it are shifted."
        )
    for index, written in as_written:
        if not _note_strays(database, name, dict(plans)[index].column, written.column):
            table.columns.remove(written.column)
    for index, each in plans + as_written:
        each.column.examples = _examples(batches, index, each, set(totals))
    return tables


def _pieces(batches: list[Batch], index: int) -> Iterator[str]:
    """A column in large pieces, after a small one that is enough to tell most text."""
    cells = max((len(batch.numbers) * len(batch.columns) for batch in batches), default=1)
    start, end = 0, 1
    while start < len(batches):
        yield "\n".join(batch.column(index) for batch in batches[start:end])
        start, end = end, end + 1 + _CELLS_AT_ONCE // cells


def _names(header_rows: list[list[str]]) -> list[str]:
    """Under a row of group names, "Cost" becomes "Q1 Cost" if it needs to."""
    *groups, names = header_rows
    cells, group = [], ""
    counts = Counter(names)
    for name, above in zip_longest(names, groups[-1] if groups else (), fillvalue=""):
        group = above or group
        prefix = (group if counts[name] > 1 else "") if name else above
        cells.append(" ".join(f"{prefix} {name}".split()))
    return cells


def _fill(
    database: sqlite3.Connection,
    name: str,
    batches: list[Batch],
    plans: list[tuple[int, ColumnPlan]],
) -> None:
    """Create the table and fill it. Each plan comes with the index of the cells that it reads."""
    names = [quoted(each.column.name) for _, each in plans]
    types = (f"{quoted(each.column.name)} {_SQL_TYPES[each.column.type]}" for _, each in plans)
    database.execute(f"CREATE TABLE {name} ({', '.join(types)})")
    insert = f"INSERT INTO {name} (_rowid_, {', '.join(names)}) VALUES "
    row, width = "(?" + ", nullif(?, '')" * len(plans) + ")", len(plans) + 1
    step = width * max(1, _VALUES_IN_AN_INSERT // width)
    numbers = chain.from_iterable(batch.numbers for batch in batches)
    for pieces in zip(*(_pieces(batches, index) for index, _ in plans), strict=True):
        rows = pieces[0].count("\n") + 1
        values: list[Value] = [None] * (rows * width)
        values[::width] = islice(numbers, rows)
        for at, (piece, (_, each)) in enumerate(zip(pieces, plans, strict=True), 1):
            values[at::width] = each.convert(piece)
        for start in range(0, len(values), step):
            some = values[start : start + step]
            database.execute(insert + ",".join([row] * (len(some) // width)), some)


def _set_totals_aside(
    database: sqlite3.Connection, table: Table, totals: list[int], doubtful: list[int]
) -> list[Table]:
    if doubtful:
        table.notes.append(
            f"Labelled as totals, but not the sum of other rows, and so still in the table: "
            f"{_listed(doubtful)}. A sum may need to leave them out."
        )
    if not totals:
        return []
    aside = replace(table, name=f"{table.name}_totals", rows=len(totals), notes=[])
    table.rows -= len(totals)
    chosen = f"FROM {table.name} WHERE _rowid_ IN ({', '.join(map(str, totals))})"
    database.execute(f"CREATE TABLE {aside.name} AS SELECT * {chosen}")
    database.execute(f"DELETE {chosen}")
    table.notes.append(
        f"The file's own totals ({_listed(totals)}) are left out, so that nothing counts twice. "
        "They are in the table of the same name ending in _totals."
    )
    return [aside]


def _note_strays(database: sqlite3.Connection, table: str, column: Column, written: Column) -> bool:
    """Say which values became NULL. Return whether the column as written is worth keeping."""
    database.create_function("is_blank", 1, is_blank)
    text = quoted(written.name)
    strays = database.execute(
        f"SELECT _rowid_, {text} FROM {table} "
        f"WHERE {quoted(column.name)} IS NULL AND NOT is_blank(coalesce({text}, ''))"
    ).fetchall()
    if strays:
        kind = "date" if column.type == "date" else "number"
        column.note = (
            f"{column.note} {quoted(column.name)} is NULL where the file has no {kind}, such as "
            f"{strays[0][1][:40]!r} ({_listed([row for row, _ in strays])}); see {text}."
        ).strip()
    return bool(column.note)


def _examples(batches: list[Batch], index: int, plan: ColumnPlan, totals: set[int]) -> list[Value]:
    cells = dict.fromkeys(
        cell
        for batch in batches[:_BATCHES_FOR_EXAMPLES]
        for number, cell in zip(batch.numbers, batch.column(index).split("\n"), strict=True)
        if cell and number not in totals
    )
    if plan.column.type == "text":
        return [cell[:40] for cell in islice(cells, 5)]
    examples: list[Value] = []
    for value in map(plan.read, cells):
        if value is not None and value not in examples:
            examples.append(float(value) if plan.column.type == "number" else value)
        if len(examples) == 2:
            break
    return examples


def _listed(rows: list[int]) -> str:
    more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
    return f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:5]))}{more}"
