"""What Claude's prompt cache saves, directly and through OpenRouter."""

import pytest

from assistant import Passage
from assistant.providers import caching
from tests.support.assistants import assistant_with
from tests.support.servers import Say
from tests.support.servers.claude_cache import billed


class Changing:
    def retrieve(self, question, *arguments, **options):
        return [Passage("/a.md", f"{question} is so. " * 400)]


def look() -> str:
    return "Seen."


look.__doc__ = "Look at things. " * 300


@pytest.fixture(params=["anthropic", "chat"])
def ask(request, start_server):
    server = start_server(request.param)
    model = (
        server.model if request.param == "anthropic" else "openrouter/anthropic/claude-sonnet-5.6"
    )
    assistant = assistant_with(Changing(), model=model, tools=[look])

    def ask(rounds):
        server.queue(*[Say(calls=[("look", {})], input_tokens=None)] * rounds)
        server.queue(Say("Done.", input_tokens=None))
        return assistant.ask(f"Question {len(assistant.conversation)}").usage

    ask.server = server
    return ask


def test_a_plain_turn_never_costs_more_than_uncached_and_tool_rounds_reuse_the_prefix(ask):
    first, second, tools, next_one, after = ask(0), ask(0), ask(4), ask(0), ask(0)
    assert billed(next_one) < next_one.input_tokens
    assert billed(first) == first.input_tokens
    assert billed(second) == second.input_tokens
    assert billed(tools) < 0.55 * tools.input_tokens
    assert (after.cache_write_tokens, after.cache_read_tokens > 1024) == (0, True)


def test_after_a_turn_with_tools_the_first_request_is_cached_too(ask):
    ask(1)
    usage = ask(1)
    assert billed(usage) < 0.55 * usage.input_tokens


def test_a_prefix_that_has_expired_is_not_paid_for_again(ask, monkeypatch):
    ask(1)
    ask.server.protocol.cache.prefixes.clear()
    monkeypatch.setattr(caching, "LIFE_SECONDS", 0)
    assert ask(0).cache_write_tokens == 0
