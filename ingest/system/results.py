"""What was worked out from documents at some cost, kept for as long as those documents are."""

import json
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from ingest.system.database import AMONG, DamagedDatabase, Database, listed

RESULTS_FILE = "results.sqlite"


class ResultDatabase(Database):
    """JSON values by key, each with the digests of the documents that it came from."""

    migrations = Path(__file__).with_name("result_migrations")
    pragmas = "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL;"
    wait_seconds = 30
    remedy = "Delete it. It holds only the results of earlier reviews and summaries."

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / RESULTS_FILE)

    def get(self, key: str) -> Any:
        stored = self.value("SELECT json FROM results WHERE key = ?", key)
        return stored and json.loads(stored)

    def put(self, key: str, value: Any, digests: Iterable[str]) -> None:
        with self.transaction() as connection:
            connection.execute(
                "INSERT INTO results VALUES (?, ?) ON CONFLICT DO UPDATE SET json = excluded.json",
                (key, json.dumps(value)),
            )
            origins = [(digest, key) for digest in digests]
            connection.executemany("INSERT OR IGNORE INTO origins VALUES (?, ?)", origins)


def erase_results(folder: Path, digests: Iterable[str]) -> None:
    """Erase every result in a collection's folder that drew on any of these documents."""
    if not ((digests := list(digests)) and (folder / RESULTS_FILE).exists()):
        return
    try:
        with closing(ResultDatabase(folder)) as database:
            database.rows(
                f"DELETE FROM results WHERE key IN (SELECT key FROM origins WHERE digest {AMONG})",
                listed(digests),
            )
    except DamagedDatabase:
        (folder / RESULTS_FILE).unlink()
