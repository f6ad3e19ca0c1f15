"""One SQLite file for each document's tables, named by the text that they were loaded from."""

import json
import os
import sqlite3
import tempfile
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path

from ingest.document import Place, Section
from ingest.errors import IbidError
from ingest.store.catalog import Catalog
from ingest.store.tables.description import Column, Table
from ingest.system.locks import file_lock
from ingest.system.paths import make_private, tail_of
from ingest.text.decoding import decode

FORMAT = 5
"""Raise it when tables come to be loaded differently."""


def cached_tables(catalog: Catalog, digest: str, source: str) -> tuple[str, list[Table]]:
    """The URI at which to read a content's tables, and what they are. They are loaded if needed."""
    try:
        content, file = _locate(catalog, digest)
        if (tables := _described(file, source)) is None:
            with file_lock(catalog.folder / "tables.lock"):  # Another may be loading the same.
                if content and _described(file, source) is None:
                    _erase_others(file, digest)
                    _build(file, source, catalog.texts.sections(content))
                    # A removal during the load found no file to erase.
                    if _locate(catalog, digest) != (content, file):
                        file.unlink(missing_ok=True)
                tables = _described(file, source)
    except (OSError, sqlite3.Error) as error:
        raise IbidError(f"The tables of {source} could not be loaded: {error}.") from None
    if tables is None:
        raise IbidError(f"{tail_of(source)} changed while its tables were loaded. Try again.")
    return _read_only(file), tables


def _locate(catalog: Catalog, digest: str) -> tuple[int, Path]:
    """The content, or 0 if it has gone. Its passages get new numbers when OCR adds to its text."""
    content = catalog.texts.find(digest) or 0
    first = catalog.texts.spans([content]).get(content, range(0)).start
    return content, catalog.folder / "tables" / f"{digest}.{first}.{FORMAT}.sqlite"


def _read_only(file: Path) -> str:
    return f"{file.absolute().as_uri()}?mode=ro"


def _described(file: Path, source: str) -> list[Table] | None:
    """None if the file is missing or damaged."""
    try:
        with closing(sqlite3.connect(_read_only(file), uri=True)) as database:
            rows = database.execute("SELECT json FROM description").fetchall()
    except sqlite3.DatabaseError:
        return None
    tables = []
    for stored in (json.loads(text) for (text,) in rows):
        place = Place.from_dict(stored["place"])
        columns = [Column(**column) for column in stored["columns"]]
        tables.append(Table(**stored | {"source": source, "place": place, "columns": columns}))
    return tables


def _erase_others(file: Path, digest: str) -> None:
    """Those of an earlier text or format, and what a load that was killed has left."""
    for other in file.parent.glob(f"{digest}*"):
        with suppress(OSError):
            other.unlink()


def _build(file: Path, source: str, sections: Iterable[Section]) -> None:
    from ingest.store.tables.loader import load_tables  # Most queries do without it.

    handle, name = tempfile.mkstemp(prefix=file.name, dir=make_private(file.parent))
    os.close(handle)
    try:
        with closing(sqlite3.connect(name)) as database:
            database.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = OFF")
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
    from ingest.readers.delimited import SAMPLE_CHARACTERS, separator_of

    with suppress(OSError, IbidError), source.open("rb") as file:
        return separator_of(decode(file.read(SAMPLE_CHARACTERS)))
    return ""
