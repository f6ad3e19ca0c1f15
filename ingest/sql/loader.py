"""Load the tables of one document into SQLite. A row's rowid is its number in the file."""

import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice, pairwise, zip_longest

from ingest.document import Place, Section
from ingest.limits import MAX_COLUMNS
from ingest.sql.column_types import ColumnPlan, Survey, plan
from ingest.sql.description import Column, Table, Value, quoted, unused
from ingest.sql.stored_tables import StoredTable, stored_tables
from ingest.sql.totals import find_totals, has_total_label, may_have_total_label
from ingest.text.language import language_of
from ingest.text.numbers import are_units, is_blank, read_number
from ingest.text.rows import parse_row

_SQL_TYPES = {"integer": "INTEGER", "number": "REAL", "date": "TEXT", "text": "TEXT"}
_RULE = re.compile(r"\n([-–—=| ]++)(?=\n)")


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
    sections = stored.sections
    header = sections[0].header
    surveys: list[Survey] = []
    for section in sections:
        columns = _columns(_rows(section)[1])
        surveys += [Survey() for _ in columns[len(surveys) :]]
        for survey, values in zip(surveys, columns, strict=False):
            survey.see(values)
    header_rows = [parse_row(line) for line in header.split("\n")[:-1]]
    if len(header_rows) > 1 and are_units(header_rows[-1]):
        for survey, unit in zip(surveys, header_rows.pop(), strict=False):
            survey.units.add("" if is_blank(unit) else unit.strip("()[]"))
    named = _names(header_rows) if header else []
    surveys += [Survey() for _ in named[len(surveys) :]]
    taken = {"_rowid_"}
    plans = {
        index: plan(unused(title or f"column_{index + 1}", taken), survey, surveys, separator)
        for index, (survey, title) in enumerate(zip_longest(surveys, named))
        if index < MAX_COLUMNS and (title or survey.words or survey.evidence or survey.has_codes)
    }
    if not plans:
        return []
    written = {
        index: Column(unused(f"{each.column.name} as written", taken))
        for index, each in plans.items()
        if each.has_strays
    }
    labels = _fill(database, name, sections, plans, written)

    described = [*(each.column for each in plans.values()), *written.values()]
    table = Table(name, "", stored.place, 0, described)
    tables = [table, *_set_totals_aside(database, table, labels)]
    if len(surveys) > MAX_COLUMNS:
        table.notes.append(f"Only the first {MAX_COLUMNS} columns can be queried.")
    if header and (extra := [p.column.name for n, p in plans.items() if n >= len(named)]):
        table.notes.append(
            f"Some rows have more cells than the header has names ({', '.join(extra[:3])}). "
            "If a value holds the separator without quotes, the cells after it are shifted."
        )
    for index, as_written in written.items():
        if not _note_strays(database, name, plans[index].column, as_written):
            described.remove(as_written)
    for each in tables:
        each.rows = database.execute(f"SELECT count(*) FROM {each.name}").fetchone()[0]
    for column in described:
        column.examples = _examples(database, name, column)
    return tables


def _rows(section: Section) -> tuple[list[int], list[list[str]]]:
    """Numbers and cells, without empty rows, rules and what a report repeats on each page."""
    assert section.place.rows
    lines = section.text[len(section.header) :].split("\n")
    skipped = {"", *section.header.split("\n"), *_RULE.findall(section.text)}
    if (top := section.header.partition("\n")[0]) and top in lines:
        skipped |= {a for a, b in pairwise(lines) if b == top and _is_caption(a, top)}
    first = section.place.rows[0]
    numbers = [number for number, line in enumerate(lines, first) if line not in skipped]
    return numbers, [parse_row(line) for line in lines if line not in skipped]


def _is_caption(line: str, header: str) -> bool:
    return len(parse_row(line)) == 1 < len(parse_row(header))


def _columns(rows: list[list[str]]) -> list[tuple[str, ...]]:
    return list(zip_longest(*rows, fillvalue=""))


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
    sections: list[Section],
    plans: dict[int, ColumnPlan],
    written: dict[int, Column],
) -> dict[int, list[str]]:
    """Create and fill the table. Return the words of each row that may be a total."""
    columns = [*(each.column for each in plans.values()), *written.values()]
    names = [quoted(column.name) for column in columns]
    types = (f"{n} {_SQL_TYPES[column.type]}" for n, column in zip(names, columns, strict=True))
    database.execute(f"CREATE TABLE {name} ({', '.join(types)})")
    slots = ", nullif(?, '')" * len(names)
    insert = f"INSERT INTO {name} (_rowid_, {', '.join(names)}) VALUES (?{slots})"
    labels: dict[int, list[str]] = {}
    last: list[tuple[int, list[str]]] = []
    for section in sections:
        numbers, rows = _rows(section)
        cells = dict(enumerate(_columns(rows)))
        empty = ("",) * len(rows)
        values: list[Sequence[Value]] = [p.convert(cells.get(n, empty)) for n, p in plans.items()]
        values += [cells.get(index, empty) for index in written]
        database.executemany(insert, zip(numbers, *values, strict=True))
        for column in cells.values():
            labels |= {numbers[at]: _words(rows[at]) for at in _labelled(column)}
        last = list(zip(numbers[-1:], rows[-1:], strict=True)) or last
    return labels | {number: _words(row) for number, row in last}


def _labelled(column: Sequence[str]) -> Iterator[int]:
    if may_have_total_label("\n".join(column)):
        labels = {text for text in set(column) if has_total_label([text])}
        yield from (at for at, text in enumerate(column) if text in labels)


def _words(row: list[str]) -> list[str]:
    return [cell for cell in row if not (is_blank(cell) or read_number(cell) or cell[0] == "=")]


def _set_totals_aside(
    database: sqlite3.Connection, table: Table, labels: dict[int, list[str]]
) -> list[Table]:
    totals, doubtful = find_totals(database, table.name, table.columns, labels)
    if doubtful:
        table.notes.append(
            f"Labelled as totals, but not the sum of other rows, and so still in the table: "
            f"{_listed(doubtful)}. A sum may need to leave them out."
        )
    if not totals:
        return []
    aside = replace(table, name=f"{table.name}_totals", notes=[])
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


def _examples(database: sqlite3.Connection, table: str, column: Column) -> list[Value]:
    name = quoted(column.name)
    found = database.execute(
        f"SELECT DISTINCT {name} FROM (SELECT {name} FROM {table} LIMIT 5000) "
        f"WHERE {name} NOT NULL LIMIT {5 if column.type == 'text' else 2}"
    )
    return [value[:40] if isinstance(value, str) else value for (value,) in found]


def _listed(rows: list[int]) -> str:
    more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
    return f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:5]))}{more}"
