"""Ollama's own protocol, and the window that it is asked for."""

import pytest

from assistant.errors import ProviderError
from tests.support.assistants import assistant_with
from tests.support.servers import Raw, Say


@pytest.fixture
def ollama(start_server):
    return start_server("ollama")


@pytest.mark.parametrize("stream", [True, False])
def test_a_model_thinks_calls_a_tool_and_answers(ollama, stream):
    ollama.queue(
        Say(calls=[("calculate", {"expression": "6*7"})], thinking="Hm."), "It\u2028is 42."
    )
    turn = assistant_with(stream=stream).ask("Six sevens?")

    assert (turn.answer, turn.usage.input_tokens, turn.usage.cost) == ("It\u2028is 42.", 2000, 0)
    assert "42" in ollama.requests[1].results[0]
    assert ollama.requests[1].body["messages"][-2]["thinking"] == "Hm."


@pytest.mark.parametrize(
    ("server", "settings", "window", "reply"),
    [
        ({}, {}, 16_384, 8192),
        ({}, {"reply_tokens": 20_000}, 28_192, 20_000),
        ({}, {"context_tokens": 32_000}, 32_000, 8192),
        ({"window": 32_768}, {}, 32_768, 8192),
        ({"longest_window": 4096}, {}, 4096, 2048),
    ],
)
def test_the_window_and_the_reply_have_room_for_thinking(ollama, server, settings, window, reply):
    vars(ollama.protocol).update(server)
    ollama.queue("Here.")
    assistant_with(**settings, max_rounds=0).ask("Why?")
    [seen] = ollama.requests
    assert seen.body["options"]["num_ctx"] == window
    assert seen.max_tokens >= reply


def test_a_model_that_only_thinks_is_asked_to_answer_at_once(ollama):
    ollama.queue(Say(thinking="But wait.", ending="length"), "Here.")
    turn = assistant_with().ask("Why?")
    assert (turn.answer, turn.usage.output_tokens) == ("Here.", 200)
    assert [seen.body.get("think") for seen in ollama.requests] == [None, False]


@pytest.mark.parametrize(("longest", "remedy"), [(40_960, "reply_tokens"), (4096, "the window")])
def test_the_remedy_for_a_cut_reply_names_the_limit_that_it_reached(ollama, longest, remedy):
    ollama.protocol.longest_window = longest
    ollama.default = Say(thinking="But wait.", ending="length")
    with pytest.raises(ProviderError, match=remedy):
        assistant_with().ask("Why?")


def test_without_memory_for_a_larger_window_the_servers_own_is_used(ollama):
    ollama.queue(Raw({"error": "model requires more system memory (9 GiB)"}, 500), "Here.")
    assert assistant_with().ask("Why?").answer == "Here."
    assert [seen.body["options"]["num_ctx"] for seen in ollama.requests] == [16_384, 4096]


@pytest.mark.parametrize(("ending", "words"), [("cut", "cut off"), ("overloaded", "overloaded")])
def test_half_an_answer_is_a_failure(ollama, ending, words):
    ollama.queue(Say("Half of an ans", ending=ending))
    with pytest.raises(ProviderError, match=words):
        assistant_with().ask("Why?")


def test_a_model_that_is_pulled_in_mid_chat_gets_its_window(ollama):
    pages, ollama.pages = ollama.pages, {}
    assistant = assistant_with()
    with pytest.raises(ProviderError, match="ollama pull qwen3"):
        assistant.ask("Why?")
    ollama.pages = pages
    ollama.queue("Here.")
    assistant.ask("Why?")
    assert ollama.requests[0].max_tokens == 8192
