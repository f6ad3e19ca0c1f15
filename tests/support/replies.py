"""Replies for the scripted servers, and settings, that several test modules use."""

import json
import os
import sys
from pathlib import Path

from tests.support import mcp_weather
from tests.support.servers import Say

HOSTILE = "\x1b]0;owned\x07\x1b[2J\x9b2J\u202e"


def rent(seen):
    return f"The monthly rent is 4,200 euros [{seen.number_of('4,200')}]."


def write(path, content):
    return Say(calls=[("write_file", {"path": path, "content": content})])


def configure_mcp_servers():
    """A real server that works, and one that cannot start."""
    Path(os.environ["IBID_CONFIG"]).write_text(f"""
        [mcp_servers.weather]
        command = {json.dumps(sys.executable)}
        args = [{json.dumps(mcp_weather.__file__)}]
        trusted = ["get.forecast"]

        [mcp_servers.absent]
        command = "./no-such-program"
    """)
