"""Fixtures that point ibid at a scripted server, and fail a test whose request was rejected."""

import os
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest

from tests.support.servers.server import PROTOCOLS, ScriptedServer


@pytest.fixture
def start_server(home, monkeypatch):
    """Starts a server for "openai", "anthropic", "chat" or "ollama". The latest is the default."""
    started = []

    def start(protocol):
        started.append(ScriptedServer(protocol))
        for name, value in started[-1].environment.items():
            monkeypatch.setenv(name, value)
        return started[-1]

    yield start
    for each in started:
        each.stop()
    assert [reason for each in started for reason in each.rejections] == []


@pytest.fixture(params=PROTOCOLS)
def server(request, start_server):
    return start_server(request.param)


@pytest.fixture
def chat_server(start_server):
    return start_server("chat")


class _Proxy(StreamRequestHandler):
    def handle(self):
        self.server.requests.append(self.request.recv(4096))


@pytest.fixture
def proxy(monkeypatch):
    """Is named as the proxy for all requests. It notes how each begins, and passes none on."""
    with ThreadingTCPServer(("127.0.0.1", 0), _Proxy) as server:
        server.requests, server.host = [], f"127.0.0.1:{server.server_address[1]}"
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("ALL_PROXY", f"http://{server.host}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
