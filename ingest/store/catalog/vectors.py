"""The catalog's record of vectors, from which Chroma is filled."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from ingest.store.catalog.database import CatalogDatabase
from ingest.store.catalog.packing import packed, unpacked
from ingest.system.database import AMONG, listed

if TYPE_CHECKING:
    from ingest.encoders.local import Vectors

EVERY_PASSAGE = (range(2**62),)


class VectorChanges(NamedTuple):
    position: int
    """How far in the log they reach."""
    added: list[int]
    dropped: list[int]


class StoredVectors:
    def __init__(self, database: CatalogDatabase) -> None:
        self._database = database

    def embedder(self) -> tuple[str | None, str | None]:
        """The name and the fingerprint of the model that made every vector here."""
        return self._database.fact("embedder"), self._database.fact("fingerprint")

    def start_over(self, name: str, fingerprint: str) -> None:
        with self._database.transaction():
            self._database.rows("UPDATE embeddings SET vector = NULL")
            self._database.rows("DELETE FROM vectors")
            self._database.rows("DELETE FROM vector_changes")
            self._database.set_fact("embedder", name)
            self._database.set_fact("fingerprint", fingerprint)
            self._database.set_fact("epoch", (self._database.fact("epoch") or 0) + 1)

    def awaited(self, spans: Iterable[range] = EVERY_PASSAGE) -> list[int]:
        sql = "SELECT passage FROM embeddings WHERE vector IS NULL AND passage >= ? AND passage < ?"
        return [n for span in spans for n in self._database.column(sql, span.start, span.stop)]

    def awaiting_contents(self) -> set[int]:
        awaited = "SELECT 1 FROM embeddings WHERE vector IS NULL AND passage BETWEEN first AND last"
        return set(self._database.column(f"SELECT id FROM contents WHERE EXISTS ({awaited})"))

    def embedded(self, spans: Iterable[range]) -> list[int]:
        sql = "SELECT passage FROM embeddings WHERE +vector > 0 AND passage >= ? AND passage < ?"
        return [n for span in spans for n in self._database.column(sql, span.start, span.stop)]

    def count_awaited(self) -> int:
        return int(self._database.value("SELECT count(*) FROM embeddings WHERE vector IS NULL"))

    def count(self) -> int:
        return int(self._database.value("SELECT count(*) FROM embeddings WHERE vector > 0"))

    def any(self) -> bool:
        return bool(self._database.value("SELECT 1 FROM embeddings WHERE vector > 0 LIMIT 1"))

    def has(self, key: bytes) -> bool:
        return bool(self._database.value("SELECT 1 FROM vectors WHERE key = ?", key))

    def forgo(self, passages: Iterable[int]) -> None:
        sql = f"UPDATE embeddings SET vector = 0 WHERE passage {AMONG}"
        self._database.rows(sql, listed(passages))

    def add(self, keys: Mapping[int, bytes], new: Mapping[bytes, Vectors]) -> None:
        """Store the new vectors, and give each passage the vector with its key."""
        with self._database.transaction():
            self._database.run_many(
                "INSERT OR IGNORE INTO vectors VALUES (NULL, ?, ?)",
                [(key, packed(vector)) for key, vector in new.items()],
            )
            self._database.run_many(
                "UPDATE embeddings SET vector = (SELECT id FROM vectors WHERE key = ?) "
                "WHERE passage = ?",
                [(key, passage) for passage, key in keys.items()],
            )
            for _, run in groupby(enumerate(sorted(keys)), lambda pair: pair[1] - pair[0]):
                numbers = [passage for _, passage in run]
                self._database.rows(
                    "INSERT INTO vector_changes VALUES (NULL, ?, ?, 0)", numbers[0], numbers[-1]
                )

    def erase_unused(self) -> None:
        self._database.rows(
            "DELETE FROM vectors WHERE id IN (SELECT id FROM vectors AS kept "
            "WHERE NOT EXISTS (SELECT 1 FROM embeddings WHERE vector = kept.id))"
        )

    def of(self, passages: Sequence[int]) -> tuple[list[int], Vectors]:
        """The passages that have a vector, and those vectors."""
        rows = self._database.rows(
            "SELECT passage, data FROM embeddings JOIN vectors ON vectors.id = vector "
            f"WHERE passage {AMONG}",
            listed(passages),
        )
        return [passage for passage, _ in rows], unpacked([data for _, data in rows])

    def position(self) -> tuple[int, int]:
        """The embedder's epoch, and the end of the log."""
        end = self._database.value("SELECT max(position) FROM vector_changes")
        return self._database.fact("epoch") or 0, end or 0

    def changes(
        self, position: int, end: int, *, within: range = EVERY_PASSAGE[0], most: float = math.inf
    ) -> VectorChanges:
        """What the log says after a position, up to `end` or for about `most` passages."""
        rows = self._database.rows(
            "SELECT * FROM vector_changes "
            "WHERE position > ? AND position <= ? AND last >= ? AND first < ?",
            *(position, end, within.start, within.stop),
        )
        added: set[int] = set()
        dropped: set[int] = set()
        for at, first, last, went in rows:
            span = range(max(first, within.start), min(last + 1, within.stop))
            (dropped if went else added).update(span)
            if len(added) + len(dropped) >= most:
                end = at
                break
        return VectorChanges(end, sorted(added - dropped), sorted(dropped))
