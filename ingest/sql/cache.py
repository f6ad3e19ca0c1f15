"""One SQLite file for each document's tables, made on first use and named by its content."""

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
from ingest.readers.delimited import SAMPLE_CHARACTERS, separator_of
from ingest.sql.description import Column, Table
from ingest.sql.loader import load_tables
from ingest.system.paths import make_private
from ingest.text.decoding import decode

FORMAT = 3
"""Raise it when tables come to be loaded differently."""


def cache_file(folder: Path, digest: str) -> Path:
    return folder / "tables" / f"{digest}.{FORMAT}.sqlite"


def cached_tables(
    file: Path, source: str, sections: Callable[[], Iterable[Section]]
) -> list[Table]:
    with suppress(sqlite3.DatabaseError):  # Missing or damaged.
        return _described(file, source)
    try:
        _build(file, source, sections())
    except (OSError, sqlite3.Error) as error:
        raise IbidError(f"The tables of {source} could not be loaded: {error}.") from None
    return _described(file, source)


def read_only(file: Path) -> str:
    return f"{file.absolute().as_uri()}?mode=ro"


def _described(file: Path, source: str) -> list[Table]:
    with closing(sqlite3.connect(read_only(file), uri=True)) as database:
        stored = [json.loads(text) for (text,) in database.execute("SELECT json FROM description")]
    return [
        Table(
            table["name"],
            source,
            Place.from_dict(table["place"]),
            table["rows"],
            [Column(**column) for column in table["columns"]],
            table["notes"],
        )
        for table in stored
    ]


def _build(file: Path, source: str, sections: Iterable[Section]) -> None:
    handle, name = tempfile.mkstemp(prefix=file.name, dir=make_private(file.parent))
    os.close(handle)
    try:
        with closing(sqlite3.connect(name)) as database:
            database.execute("PRAGMA journal_mode = OFF")
            tables = load_tables(database, sections, cache(lambda: _separator(Path(source))))
            database.execute("CREATE TABLE description (json TEXT)")
            described = [(json.dumps(asdict(table)),) for table in tables]
            database.executemany("INSERT INTO description VALUES (?)", described)
            database.commit()
        Path(name).replace(file)
    finally:
        Path(name).unlink(missing_ok=True)


def _separator(source: Path) -> str:
    """Sections do not keep it, and only a column of numbers such as 1.234 needs it."""
    with suppress(OSError, IbidError), source.open("rb") as file:
        return separator_of(decode(file.read(SAMPLE_CHARACTERS)))
    return ""
