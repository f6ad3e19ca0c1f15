"""The catalog's record of each file: what it was like when it was read, and what came of that."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ingest.reports import DocumentInfo
from ingest.store.catalog.database import CatalogDatabase
from ingest.store.catalog.identities import StoredIdentities
from ingest.system.database import AMONG, listed
from ingest.system.paths import is_under
from ingest.text.file_names import dated_by_name


class FileRecord(NamedTuple):
    stamp: str
    content: int | None = None
    """What it said when it was last read with success."""
    problem: str | None = None
    """Why the latest attempt gave no text."""
    skipped: bool = False
    superseded: bool = False
    """It has been edited since its content was read, so that content must not answer."""
    edition: int = 0
    """That of the readers at the latest attempt, or 0 if the attempt is worth repeating."""


_UNDER = "(path = ? OR path >= ? AND path < ?)"


def _bounds(folder: str) -> tuple[str, str, str]:
    prefix = os.path.join(folder, "")
    return folder, prefix, prefix[:-1] + chr(ord(os.sep) + 1)


class Files:
    def __init__(self, database: CatalogDatabase) -> None:
        self._database = database

    def under(self, folder: str) -> dict[str, FileRecord]:
        rows = self._database.rows(f"SELECT * FROM files WHERE {_UNDER}", *_bounds(folder))
        return {row[0]: FileRecord._make(row[1:]) for row in rows}

    def get(self, path: str) -> FileRecord | None:
        rows = self._database.rows("SELECT * FROM files WHERE path = ?", path)
        return FileRecord._make(rows[0][1:]) if rows else None

    def put(self, path: str, record: FileRecord | None) -> None:
        """None forgets the file. Content that loses its last file stays, in case it has moved."""
        with self._database.transaction():
            old = self.get(path)
            if record:
                self._database.rows(
                    "REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", path, *record
                )
            else:
                self._database.rows("DELETE FROM files WHERE path = ?", path)
            # File names are indexed with the text.
            for content in {old and old.content} ^ {record and record.content}:
                if content:
                    self._database.rows("REPLACE INTO text_changes (content) VALUES (?)", content)

    def paths_of(self, contents: Iterable[int]) -> dict[int, list[str]]:
        """Shortest first, since a copy's name is usually its original's with more added."""
        paths: dict[int, list[str]] = {}
        for content, path in self._database.rows(
            f"SELECT content, path FROM files WHERE content {AMONG} ORDER BY length(path), path",
            listed(contents),
        ):
            paths.setdefault(content, []).append(path)
        return paths

    def contents_under(self, folders: Sequence[str]) -> set[int]:
        sql = f"SELECT content FROM files WHERE content IS NOT NULL AND {_UNDER}"
        return {found for path in folders for found in self._database.column(sql, *_bounds(path))}

    def paths(self) -> list[str]:
        return self._database.column("SELECT path FROM files")

    def all_contents(self) -> set[int]:
        return set(self._database.column("SELECT DISTINCT content FROM files WHERE content > 0"))

    def unread(self) -> dict[str, FileRecord]:
        """The files whose latest reading failed or was skipped."""
        rows = self._database.rows("SELECT * FROM files WHERE problem IS NOT NULL ORDER BY path")
        return {row[0]: FileRecord._make(row[1:]) for row in rows}

    def all_under(self, folder: str) -> bool:
        """Whether the folder holds the whole collection."""
        ends = self._database.rows("SELECT (SELECT min(path) FROM files), max(path) FROM files")[0]
        return all(path is None or is_under(path, folder) for path in ends)

    def documents(self, within: Sequence[str] = ()) -> list[DocumentInfo]:
        sql = (
            "SELECT path, content, digest, size, pages, last - first + 1, has_tables "
            "FROM files JOIN contents ON contents.id = content"
        )
        if within:
            found = (self._database.rows(f"{sql} WHERE {_UNDER}", *_bounds(p)) for p in within)
            rows = sorted({row for rows in found for row in rows})
        else:
            rows = self._database.rows(f"{sql} ORDER BY path")
        own = StoredIdentities(self._database).own({row[1] for row in rows})
        return [
            DocumentInfo(
                path, dated_by_name(own[content], path), digest, size, pages, passages, bool(tables)
            )
            for path, content, digest, size, pages, passages, tables in rows
        ]

    def any_document(self) -> bool:
        return bool(self._database.value("SELECT 1 FROM files WHERE content IS NOT NULL LIMIT 1"))

    def totals(self) -> tuple[int, int]:
        """How many documents there are, and their pages."""
        sql = "SELECT count(*), total(pages) FROM files JOIN contents ON contents.id = content"
        documents, pages = self._database.rows(sql)[0]
        return documents, int(pages)
