"""Fixtures that point ibid at a scripted server, and fail a test whose request was rejected."""

import pytest

from tests.support.servers.server import PROTOCOLS, ScriptedServer


@pytest.fixture
def start_server(home, monkeypatch):
    """Starts a server for "openai", "anthropic" or "chat". The latest is the default."""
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
