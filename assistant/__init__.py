"""Questions in, checked answers out. Each name is imported when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from assistant.assistant import Assistant as Assistant
    from assistant.conversation.conversation import Conversation as Conversation
    from assistant.conversation.store import ConversationStore as ConversationStore
    from assistant.jobs.compare.comparing import compare as compare
    from assistant.jobs.review.export import write_review as write_review
    from assistant.jobs.review.table import Review as Review
    from assistant.messages import Message as Message
    from assistant.messages import Turn as Turn
    from assistant.providers import Provider as Provider
    from assistant.retrieval import CollectionRetriever as CollectionRetriever
    from assistant.settings import Settings as Settings
    from assistant.tools import ToolSet as ToolSet
    from assistant.tools import tool as tool
    from ingest import Collection as Collection
    from ingest import Filter as Filter
    from ingest import IbidError as IbidError
    from ingest import Passage as Passage
    from ingest import Scope as Scope

_MODULES = {
    "Assistant": "assistant.assistant",
    "Collection": "ingest",
    "CollectionRetriever": "assistant.retrieval",
    "Conversation": "assistant.conversation.conversation",
    "ConversationStore": "assistant.conversation.store",
    "Filter": "ingest",
    "IbidError": "ingest",
    "Message": "assistant.messages",
    "Passage": "ingest",
    "Provider": "assistant.providers",
    "Review": "assistant.jobs.review.table",
    "Scope": "ingest",
    "Settings": "assistant.settings",
    "ToolSet": "assistant.tools",
    "Turn": "assistant.messages",
    "compare": "assistant.jobs.compare.comparing",
    "tool": "assistant.tools",
    "write_review": "assistant.jobs.review.export",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'assistant' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
