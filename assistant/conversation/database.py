"""The SQLite file that holds every conversation."""

import sqlite3
from pathlib import Path

from ingest import IbidError
from ingest.system.database import Database
from ingest.system.paths import make_private


class ConversationDatabase(Database):
    migrations = Path(__file__).with_name("migrations")
    pragmas = "PRAGMA foreign_keys = ON"
    wait_seconds = 30
    remedy = "Move it elsewhere, and ibid will begin a new one. Your collections are not in it."

    def open(self) -> sqlite3.Connection:
        if self.file and not self.file.exists():
            try:
                make_private(self.file.parent)
                self.file.touch(mode=0o600)
            except OSError as error:
                raise IbidError(f"Could not make {self.file}: {error.strerror}.") from error
        connection = super().open()
        connection.row_factory = sqlite3.Row
        return connection
