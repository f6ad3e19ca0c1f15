"""Search, list, read and grep the documents. All that these tools return can be cited."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from assistant.errors import ToolError
from assistant.tools.excerpts import (
    body,
    excerpts,
    first_number,
    in_part,
    parse_ranges,
    readable_spans,
)
from assistant.tools.line_search import LineSearch
from assistant.tools.paging import Computed, Part
from assistant.tools.query_tables import TableTools
from assistant.tools.tool import tool
from assistant.tools.toolset import ToolSet
from assistant.tools.visible_documents import VisibleDocuments, short_names
from ingest import Passage, Section
from ingest.system.paths import tail_of

if TYPE_CHECKING:
    from assistant.retrieval import CollectionRetriever, Retriever
    from ingest import DocumentInfo

MOST_PASSAGES = 30
MOST_MATCHES = 200
LONGEST_READ = 1_000_000
_BATCH_CHARACTERS = 4_000_000
_FILES_COUNTED = 30


class SearchTool(ToolSet):
    """`search_documents` alone, over any retriever."""

    def __init__(self, retriever: Retriever) -> None:
        super().__init__(name="documents")
        self._retriever = retriever

    @tool
    def search_documents(
        self, query: str, file: str | None = None, limit: int = 6
    ) -> list[Passage] | str:
        """Find the passages of the user's documents that best answer a query.

        Args:
            query: A question or key words that stand on their own.
            file: Search only this file, folder or glob.
            limit: How many passages, up to 30.
        """
        if not query.strip():
            raise ToolError("The query is empty.")
        within = self._sources(file) if file else ()
        limit = min(max(limit, 1), MOST_PASSAGES)
        return self._retriever.retrieve(query, limit=limit, within=within) or "Nothing was found."

    def _sources(self, name: str) -> list[str]:
        return [name]


class DocumentTools(SearchTool):
    """The read-only tools over a collection, confined to the retriever's scope."""

    def __init__(self, retriever: CollectionRetriever) -> None:
        super().__init__(retriever)
        self._visible = VisibleDocuments(retriever)
        self.add(TableTools(self._visible))

    def _sources(self, name: str) -> list[str]:
        return self._visible.sources(name)

    def is_current(self, parts: Sequence[Part]) -> bool:
        sources = {part.source for part in parts if isinstance(part, Passage)}
        collection, scope = self._visible.collection, self._visible.scope
        if sources and (not collection.exists() or collection.refresh(sources, scope)):
            return False
        return all(collection.documents(scope.narrowed(source)) for source in sources)

    @tool
    def list_documents(self, file: str | None = None) -> Part:
        """List the user's documents, with their titles and lengths.

        Args:
            file: List only this folder or glob, like `*.pdf`.
        """
        documents = self._visible.documents(file)
        if not documents:
            return "There are no documents."
        folder = _shared_folder([document.source for document in documents])
        lines = [_entry(document, folder) for document in documents]
        return Computed(
            folder or documents[0].source, "\n".join([f"Documents: {len(lines)}", *lines])
        )

    @tool
    def read_document(
        self, file: str, pages: str | None = None, lines: str | None = None, part: str | None = None
    ) -> list[Part]:
        """Read a document in order, whole or in part: to summarise it, or to see around a passage.

        Args:
            file: Its name or path.
            pages: Pages or slides, like `3` or `3-5`.
            lines: Lines, or the rows of a table, like `40-90`.
            part: One message of a mailbox, like `message 12`, or an attachment or a file of an
                archive, as it is cited.
        """
        source = self._visible.one(file)
        wanted_pages = parse_ranges(pages) if pages else None
        wanted_lines = parse_ranges(lines) if lines else None
        passages: list[Passage] = []
        characters = last_page = last_line = 0
        for section in in_part(self._visible.collection.sections(source), part):
            page = section.place.page or section.place.slide or 0
            last_page = max(last_page, page)
            if first_number(section) is not None:
                last_line = max(last_line, (section.place.rows or section.place.lines or (0,))[-1])
            if wanted_pages and not any(page in numbers for numbers in wanted_pages):
                continue
            for passage in excerpts(source, section, readable_spans(section, wanted_lines)):
                if characters > LONGEST_READ:
                    more = f"There is more, from {passage.place}. Ask for that part."
                    return [*self._visible.marked(passages), more]
                characters += len(passage.text)
                passages.append(passage)
        if not passages:
            extent = [
                f"{unit} up to {last}" if last else f"no numbered {unit}"
                for unit, last in (("pages", last_page), ("lines", last_line))
            ]
            raise ToolError(
                f"There is no text there. {tail_of(source)} has {' and '.join(extent)}."
            )
        return [*self._visible.marked(passages)]

    @tool(timeout=300)
    def grep_documents(
        self, pattern: str, file: str | None = None, regex: bool = True, ignore_case: bool = True
    ) -> list[Part]:
        """Find and count every line of the documents that matches a pattern.

        Args:
            pattern: A Python regular expression.
            file: Look only in this file, folder or glob.
            regex: False takes the pattern as plain text.
            ignore_case: False tells capitals from small letters.
        """
        counts: Counter[str] = Counter()
        hits: list[Passage] = []
        lines = LineSearch(pattern, regex=regex, ignore_case=ignore_case, most=MOST_MATCHES)
        for batch in self._batches(file):
            found = lines.search([body(section) for _, section in batch])
            for (source, section), (count, spans) in zip(batch, found, strict=True):
                counts[source] += count
                hits += excerpts(source, section, spans)
        return [_tally(+counts), *(hits and self._visible.marked(hits))]

    def _batches(self, file: str | None) -> Iterator[list[tuple[str, Section]]]:
        batch: list[tuple[str, Section]] = []
        size = 0
        for document in self._visible.documents(file):
            header = ""
            for section in self._visible.collection.sections(document.source):
                if section.header and section.header != header:
                    header = section.header  # Searched once, however many sections repeat it.
                    batch.append((document.source, _header_alone(section)))
                batch.append((document.source, section))
                size += len(section.text)
                if size > _BATCH_CHARACTERS:
                    yield batch
                    batch, size = [], 0
        yield batch


def _header_alone(section: Section) -> Section:
    return Section(section.header, replace(section.place, rows=None))


def _tally(counts: Counter[str]) -> str:
    if not counts:
        return "No line matches."
    total = counts.total()
    shown = f" The first {MOST_MATCHES} follow." if total > MOST_MATCHES else ""
    most = dict(counts.most_common(_FILES_COUNTED))
    files = [f"{name}: {most[source]}" for source, name in short_names(list(most)).items()]
    return "\n".join([f"Matching lines: {total}. Files: {len(counts)}.{shown}", *files])


def _shared_folder(sources: list[str]) -> str:
    try:
        return os.path.commonpath({source.rpartition(os.sep)[0] + os.sep for source in sources})
    except ValueError:  # They are on different drives.
        return ""


def _entry(document: DocumentInfo, folder: str) -> str:
    facts = [
        document.title and f'"{document.title}"',
        f"pages: {document.pages}" if document.pages else f"{document.size:,} bytes",
        "tables for query_tables" if document.has_tables else "",
    ]
    name = document.source.removeprefix(folder).lstrip(os.sep)
    return f"- {name} ({', '.join(filter(None, facts))})"
