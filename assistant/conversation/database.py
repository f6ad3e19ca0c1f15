"""The SQLite file that holds every conversation."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ingest import IbidError
from ingest.system.paths import make_private

FORMAT = 1
WAIT_SECONDS = 30

SCHEMA = (
    """CREATE TABLE conversations (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        turns INTEGER NOT NULL DEFAULT 0,
        title TEXT NOT NULL DEFAULT '',
        model TEXT NOT NULL DEFAULT '',
        created TEXT NOT NULL DEFAULT '',
        updated TEXT NOT NULL DEFAULT '',
        recency INTEGER NOT NULL DEFAULT 0,
        usage TEXT NOT NULL DEFAULT '{}',
        summary TEXT NOT NULL DEFAULT '',
        summary_turns INTEGER NOT NULL DEFAULT 0
    )""",
    "CREATE INDEX by_recency ON conversations (recency)",
    """CREATE TABLE turns (
        conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
        position INTEGER NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (conversation, position)
    )""",
    # A number is taken before its turn ends. `position` names a turn that holds the passage.
    """CREATE TABLE numbers (
        conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
        number INTEGER NOT NULL,
        digest BLOB NOT NULL,
        position INTEGER,
        PRIMARY KEY (conversation, number)
    ) WITHOUT ROWID""",
    "CREATE INDEX by_digest ON numbers (conversation, digest)",
    f"PRAGMA user_version = {FORMAT}",
)


class Database:
    """One connection for all threads, opened on first use. With no path it is in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """A transaction begun inside another is a part of it."""
        with self._lock:
            try:
                connection = self._connection = self._connection or self._open()
                if connection.in_transaction:
                    yield connection
                    return
                with connection:
                    connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield connection
            except (sqlite3.Error, OSError) as error:
                action = "write" if write else "read"
                raise IbidError(
                    f"Could not {action} the conversations in {self.path}: {error}."
                ) from error

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    def _open(self) -> sqlite3.Connection:
        if self.path and not self.path.exists():
            make_private(self.path.parent)
            self.path.touch(mode=0o600)
        connection = sqlite3.connect(
            self.path or ":memory:", WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")
        if _format(connection) == 0:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                if _format(connection) == 0:  # Another process may have won the lock.
                    for statement in SCHEMA:
                        connection.execute(statement)
        if _format(connection) > FORMAT:
            connection.close()
            raise IbidError(f"{self.path} was written by a newer ibid. Upgrade ibid to open it.")
        return connection


def _format(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
