"""The tools that an Assistant comes with."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.mcp.client import McpTools
from assistant.retrieval import CollectionRetriever, Retriever, Utterance
from assistant.settings import Settings
from assistant.tools import Tool, ToolSet
from assistant.tools.calculator import calculate
from assistant.tools.documents import DocumentTools, SearchTool
from assistant.tools.hand_off import hand_off
from assistant.tools.notes import Notes
from ingest import IbidError, Passage


def document_tools(retriever: Retriever | None) -> list[ToolSet]:
    if isinstance(retriever, CollectionRetriever):
        return [DocumentTools(retriever)]
    return [] if retriever is None else [SearchTool(retriever)]


def notes_for(retriever: Retriever | None, settings: Settings) -> Notes | None:
    """Notes belong to a collection, so a piped text or a caller's own retriever has none."""
    if isinstance(retriever, CollectionRetriever):
        collection = retriever.collection
        return Notes(collection.name, collection.folder.parents[1], retriever.within)
    return Notes(settings.collection) if retriever is None else None


def general_tools(notes: Notes | None, settings: Settings) -> list[object]:
    servers = [McpTools(name, table) for name, table in settings.mcp_servers.items()]
    return [calculate, *servers, *([notes] if notes else []), hand_off]


def confined(tools: ToolSet, retriever: Retriever | None, within: Sequence[str]) -> ToolSet:
    """The tools for one question, with those that read documents held to `within`."""
    if not within or retriever is None:
        return tools
    [documents] = document_tools(_narrowed(retriever, within))
    narrowed = {_function_of(tool): tool for tool in documents}
    return ToolSet(narrowed.get(_function_of(tool), tool) for tool in tools)


def _narrowed(retriever: Retriever, within: Sequence[str]) -> Retriever:
    if not isinstance(retriever, CollectionRetriever):
        return _Confined(retriever, within)
    collection, narrow = retriever.collection, copy.copy(retriever)
    allowed = {document.source for document in collection.documents(retriever.within)}
    narrow.within = tuple(d.source for d in collection.documents(within) if d.source in allowed)
    if not narrow.within:
        raise IbidError(f"There is no document to ask about in {', '.join(within)}.")
    return narrow


@dataclass(frozen=True, slots=True)
class _Confined:
    """A retriever of the caller's. The paths that the user chose replace any of the model's."""

    retriever: Retriever
    paths: Sequence[str]

    def retrieve(
        self,
        question: str,
        history: Sequence[Utterance] = (),
        *,
        limit: int = 10,
        within: Sequence[str] = (),
    ) -> list[Passage]:
        return self.retriever.retrieve(question, history, limit=limit, within=self.paths)


def _function_of(tool: Tool) -> object:
    return getattr(tool.function, "__func__", tool)
