"""Search, list, read and grep the documents. All that these tools return can be cited."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from assistant.errors import ToolError
from assistant.tools.excerpts import (
    excerpts,
    first_number,
    in_part,
    parse_ranges,
    readable_spans,
)
from assistant.tools.grep import MOST_MATCHES, grep
from assistant.tools.headings import contents, under_heading
from assistant.tools.line_search import LineSearch
from assistant.tools.listing import listing
from assistant.tools.paging import Computed, Part
from assistant.tools.query_tables import TableTools
from assistant.tools.tool import tool
from assistant.tools.toolset import ToolSet
from assistant.tools.visible_documents import VisibleDocuments
from ingest import Filter, Passage
from ingest.system.paths import tail_of

if TYPE_CHECKING:
    from assistant.retrieval import CollectionRetriever, Retriever

MOST_PASSAGES = 30
LONGEST_READ = 1_000_000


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
        return _search(self._retriever, query, [file] if file else [], limit)


class DocumentTools(ToolSet):
    """The read-only tools over a collection, confined to the retriever's scope."""

    def __init__(self, retriever: CollectionRetriever) -> None:
        super().__init__(name="documents")
        self._retriever = retriever
        self._visible = VisibleDocuments(retriever)
        self.add(TableTools(self._visible))

    def is_current(self, parts: Sequence[Part]) -> bool:
        sources = {part.source for part in parts if isinstance(part, Passage)}
        collection, scope = self._visible.collection, self._visible.scope
        if sources and (not collection.exists() or collection.refresh(sources, scope)):
            return False
        return all(collection.documents(scope.narrowed(source)) for source in sources)

    @tool
    def search_documents(
        self,
        query: str,
        file: str | None = None,
        limit: int = 6,
        since: str | None = None,
        until: str | None = None,
        by: str | None = None,
        tag: str | None = None,
    ) -> list[Passage] | str:
        """Find the passages of the user's documents that best answer a query.

        Args:
            query: A question or key words that stand on their own.
            file: Search only this file, folder or glob, like `*.pdf`.
            limit: How many passages, up to 30.
            since: Earliest date of a document: YYYY[-MM[-DD]].
            until: Latest date.
            by: Its author, sender or party.
        """
        retriever = self._filtered(since, until, by, tag)
        return _search(retriever, query, self._visible.sources(file) if file else [], limit)

    @tool
    def list_documents(
        self,
        file: str | None = None,
        since: str | None = None,
        until: str | None = None,
        by: str | None = None,
        tag: str | None = None,
    ) -> Part:
        """List the user's documents, with their titles, authors, dates, tags and lengths.

        Args:
            file: List only this folder or glob, like `*.pdf`, or this mailbox's messages.
        """
        scope = self._filtered(since, until, by, tag).scope
        current = {document.source for document in self._visible.documents(file)}
        collection = self._visible.collection
        documents = [each for each in collection.documents(scope) if each.source in current]
        if not documents:
            return f"There are no documents {scope.filters_in_words}".strip() + "."
        with_parts = len(documents) == 1 or bool(scope.filters)
        return listing(documents, collection.view(scope) if with_parts else None)

    def _filtered(self, *values: str | None) -> CollectionRetriever:
        since, until, by, tag = (value or None for value in values)  # Models send "" for none.
        return self._retriever.filtered(Filter.of(since, until, by, tag))

    @tool(fills_context=True)
    def read_document(
        self,
        file: str,
        pages: str | None = None,
        lines: str | None = None,
        part: str | None = None,
        section: str | None = None,
    ) -> list[Part]:
        """Read a document in order, whole or in part.

        Args:
            file: Its name or path.
            pages: Pages or slides, like `3` or `3-5`.
            lines: Lines, or the rows of a table, like `40-90`.
            part: One message of a mailbox, like `message 12`, or an attachment or a file of an
                archive, as it is cited.
            section: A heading or its number, as in `outline`.
        """
        source = self._visible.one(file)
        wanted_pages = parse_ranges(pages) if pages else None
        wanted_lines = parse_ranges(lines) if lines else None
        passages: list[Passage] = []
        characters = last_page = last_line = 0
        sections = in_part((each for _, each in self._visible.sections([source])), part)
        for each in under_heading(sections, section):
            page = each.place.page or each.place.slide or 0
            last_page = max(last_page, page)
            if first_number(each) is not None:
                last_line = max(last_line, (each.place.rows or each.place.lines or (0,))[-1])
            if wanted_pages and not any(page in numbers for numbers in wanted_pages):
                continue
            for passage in excerpts(source, each, readable_spans(each, wanted_lines)):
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
            name = "That section" if section else tail_of(source)
            is_there = any(pages.start <= last_page for pages in wanted_pages or ())
            hint = " The page may be a picture." * (is_there and not lines)
            raise ToolError(f"There is no text there. {name} has {' and '.join(extent)}.{hint}")
        return [*self._visible.marked(passages)]

    @tool
    def outline(self, file: str, section: str | None = None) -> Part:
        """List a document's headings, or those of one section, with their places and lengths."""
        source = self._visible.one(file)
        sections = (each for _, each in self._visible.sections([source]))
        return Computed(source, contents(sections, section))

    @tool(timeout=300)
    def grep_documents(
        self,
        pattern: str,
        file: str | None = None,
        regex: bool = True,
        ignore_case: bool = True,
        context: int = 0,
    ) -> list[Part]:
        """Find and count every line of the documents that matches a pattern.

        Args:
            pattern: A Python regular expression.
            file: Look only in this file, folder or glob.
            regex: False takes the pattern as plain text.
            ignore_case: False tells capitals from small letters.
            context: Lines to show before and after each.
        """
        search = LineSearch(pattern, regex=regex, ignore_case=ignore_case, most=MOST_MATCHES)
        return grep(self._visible, file, search, context)


def _search(retriever: Retriever, query: str, within: list[str], limit: int) -> list[Passage] | str:
    if not query.strip():
        raise ToolError("The query is empty.")
    limit = min(max(limit, 1), MOST_PASSAGES)
    return retriever.retrieve(query, limit=limit, within=within) or "Nothing was found."
