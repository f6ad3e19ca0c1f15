"""The catalog's record of what each document is, and each message or file within one."""

import json
from collections.abc import Container, Iterable, Mapping
from itertools import groupby

from ingest.document import DocumentIdentity
from ingest.store.catalog.database import CatalogDatabase
from ingest.system.database import AMONG, listed

Parts = dict[str, DocumentIdentity]
"""The identity of a file under "", and those of the files within it by `Place.part`."""


def holder_of(parts: Container[str], part: str | None) -> str:
    """A part with no identity of its own, such as a scan not yet read, goes with what holds it."""
    while part and part not in parts:
        part = part.rpartition(", ")[0]
    return part or ""


def identity_of(parts: Mapping[str, DocumentIdentity], part: str | None) -> DocumentIdentity:
    return parts.get(holder_of(parts, part), DocumentIdentity())


class StoredIdentities:
    def __init__(self, database: CatalogDatabase) -> None:
        self._database = database

    def write(self, content: int, parts: Mapping[str, DocumentIdentity]) -> None:
        """Call it in the transaction that writes the text, with which it is indexed."""
        self._database.rows("DELETE FROM identities WHERE content = ?", content)
        self._database.run_many(
            "INSERT INTO identities VALUES (?, ?, ?, ?, ?, ?)",
            [
                (content, part, each.title, each.date, listed(each.authors), listed(each.tags))
                for part, each in parts.items()
            ],
        )

    def of(self, contents: Iterable[int], parts: Iterable[str] | None = None) -> dict[int, Parts]:
        """With `parts`, only those and what holds them. A file of format 1 has only its title."""
        contents = list(contents)
        sql, values = f"SELECT * FROM identities WHERE content {AMONG}", [listed(contents)]
        if parts is not None:
            labels = [part.split(", ") for part in parts]
            holders = {", ".join(each[:end]) for each in labels for end in range(len(each) + 1)}
            sql, values = f"{sql} AND part {AMONG}", [*values, listed(holders)]
        found: dict[int, Parts] = {}
        for content, part, title, date, authors, tags in self._database.rows(sql, *values):
            identity = DocumentIdentity(title, date, (*json.loads(authors),), (*json.loads(tags),))
            found.setdefault(content, {})[part] = identity
        if older := [content for content in contents if content not in found]:
            from ingest.text.secrets import blank_secrets

            sql = f"SELECT id, title FROM contents WHERE id {AMONG}"
            titles = dict(self._database.rows(sql, listed(older)))
            found |= {c: {"": DocumentIdentity(blank_secrets(titles.get(c, "")))} for c in older}
        return found

    def own(self, contents: Iterable[int]) -> dict[int, DocumentIdentity]:
        return {content: parts[""] for content, parts in self.of(contents, [""]).items()}

    def spans(self, content: int) -> list[tuple[str, range]]:
        """The numbers of the passages of each run of sections that lie in one part."""
        rows = self._database.rows(
            "SELECT ifnull(json_extract(place, '$.part'), ''), passages.id FROM contents "
            "JOIN passages ON passages.id BETWEEN first AND last "
            "JOIN sections ON sections.id = section WHERE contents.id = ? ORDER BY 2",
            content,
        )
        runs = ((part, [row[1] for row in run]) for part, run in groupby(rows, lambda row: row[0]))
        return [(part, range(numbers[0], numbers[-1] + 1)) for part, numbers in runs]
