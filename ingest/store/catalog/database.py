"""The catalog's SQLite file, and the single values that it holds by name."""

from pathlib import Path
from typing import Any

from ingest.store.catalog.packing import repacked
from ingest.system.database import Database


class CatalogDatabase(Database):
    migrations = Path(__file__).with_name("migrations")
    migration_functions = (repacked,)
    pragmas = "PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 8000000"
    creation_pragmas = "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL"
    wait_seconds = 600
    remedy = "Delete the collection and ingest its folders again."

    def fact(self, name: str) -> Any:
        return self.value("SELECT value FROM facts WHERE name = ?", name)

    def set_fact(self, name: str, value: object) -> None:
        self.rows("REPLACE INTO facts VALUES (?, ?)", name, value)

    def scrub(self) -> None:
        """Empty the write-ahead log, which still holds what was deleted."""
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def shrink(self) -> None:
        """Give back the room of the write-ahead log, unless someone is using it."""
        with self._connected() as connection:
            connection.execute("PRAGMA busy_timeout = 0")
            try:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
            finally:
                connection.execute(f"PRAGMA busy_timeout = {self.wait_seconds * 1000}")
