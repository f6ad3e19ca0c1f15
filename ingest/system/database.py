"""An SQLite file that holds what users stored: its transactions, its upgrades and its failures."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

from ingest.errors import IbidError
from ingest.system.locks import file_lock

AMONG = "IN (SELECT value FROM json_each(?))"
"""Takes `listed(values)`, of any length."""


def listed(values: Iterable[int | str]) -> str:
    return json.dumps(list(values))


class DamagedDatabase(IbidError):
    """The file is not a sound SQLite database."""


class Database:
    """One connection, opened on first use and shared by threads in turn."""

    migrations: ClassVar[Path]
    """A folder of `1.sql`, `2.sql` and so on. Each takes a file from the format before to its own.

    A new file goes through them all, so it cannot differ from an upgraded one.
    """
    migration_functions: ClassVar[tuple[Callable[..., Any], ...]] = ()
    """The scripts may call these by their names."""
    pragmas: ClassVar[str] = ""
    creation_pragmas: ClassVar[str] = ""
    wait_seconds: ClassVar[int]
    remedy: ClassVar[str]
    """What to do about a damaged file."""

    def __init__(self, file: Path | None) -> None:
        """With no file it is in memory."""
        self.file = file
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        """All of it happens or none, and its reads see one moment. It may nest."""
        with self._connected() as connection:
            if connection.in_transaction:
                yield connection
                return
            with connection:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield connection

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._connected() as connection:
            return connection.execute(sql, values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: object) -> Any:
        return next(iter(self.column(sql, *values)), None)

    def run_many(self, sql: str, rows: Iterable[tuple[object, ...]]) -> None:
        with self.transaction() as connection:
            connection.executemany(sql, rows)

    def check(self) -> None:
        """Read all of the file, and raise DamagedDatabase if any of it is unsound."""
        if self.value("PRAGMA quick_check(1)") != "ok":
            raise self._damaged()

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                self._connection = self._connection or self.open()
                yield self._connection
            except sqlite3.Error as error:
                raise self._explained(error) from error

    def open(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.file or ":memory:",
            self.wait_seconds,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            connection.executescript(f"PRAGMA secure_delete = ON; {self.pragmas}")
            if self.file and self._due(connection):
                lock = self.file.with_suffix(".lock")
                lock.touch(mode=0o600)
                with file_lock(lock):
                    self._migrate(connection)
            else:
                self._migrate(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _due(self, connection: sqlite3.Connection) -> list[Path]:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        scripts = sorted(self.migrations.glob("*.sql"), key=lambda script: int(script.stem))
        if version > len(scripts):
            raise IbidError(f"{self.file} was written by a newer ibid. Upgrade ibid to open it.")
        return scripts[version:]

    def _migrate(self, connection: sqlite3.Connection) -> None:
        """In one transaction, so that a kill or a full disk leaves the old format whole."""
        if due := self._due(connection):
            is_new = due[0].stem == "1"
            before = self.creation_pragmas if is_new else ""
            steps = "".join(script.read_text("utf-8") for script in due)
            for function in self.migration_functions:
                connection.create_function(function.__name__, -1, function)
            connection.executescript(
                f"{before}; BEGIN IMMEDIATE; {steps}; PRAGMA user_version = {due[-1].stem}; COMMIT"
            )
            if not is_new:
                with suppress(sqlite3.OperationalError):  # It takes room, and only gives some back.
                    connection.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")

    def _explained(self, error: sqlite3.Error) -> IbidError:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            return IbidError(
                f"Could not write to {self.file}: the disk is full or failing. Nothing is lost. "
                "Free some space and run the command again."
            )
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return self._damaged()
        return IbidError(f"Could not use {self.file}: {error}.")

    def _damaged(self) -> DamagedDatabase:
        return DamagedDatabase(f"{self.file} is damaged. {self.remedy}")
