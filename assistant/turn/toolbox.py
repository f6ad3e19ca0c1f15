"""The tools that an Assistant comes with."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.mcp.client import McpTools
from assistant.retrieval import CollectionRetriever, Retriever, Utterance
from assistant.settings import Settings
from assistant.tools import ToolSet
from assistant.tools.calculator import calculate
from assistant.tools.documents import DocumentTools, SearchTool
from assistant.tools.notes import Notes
from assistant.tools.view_page import PageTools
from ingest import Collection, Passage


def document_tools(retriever: Retriever | None, within: Sequence[str] = ()) -> ToolSet:
    """The tools that read documents, held to `within` if it is given."""
    if isinstance(retriever, CollectionRetriever):
        return DocumentTools(retriever.narrowed(within))
    if retriever is None:
        return ToolSet()
    return SearchTool(_Confined(retriever, within) if within else retriever)


def page_tools(retriever: CollectionRetriever, settings: Settings) -> list[ToolSet]:
    return [PageTools(retriever)] if settings.send_pictures else []


def notes_for(retriever: Retriever | None, settings: Settings) -> Notes | None:
    """Notes belong to a collection, so a piped text or a caller's own retriever has none."""
    if isinstance(retriever, CollectionRetriever):
        return Notes(retriever.collection, retriever.scope)
    return Notes(Collection(settings.collection)) if retriever is None else None


def general_tools(settings: Settings) -> list[object]:
    return [calculate, *(McpTools(name, table) for name, table in settings.mcp_servers.items())]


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
