"""Scripted loopback servers for each protocol, as strict as the real services.

def test_it(server):                 # Runs once for each protocol; `chat_server` runs once.
    server.queue(Say(calls=[("calculate", {"expression": "6*7"})]), "It is 42.")
    ...                              # IBID_MODEL, the key and the URL are already set.
    assert server.requests[-1].results == ["42"]
"""

from tests.support.servers.script import Fail, Raw, Say, Seen
from tests.support.servers.server import ScriptedServer

__all__ = ["Fail", "Raw", "Say", "ScriptedServer", "Seen"]
