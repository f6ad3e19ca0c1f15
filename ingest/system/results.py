"""What was worked out from documents at some cost, kept for as long as those documents are."""

import json
import re
import zlib
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from ingest.system.database import AMONG, DamagedDatabase, Database, listed

RESULTS_FILE = "results.sqlite"

_SENTENCE_END = re.compile(r"[\n.!?。！？]")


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

    def put(self, key: str, value: Any, origins: Mapping[str, Iterable[str] | None]) -> None:
        """Each digest comes with the texts that were used, or with None for all of its file."""
        with self.transaction() as connection:
            connection.execute(
                "INSERT INTO results VALUES (?, ?) ON CONFLICT DO UPDATE SET json = excluded.json",
                (key, json.dumps(value)),
            )
            rows = [
                (digest, key, None if texts is None else listed(_checksums(texts)))
                for digest, texts in origins.items()
            ]
            connection.executemany("INSERT OR IGNORE INTO origins VALUES (?, ?, ?)", rows)


def carry_results_over(folder: Path, old: str, new: str, texts: Iterable[str]) -> None:
    """After an edit, tie to the new digest each result whose sentences are all still in `texts`."""
    if not (folder / RESULTS_FILE).exists():
        return
    with suppress(DamagedDatabase), closing(ResultDatabase(folder)) as database:
        sql = "SELECT key, sentences FROM origins WHERE digest = ? AND sentences IS NOT NULL"
        if rows := database.rows(sql, old):
            present = _checksums(texts)
            database.run_many(
                "UPDATE OR REPLACE origins SET digest = ? WHERE digest = ? AND key = ?",
                [(new, old, key) for key, used in rows if present.issuperset(json.loads(used))],
            )


def _checksums(texts: Iterable[str]) -> set[int]:
    sentences = (sentence.strip() for text in texts for sentence in _SENTENCE_END.split(text))
    return {zlib.crc32(sentence.encode(errors="replace")) for sentence in sentences if sentence}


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
