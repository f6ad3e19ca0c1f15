"""The documents that tools may see, brought up to date before they are read."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import PurePath
from typing import TYPE_CHECKING

from assistant.errors import ToolError

if TYPE_CHECKING:
    from assistant.retrieval import CollectionRetriever
    from ingest import DocumentInfo, Passage, RunningText, Section

_NAMES_OFFERED = 10


class VisibleDocuments:
    def __init__(self, retriever: CollectionRetriever) -> None:
        self.scope = retriever.scope
        self.collection = retriever.collection

    def sources(self, name: str) -> list[str]:
        """The documents that a file name, path, folder or glob means. Never none."""
        return [document.source for document in self.documents(name)]

    def documents(self, name: str | None = None) -> list[DocumentInfo]:
        """Those that the name means, or all, as they now are on disk."""
        if not name:
            return self.collection.current_documents(self.scope)
        found = self.collection.find(name, self.scope)
        if documents := found and self.collection.current_documents(self.scope.narrowed(found)):
            return documents
        names = {PurePath(document.source).name for document in self.documents()}
        similar = sorted(other for other in names if name.casefold() in other.casefold())
        similar = similar or difflib.get_close_matches(PurePath(name).name, names)
        hint = f"Similar: {', '.join(similar[:_NAMES_OFFERED])}." if similar else ""
        raise ToolError(f"No document is called {name!r}. {hint or 'See list_documents.'}")

    def one(self, name: str) -> str:
        sources = self.sources(name)
        if len(sources) > 1:
            listed = ", ".join(list(short_names(sources).values())[:_NAMES_OFFERED])
            raise ToolError(f"{name!r} means {len(sources)} documents. Name one: {listed}")
        return sources[0]

    def marked(self, passages: Iterable[Passage]) -> list[Passage]:
        """Each with its identity, and marked if its file is out of reach."""
        return self.collection.view(self.scope).identified(passages)

    def sections(self, sources: Sequence[str]) -> Iterator[tuple[str, Section]]:
        """The text of these documents, less the messages and files that the filters hide."""
        view = self.collection.view(self.scope) if sources else None
        for source in sources:
            for section in self.collection.sections(source):
                if view and view.shows(source, section.place.part):
                    yield source, section

    def running_texts(self, name: str | None) -> Iterator[tuple[str, RunningText]]:
        """The same text as `sections` gives, far faster and without its places."""
        from ingest import RunningText

        if not (documents := self.documents(name)):
            return
        catalog, view = self.collection.catalog, self.collection.view(self.scope)
        for document in documents:
            if (content := catalog.texts.find(document.digest)) is not None:
                for span in view.spans.get(content, catalog.texts.spans([content]).values()):
                    yield document.source, RunningText(catalog, content, span)


def short_names(sources: Sequence[str]) -> dict[str, str]:
    """Each path's end, long enough to tell it from the others. The rest stays on this machine."""
    paths = {source: PurePath(source).parts for source in sources}
    for length in count(2):
        names = {source: "/".join(parts[-length:]) for source, parts in paths.items()}
        if len(set(names.values())) == len(names):
            break
    return names
