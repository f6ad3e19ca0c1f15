"""The SDKs work when the command imports only a part of them."""

import subprocess
import sys

import pytest

from tests.support.servers import Fail, Say

SCRIPT = """
import sys
from assistant import Assistant, IbidError, lazy_sdks

def loaded():
    return sum(name.startswith(("openai.", "anthropic.", "aiohttp")) for name in sys.modules)

lazy_sdks.install()
assistant = Assistant()
assert loaded() == 0
print(assistant.ask("Six sevens?").answer)
assert loaded() < 100, loaded()
assert "tiktoken" not in sys.modules
try:
    assistant.ask("Again?")
except IbidError as error:
    print(error)
"""


@pytest.mark.parametrize("protocol", ["openai", "anthropic"])
def test_a_turn_and_a_failure(start_server, protocol):
    calls = [("calculate", {"expression": "6*7"})]
    start_server(protocol).queue(Say(calls=calls), "42.", Fail("key"))
    command = [sys.executable, "-c", SCRIPT]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.stderr == ""
    assert result.stdout.startswith("42.\n")
    assert "rejected the API key" in result.stdout
