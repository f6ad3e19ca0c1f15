"""The tools of an MCP server, as a tool set."""

from __future__ import annotations

import atexit
import hashlib
import json
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from assistant.errors import ToolError
from assistant.tools.consent import Risk
from assistant.tools.tool import Tool
from assistant.tools.toolset import ToolSet

if TYPE_CHECKING:
    from mcp import types

    from assistant.mcp.connection import Connection, ServerSettings

_LONGEST_NAME = 64


class McpTools(ToolSet):
    """Empty until `start` has connected. Each tool is called `SERVER_TOOL`.

    `settings` are the keys of an `[mcp_servers.NAME]` table.
    """

    def __init__(self, name: str, settings: Mapping[str, Any]) -> None:
        super().__init__(name=name)
        self._table = settings
        self._connection: Connection | None = None
        self._settled = False
        self._lost = False
        self._news: list[str] = []

    async def start(self) -> list[str]:
        """Connect, once. A server that fails is reported, and left out from then on."""
        if self._lost:  # Only now, because a turn's list of tools must not change.
            self._report("had stopped, and is started again")
            self.close()
        if not self._settled:
            try:
                await self._connect()
            except ToolError as error:
                self._report(f"did not start ({error}), so its tools are left out")
            self._settled = True
        news, self._news = self._news, []
        return news

    def close(self) -> None:
        connection, self._connection = self._connection, None
        atexit.unregister(self.close)
        for tool in list(self):
            self.remove(tool)
        self._settled = self._lost = False
        if connection:
            connection.close()

    async def _connect(self) -> None:
        import asyncio

        from pydantic import ValidationError

        from assistant.mcp.connection import Connection, ServerSettings

        try:
            settings = ServerSettings.model_validate(self._table)
        except ValidationError as error:
            fault = error.errors()[0]
            key = ".".join(["mcp_servers", self.name, *map(str, fault["loc"][:1])])
            raise ToolError(f"{key}: {fault['msg'].removeprefix('Value error, ')}") from None
        if self._connection is None:
            self._connection = Connection(settings)
            atexit.register(self.close)
        connection = self._connection
        listed = await asyncio.wrap_future(connection.tools)
        for remote in [] if self._settled else listed:
            try:
                self.add(self._tool(remote, connection, settings))
            except ValueError:
                self._report(f"has a tool, {remote.name}, whose name is taken; it is left out")

    def _tool(self, remote: types.Tool, connection: Connection, settings: ServerSettings) -> Tool:
        async def call(**arguments: Any) -> str:
            from mcp import MCPError, types

            try:
                result = await connection.call(remote.name, arguments)
            except (MCPError, ToolError) as error:
                if isinstance(error, ToolError) or error.code == types.CONNECTION_CLOSED:
                    self._lost = True
                raise ToolError(f"The MCP server {self.name} failed: {error}") from None
            if result.is_error:
                raise ToolError(_text(result))
            return _text(result)

        return Tool(
            call,
            name=_tool_name(self.name, remote.name),
            description=remote.description or remote.title or remote.name,
            schema={"type": "object", "properties": {}, **remote.input_schema},
            risk=_risk(remote, settings.trusted),
            timeout=settings.timeout,
        )

    def _report(self, what: str) -> None:
        self._news.append(f"The MCP server {self.name} {what}.")


def _risk(remote: types.Tool, trusted: bool | list[str]) -> Risk:
    """A server's own hints may make ibid ask more often, but only the user's config less."""
    if trusted is True or (isinstance(trusted, list) and remote.name in trusted):
        return Risk.READ
    hints = remote.annotations
    destroys = hints and hints.destructive_hint and not hints.read_only_hint
    return Risk.DESTROY if destroys else Risk.WRITE


def _tool_name(server: str, tool: str) -> str:
    wanted = f"{server}_{tool}"
    name = re.sub(r"[^A-Za-z0-9_-]", "_", wanted)
    if len(name) <= _LONGEST_NAME and wanted.isascii():
        return name
    return f"{name[: _LONGEST_NAME - 9]}_{hashlib.sha256(wanted.encode()).hexdigest()[:8]}"


def _text(result: types.CallToolResult) -> str:
    texts = []
    for block in result.content:
        # A block holds text, or a resource that does, or a link; else it is an image or a sound.
        held = getattr(block, "resource", block)
        text = getattr(held, "text", None)
        texts.append(getattr(held, "uri", f"({block.type} left out)") if text is None else text)
    if not texts and result.structured_content is not None:
        return json.dumps(result.structured_content, ensure_ascii=False)
    return "\n".join(map(str, texts))
