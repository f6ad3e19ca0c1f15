"""One SQLite file for each document's tables, made on first use and named by its content.

A first query loads only the columns that it wants. One that wants others loads them all.
"""

import json
import os
import sqlite3
import tempfile
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path

from ingest.document import Place, Section
from ingest.errors import IbidError
from ingest.sql.description import Column, Table, every_column
from ingest.system.locks import file_lock
from ingest.system.paths import make_private
from ingest.text.decoding import decode

FORMAT = 4
"""Raise it when tables come to be loaded differently."""


def cache_file(folder: Path, digest: str) -> Path:
    return folder / "tables" / f"{digest}.{FORMAT}.sqlite"


def cached_tables(
    file: Path,
    source: str,
    sections: Callable[[], Iterable[Section]],
    is_wanted: Callable[[str], bool],
) -> list[tuple[Table, list[str]]]:
    """Each table, with the names of the columns that are loaded."""

    def is_enough() -> bool:
        with suppress(sqlite3.DatabaseError):  # Missing or damaged.
            return not any(
                column.name not in loaded and is_wanted(column.name)
                for table, loaded in _described(file, source)
                for column in table.columns
            )
        return False

    try:
        if not is_enough():
            # Two first queries at once must not take away each other's columns.
            with file_lock(file.parent.with_suffix(".lock")):
                if not is_enough():
                    _build(file, source, sections(), every_column if file.exists() else is_wanted)
    except (OSError, sqlite3.Error) as error:
        raise IbidError(f"The tables of {source} could not be loaded: {error}.") from None
    return _described(file, source)


def read_only(file: Path) -> str:
    return f"{file.absolute().as_uri()}?mode=ro"


def _described(file: Path, source: str) -> list[tuple[Table, list[str]]]:
    tables = []
    with closing(sqlite3.connect(read_only(file), uri=True)) as database:
        for (text,) in database.execute("SELECT json FROM description"):
            stored = json.loads(text)
            name, place = stored["name"], Place.from_dict(stored["place"])
            columns = [Column(**column) for column in stored["columns"]]
            table = Table(name, source, place, stored["rows"], columns, stored["notes"])
            loaded = {column[1] for column in database.execute(f"PRAGMA table_info({name})")}
            tables.append((table, [column.name for column in columns if column.name in loaded]))
    return tables


def _build(
    file: Path, source: str, sections: Iterable[Section], is_wanted: Callable[[str], bool]
) -> None:
    from ingest.sql.loader import load_tables  # The process that runs a query does without it.

    handle, name = tempfile.mkstemp(prefix=file.name, dir=make_private(file.parent))
    os.close(handle)
    try:
        with closing(sqlite3.connect(name)) as database:
            database.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = OFF")
            separator = cache(lambda: _separator(Path(source)))
            tables = load_tables(database, sections, separator, is_wanted)
            database.execute("CREATE TABLE description (json TEXT)")
            described = [(json.dumps(asdict(table)),) for table in tables]
            database.executemany("INSERT INTO description VALUES (?)", described)
            database.commit()
        Path(name).replace(file)
    finally:
        Path(name).unlink(missing_ok=True)


def _separator(source: Path) -> str:
    """Sections do not keep it, and only a column of numbers such as 1.234 needs it."""
    from ingest.readers.delimited import SAMPLE_CHARACTERS, separator_of

    with suppress(OSError, IbidError), source.open("rb") as file:
        return separator_of(decode(file.read(SAMPLE_CHARACTERS)))
    return ""
