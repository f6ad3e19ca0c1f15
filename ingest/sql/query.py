"""Run one query over some tables and nothing else. This is called in a process of its own."""

import re
import sqlite3
from contextlib import closing
from typing import NamedTuple

from ingest.errors import IbidError
from ingest.limits import MAX_QUERY_ROWS, MAX_QUERY_VALUE_BYTES
from ingest.sql.functions import add_functions
from ingest.store.tables.description import Result, Value, quoted

MAX_ATTACHED = 9
"""SQLite attaches ten files, and one place is kept for copying from the rest."""

_TOKEN = re.compile(r"""'[^']*'|`[^`]*`|\[[^\]]*\]|--.*|/\*[\s\S]*?\*/|"((?:[^"]|"")*)\"""")
_ALLOWED = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE)
_FORBIDDEN_FUNCTIONS = ("load_extension", "fts3_tokenizer")


class Stored(NamedTuple):
    name: str
    """What the query calls the table."""
    uri: str
    table: str
    columns: list[str]


def run_query(sql: str, tables: list[Stored]) -> tuple[Result, set[tuple[str, str]]]:
    """The result, and each table and column that went into it."""
    used: set[tuple[str, str]] = set()
    complaints: list[str] = []
    with closing(sqlite3.connect(":memory:", uri=True, isolation_level=None)) as database:
        database.execute("PRAGMA threads = 2")  # They sort, which is most of a GROUP BY.
        names = _expose(database, tables)
        add_functions(database, complaints)

        def authorize(action: int, table: str | None, item: str | None, *where: str | None) -> int:
            if (view := where[-1]) in names:
                used.add((str(view), ""))  # A count reads none of its columns.
            if action == sqlite3.SQLITE_READ:
                if table in names:
                    used.add((str(table), item or ""))
                is_allowed = not re.match("sqlite_|pragma_|dbstat|description$", table or "")
                is_allowed = is_allowed or table in names
            else:
                is_function = action == sqlite3.SQLITE_FUNCTION
                is_allowed = item not in _FORBIDDEN_FUNCTIONS if is_function else action in _ALLOWED
            if not is_allowed:
                complaints.append("only a SELECT on the documents' tables is allowed")
            return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY

        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_QUERY_VALUE_BYTES)
        database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        database.execute("PRAGMA query_only = ON")
        database.set_authorizer(authorize)
        try:
            return _fetch(database.execute(_strictly_quoted(sql))), used
        except (sqlite3.Error, ValueError) as error:
            raise IbidError(complaints[0] if complaints else str(error)) from None


def _expose(database: sqlite3.Connection, tables: list[Stored]) -> set[str]:
    for number, uri in enumerate(dict.fromkeys(table.uri for table in tables)):
        database.execute(f"ATTACH ? AS file{number}", (uri,))
        kind = "VIEW" if number < MAX_ATTACHED else "TABLE"
        for table in tables:
            if table.uri == uri:
                columns = ", ".join(map(quoted, table.columns))
                rows = f"SELECT {columns} FROM file{number}.{table.table}"
                database.execute(f"CREATE TEMP {kind} {quoted(table.name)} AS {rows}")
        if kind == "TABLE":
            database.execute(f"DETACH file{number}")
    return {table.name for table in tables}


def _strictly_quoted(sql: str) -> str:
    """SQLite takes a misspelt "name" for a string, and answers wrongly. A `name` must exist."""

    def requote(token: re.Match[str]) -> str:
        if token[1] is None:
            return token[0]
        return "`" + token[1].replace('""', '"').replace("`", "``") + "`"

    return _TOKEN.sub(requote, sql)


def _fetch(cursor: sqlite3.Cursor) -> Result:
    if cursor.description is None:
        raise IbidError("the query is empty")
    result = Result([column[0].replace("`", '"') for column in cursor.description], [], False)
    size = 0
    for row in cursor:
        if len(result.rows) == MAX_QUERY_ROWS or size > MAX_QUERY_VALUE_BYTES:
            result.truncated = True
            break
        result.rows.append(tuple(map(_tidy, row)))
        size += sum(len(value) for value in result.rows[-1] if isinstance(value, str))
    return result


def _tidy(value: Value | bytes) -> Value:
    """Fifteen digits, as a spreadsheet shows, so that 3 * 1.1 is 3.3."""
    if isinstance(value, float):
        value = float(f"{value:.15g}")
        return int(value) if value.is_integer() and abs(value) < 1e15 else value
    return value.hex() if isinstance(value, bytes) else value
