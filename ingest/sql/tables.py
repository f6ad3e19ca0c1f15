"""The tables of a collection, by name."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ingest.errors import IbidError
from ingest.limits import QUERY_SECONDS, READER_MEMORY_BYTES
from ingest.reports import DocumentInfo
from ingest.scope import Scope
from ingest.sql.query import Stored, run_query
from ingest.store.tables.cache import cached_tables
from ingest.store.tables.description import Result, Table, quoted, unused
from ingest.system.worker import Worker, WorkerDied

if TYPE_CHECKING:
    from ingest.collection import Collection

NAMES_IN_AN_ERROR = 40

# The words of SQL that cannot name a table without quotes and that files are likely to be called.
_RESERVED = "add all case check commit default from group index limit order select set table "
_RESERVED += "to transaction union update values where"


class Tables:
    """A file with one table lends it its name; with more, each adds its place: budget_2024."""

    def __init__(self, collection: "Collection", scope: Scope | None = None) -> None:
        self._collection = collection
        self._scope = scope or collection.scope()

    def names(self) -> dict[str, str]:
        """For each file with tables, the name that theirs start with. Nothing is loaded."""
        return {document.source: name for name, document in self._documents().items()}

    def describe(self, sources: Iterable[str] | None = None) -> list[Table]:
        loaded = self._load(self.names() if sources is None else sources)
        return [table for table, _ in loaded]

    def query(self, sql: str) -> Result:
        with Worker(preload=run_query.__module__) as worker:
            worker.start()  # It gets ready while the tables load.
            return self._query(sql, worker)

    def _query(self, sql: str, worker: Worker) -> Result:
        words = set(re.findall(r"\w+", sql.lower()))
        starts = {word[: end.start()] for word in words for end in re.finditer("_|$", word)}
        sources = (source for source, name in self.names().items() if name in starts)
        loaded = self._load(sources)
        named = [(table, stored) for table, stored in loaded if table.name in words]
        try:
            result, used = worker.call(
                run_query,
                sql,
                [stored for _, stored in named],
                timeout=QUERY_SECONDS,
                memory=READER_MEMORY_BYTES,
            )
        except WorkerDied as error:
            raise IbidError(f"The query was stopped: it {error}.") from None
        except IbidError as error:
            tables = [table for table, _ in named or loaded]
            raise IbidError(f"The query failed: {error}. {self._help(tables)}") from None
        for table, _ in named:
            if columns := {column for name, column in used if name == table.name}:
                result.tables.append(table)
                result.notes += _notes(table, columns, sql)
        return result

    def _documents(self) -> dict[str, DocumentInfo]:
        found = [d for d in self._collection.documents(self._scope) if d.has_tables]
        paths = {d.source: Path(d.source) for d in found}
        stems = Counter(_identifier(path.stem) for path in paths.values())
        names = Counter(_identifier(path.name) for path in paths.values())
        taken: set[str] = set()
        documents = {}
        for document in sorted(found, key=lambda document: document.source):
            path = paths[document.source]
            name = path.stem
            if stems[_identifier(name)] > 1:
                is_unique = names[_identifier(path.name)] == 1
                name = path.name if is_unique else f"{path.parent.name}_{name}"
            documents[unused(_identifier(name), taken)] = document
        return documents

    def _load(self, sources: Iterable[str]) -> list[tuple[Table, Stored]]:
        wanted = set(sources).intersection(self.names())
        if self._collection.refresh(sorted(wanted), self._scope):
            wanted -= self._collection.stale(wanted)
        documents = self._documents()
        taken = set(documents)
        return [
            loaded
            for name, document in documents.items()
            if document.source in wanted
            for loaded in self._tables_of(name, document, taken)
        ]

    def _tables_of(
        self, stem: str, document: DocumentInfo, taken: set[str]
    ) -> list[tuple[Table, Stored]]:
        uri, tables = cached_tables(self._collection.catalog, document.digest, document.source)
        is_alone = sum(not table.name.endswith("_totals") for table in tables) == 1
        loaded = []
        name = stem
        for table in tables:
            inner = table.name
            if inner.endswith("_totals"):
                name = unused(f"{name}_totals", taken)
            elif not is_alone:
                place = table.place
                page = f"page_{place.page}" if place.page else str(int(inner[1:]) + 1)
                label = place.sheet or place.part or page
                name = unused(_identifier(f"{stem}_{label}"), taken)
            table.name = name
            columns = [column.name for column in table.columns]
            loaded.append((table, Stored(name, uri, inner, columns)))
        return loaded

    def _help(self, tables: list[Table]) -> str:
        if tables:
            shapes = (
                f"{table.name}({', '.join(quoted(column.name) for column in table.columns)})"
                for table in tables[:NAMES_IN_AN_ERROR]
            )
            return f"Tables: {'; '.join(shapes)}. Text goes in 'single quotes'."
        if names := list(self._documents())[:NAMES_IN_AN_ERROR]:
            return f"The names of the tables start with: {', '.join(names)}."
        return "No document here has a table."


def _identifier(name: str) -> str:
    name = re.sub(r"[\W_]+", "_", name.lower()).strip("_") or "data"
    is_unfit = name[0].isdigit() or name.startswith("sqlite") or name in _RESERVED.split()
    return f"t_{name}" if is_unfit else name


def _notes(table: Table, used: set[str], sql: str) -> list[str]:
    """Raises if the query computes with an ambiguous column without saying how to read it."""
    columns = [column for column in table.columns if column.name in used and column.note]
    for column in columns:
        is_named = re.search(rf"(?<!\w){re.escape(column.name)}(?![\w(])", sql, re.IGNORECASE)
        if column.ambiguous and is_named and not re.search(r"\bas_(date|number)\b", sql.lower()):
            raise IbidError(f"In {table.name}, {column.note}")
    return [f"{table.name}: {note}" for note in (*table.notes, *(c.note for c in columns))]
