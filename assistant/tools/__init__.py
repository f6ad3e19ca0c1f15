"""Functions that a model may call, and the sets that come built in."""

from assistant.errors import ToolError
from assistant.tools.consent import Change, Consent, ConsentRequest, Risk
from assistant.tools.paging import ToolResult
from assistant.tools.tool import Tool, tool
from assistant.tools.toolset import ToolSet

__all__ = [
    "Change",
    "Consent",
    "ConsentRequest",
    "Risk",
    "Tool",
    "ToolError",
    "ToolResult",
    "ToolSet",
    "tool",
]
