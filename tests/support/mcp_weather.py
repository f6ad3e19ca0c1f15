"""An MCP server for the tests to start."""

import os

import anyio
from mcp import types
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

server = MCPServer("weather")


@server.tool(name="get.forecast", annotations=types.ToolAnnotations(read_only_hint=True))
def forecast(city: str) -> str:
    """Tomorrow's weather."""
    if city == "Atlantis":
        raise ToolError("No station there.")
    return f"{city}: 14 degrees {os.environ.get('SCALE')}, key {os.environ.get('OPENAI_API_KEY')}"


@server.tool(annotations=types.ToolAnnotations(destructive_hint=True))
def pid() -> int:
    return os.getpid()


@server.tool()
async def hang() -> None:
    await anyio.sleep_forever()


@server.tool()
def crash() -> None:
    os._exit(1)


if __name__ == "__main__":
    server.run()
