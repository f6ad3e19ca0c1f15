"""Language models behind one interface."""

from assistant.providers.base import Provider, Reply, Request, ToolSpec

__all__ = ["Provider", "Reply", "Request", "ToolSpec"]
