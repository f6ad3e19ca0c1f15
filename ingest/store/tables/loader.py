"""Load the tables of one document into SQLite. A row's rowid is its number in the file."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, islice, zip_longest

from ingest.document import Place, Section
from ingest.limits import MAX_COLUMNS
from ingest.store.tables.batches import Batch, batches_of
from ingest.store.tables.column_types import ColumnPlan, Survey, plan
from ingest.store.tables.description import Column, Table, Value, quoted, unused
from ingest.store.tables.stored_tables import StoredTable, stored_tables
from ingest.store.tables.totals import find_totals, total_candidates
from ingest.text.language import language_of
from ingest.text.numbers import are_units, is_blank
from ingest.text.rows import parse_row

_SQL_TYPES = {"integer": "INTEGER", "number": "REAL", "date": "TEXT", "text": "TEXT"}
_CELLS_AT_ONCE = 250_000
_SAMPLED_CELLS = 1000
_VALUES_IN_AN_INSERT = 500
_BATCHES_FOR_EXAMPLES = 3


def load_tables(
    database: sqlite3.Connection, sections: Iterable[Section], separator: Callable[[], str]
) -> list[Table]:
    """They are named t0, t1 and so on. Total rows go to t0_totals, which follows its table."""
    tables: list[Table] = []
    sections = list(sections)

    def marks(place: Place) -> Callable[[], str]:
        """Only a CSV file has a separator to go by. English prose counts as a comma does."""
        if place.rows:
            return str if place.sheet or place.part else separator
        return cache(lambda: "," if _is_english(sections, place.part) else "")

    for number, stored in enumerate(stored_tables(sections)):
        tables += _load(database, f"t{number}", stored, marks(stored.place))
    return tables


def _is_english(sections: list[Section], part: str | None) -> bool:
    prose = (s.text for s in sections if s.kind == "prose" and s.place.part == part)
    return language_of(" ".join(islice(prose, 20))) == "english"


def _load(
    database: sqlite3.Connection, name: str, stored: StoredTable, separator: Callable[[], str]
) -> list[Table]:
    batches = list(batches_of(stored.sections))
    header = [parse_row(line) for line in stored.sections[0].header.split("\n")[:-1]]
    units = header.pop() if len(header) > 1 and are_units(header[-1]) else []
    named = _names(header) if header else []
    width = max([len(named), *(len(batch.columns) for batch in batches)])
    surveys = [_survey(batches, index) for index in range(width)]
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
    _fill(database, name, batches, plans + as_written)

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


def _survey(batches: list[Batch], index: int) -> Survey:
    """Reading words is slow, so text is told by a sample from all through the column."""
    if (rows := sum(len(batch.numbers) for batch in batches)) > 2 * _SAMPLED_CELLS:
        step = rows // _SAMPLED_CELLS | 1  # Odd, for rows may come in pairs.
        cells = (piece.split("\n")[::step] for piece in _pieces(batches, index))
        if (sample := Survey(map("\n".join, cells))).is_plainly_text:
            return sample
    return Survey(_pieces(batches, index))


def _pieces(batches: list[Batch], index: int) -> Iterator[str]:
    """A column in pieces that end at the same rows as those of the other columns."""
    cells = max((len(batch.numbers) * len(batch.columns) for batch in batches), default=1)
    step = 1 + _CELLS_AT_ONCE // cells
    for start in range(0, len(batches), step):
        yield "\n".join(batch.column(index) for batch in batches[start : start + step])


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
