"""Which requests go through the user's proxy."""

import asyncio

import pytest

from assistant import IbidError
from assistant.mcp.client import McpTools
from ingest.system.network import is_loopback
from tests.support.assistants import assistant_with
from tests.support.servers.fixtures import proxy

__all__ = ["proxy"]

REMOTE = {
    "model": "compatible/any",
    "base_url": "http://models.invalid/v1",
}  # Only the proxy is called.


@pytest.mark.parametrize("protocol", ["openai", "anthropic", "chat", "ollama"])
def test_a_model_on_this_machine_is_asked_directly(start_server, proxy, protocol):
    start_server(protocol).queue("Here.")
    assert (assistant_with().ask("Hello?").answer, proxy.requests) == ("Here.", [])


def test_an_mcp_server_on_this_machine_is_asked_directly(chat_server, proxy):
    asked = []
    chat_server.pages["/mcp"] = lambda: asked.append(True) or {}
    tools = McpTools("local", {"url": chat_server.url.replace("v1", "mcp"), "start_timeout": 2})
    asyncio.run(tools.start())
    tools.close()
    assert (bool(asked), proxy.requests) == (True, [])


@pytest.mark.parametrize(
    ("scheme", "start"), [("http", b"POST http://models."), ("socks5", b"\x05")]
)
def test_any_other_server_is_asked_through_the_proxy(proxy, monkeypatch, scheme, start):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.host}")
    with pytest.raises(IbidError, match="Could not reach"):
        assistant_with(**REMOTE).ask("Hello?")
    assert proxy.requests[-1].startswith(start)


def test_a_proxy_of_an_unknown_kind_is_named(proxy, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks4://{proxy.host}")
    with pytest.raises(IbidError, match="ALL_PROXY cannot be used"):
        assistant_with(**REMOTE).ask("Hello?")


def test_loopback_has_many_spellings():
    near = "localhost:8000 LOCALHOST. a.localhost 127.0.0.2 0.0.0.0:1 [::1] [::ffff:127.0.0.1]"
    far = "localhost.example notlocalhost 127.0.0.1.example 10.0.0.1 localhost@example.org"
    for host in [*near.split(), *far.split()]:
        assert is_loopback(host) == is_loopback(f"http://{host}/v1") == (host in near.split())
