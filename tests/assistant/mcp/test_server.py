import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

from assistant.mcp.server import build_server
from ingest.collection import Collection


def test_only_read_only_tools_are_served(retriever):
    async def session():
        async with Client(build_server(retriever)) as client:
            return (await client.list_tools()).tools, await client.call_tool("read_document", {})

    tools, failure = asyncio.run(session())
    assert [tool.name for tool in tools] == [
        "search_documents",
        "list_documents",
        "read_document",
        "outline",
        "grep_documents",
        "query_tables",
        "read_more",
    ]
    assert all(tool.annotations.read_only_hint for tool in tools)
    assert failure.is_error
    assert "file: Field required" in failure.content[0].text


def test_a_running_server_sees_each_new_ingest(tmp_path):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "assistant", "mcp"], env=dict(os.environ)
    )

    def add(name, text):
        (tmp_path / name).write_text(text)
        with Collection() as collection:
            collection.ingest(tmp_path)

    async def session():
        add("boats.txt", "The ferry leaves at noon.")
        async with Client(command, read_timeout_seconds=120) as client:
            first = await client.call_tool("search_documents", {"query": "ferry"})
            add("trains.txt", "The night train has twelve berths.")
            return first, await client.call_tool("search_documents", {"query": "night train"})

    first, second = (result.content[0].text for result in asyncio.run(session()))
    assert first.startswith(f"{tmp_path / 'boats.txt'}, line 1\nThe ferry leaves at noon.")
    assert second.startswith(f"{tmp_path / 'trains.txt'}, line 1\n")
