"""The documents that tools may see, brought up to date before they are read."""

from __future__ import annotations

import difflib
from pathlib import PurePath
from typing import TYPE_CHECKING

from assistant.errors import ToolError

if TYPE_CHECKING:
    from assistant.retrieval import CollectionRetriever
    from ingest import DocumentInfo

_NAMES_OFFERED = 10


class VisibleDocuments:
    def __init__(self, retriever: CollectionRetriever) -> None:
        self.within = retriever.within
        self.collection = retriever.collection

    def sources(self, name: str) -> list[str]:
        """The documents that a file name, path, folder or glob means. Never none."""
        if sources := self.collection.find(name, self.within):
            return sources
        names = {
            PurePath(document.source).name for document in self.collection.documents(self.within)
        }
        similar = sorted(other for other in names if name.casefold() in other.casefold())
        similar = similar or difflib.get_close_matches(PurePath(name).name, names)
        hint = f"Similar: {', '.join(similar[:_NAMES_OFFERED])}." if similar else ""
        raise ToolError(f"No document is called {name!r}. {hint or 'See list_documents.'}")

    def documents(self, name: str | None = None) -> list[DocumentInfo]:
        """Those that the name means, or all, as they now are on disk."""
        within = self.sources(name) if name else self.within
        documents = self.collection.documents(within)
        if self.collection.refresh([document.source for document in documents]):
            documents = self.collection.documents(within)
        return documents

    def one(self, name: str) -> str:
        sources = [document.source for document in self.documents(name)]
        if not sources:
            raise ToolError(f"{name} has been deleted or can no longer be read.")
        if len(sources) > 1:
            listed = ", ".join(sources[:_NAMES_OFFERED])
            raise ToolError(f"{name!r} means {len(sources)} documents. Name one: {listed}")
        return sources[0]
