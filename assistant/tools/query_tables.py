"""SQL over the ingested tables, as a tool."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from assistant.tools.paging import Computed, Part
from assistant.tools.tool import tool
from assistant.tools.toolset import ToolSet
from assistant.tools.visible_documents import VisibleDocuments
from ingest.system.paths import tail_of

if TYPE_CHECKING:
    from ingest.sql import Result, Tables

FILES_DESCRIBED = 12


class TableTools(ToolSet):
    def __init__(self, visible: VisibleDocuments) -> None:
        super().__init__(name="tables")
        self._visible = visible

    @tool(timeout=600)
    def query_tables(self, sql: str | None = None, file: str | None = None) -> list[Part] | Part:
        """Run SQL over whole tables: CSV files, spreadsheets, and those in PDF, Word and web pages.
        Use it for every count, total, average or ranking, since passages show only some rows. Call
        it without sql first, to see the tables and their columns.

        Args:
            sql: One SQLite SELECT. Put column names in "double quotes" and text in 'single
                quotes'. Dates are YYYY-MM-DD, empty cells are NULL, and dividing integers rounds
                down unless you multiply by 1.0.
            file: Without sql, describe only this file, folder or glob.
        """
        self._visible.documents()  # Even a table's name says something of a file now kept out.
        if sql and sql.strip():
            return _answer(sql, self._tables.query(sql))
        return self._describe(file)

    @cached_property
    def _tables(self) -> Tables:
        from ingest.sql import Tables

        return Tables(self._visible.collection, self._visible.scope)

    def _describe(self, file: str | None) -> list[Part] | Part:
        names = self._tables.names()
        sources = [s for s in self._visible.sources(file) if s in names] if file else list(names)
        if len(sources) > FILES_DESCRIBED:
            listed = (f"{names[source]}: {tail_of(source)}" for source in sources)
            return "\n".join(
                ["These files have tables. Give `file` to see their columns.", *listed]
            )
        tables = self._tables.describe(sources)
        described: list[Part] = [Computed(t.source, str(t), t.place) for t in tables]
        return described or "There is no table here."


def _answer(sql: str, result: Result) -> list[Part] | Part:
    from ingest.text.rows import format_row

    rows = [["NULL" if value is None else str(value) for value in row] for row in result.rows]
    count = f"Only the first {len(rows):,} rows:" if result.truncated else f"Rows: {len(rows):,}"
    # The notes come first, so that they are never left on a page that is not read.
    lines = [f"Result of: {' '.join(sql.split())}", *(f"Note: {note}" for note in result.notes)]
    text = "\n".join([*lines, count, *map(format_row, [result.columns, *rows])])
    if not result.tables:
        return text
    first, *others = result.tables
    also = (
        Computed(each.source, "The result below also rests on this table.", each.place)
        for each in others
    )
    return [*also, Computed(first.source, text, first.place)]
