"""The catalog's SQLite file: opening it, its format version, and transactions."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ingest.errors import IbidError
from ingest.system.locks import file_lock

FORMAT_VERSION = 1
WAIT_SECONDS = 600

AMONG = "IN (SELECT value FROM json_each(?))"
"""Takes `listed(values)`, of any length."""


def listed(values: Iterable[int | str]) -> str:
    return json.dumps(list(values))


class Database:
    """One connection, shared by threads in turn."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._lock = threading.RLock()
        with self._guarded():
            self._connection = sqlite3.connect(
                file, WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._connection.executescript(
                "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
                "PRAGMA journal_size_limit = 8000000"
            )
        version = self.value("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise IbidError(f"{file} was written by a newer ibid. Upgrade ibid to open it.")
        if not version:
            self._create()

    def _create(self) -> None:
        schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
        with file_lock(self.file.with_suffix(".lock")), self._guarded():
            if not self.value("PRAGMA user_version"):
                self._connection.executescript(
                    "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL;"
                    f"BEGIN; {schema}; PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
                )

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.DatabaseError as error:
                raise IbidError(self._explain(error)) from error

    def _explain(self, error: sqlite3.DatabaseError) -> str:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            return (
                f"Could not write to {self.file.parent}: the disk is full or failing. Nothing is "
                "lost. Free some space and run the command again."
            )
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return f"{self.file} is damaged. Delete the collection and ingest its folders again."
        return f"Could not use {self.file}: {error}."

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[None]:
        """All of it happens or none, and its reads see one moment. It may nest."""
        with self._guarded():
            if self._connection.in_transaction:
                yield
                return
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                yield

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._guarded():
            return self._connection.execute(sql, values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: object) -> Any:
        return next(iter(self.column(sql, *values)), None)

    def run_many(self, sql: str, rows: Iterable[tuple[object, ...]]) -> None:
        with self.transaction():
            self._connection.executemany(sql, rows)

    def fact(self, name: str) -> Any:
        return self.value("SELECT value FROM facts WHERE name = ?", name)

    def set_fact(self, name: str, value: object) -> None:
        self.rows("REPLACE INTO facts VALUES (?, ?)", name, value)

    def scrub(self) -> None:
        """Empty the write-ahead log, which still holds what was deleted."""
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._connection.close()
