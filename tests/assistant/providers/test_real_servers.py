"""Against servers that are not ours. docs/models.md says how to start them and run these."""

import os
from functools import partial

import httpx2
import pytest

from assistant import ConversationStore, Passage, Provider, events
from assistant.errors import ProviderError
from assistant.providers.http import RemoteProvider
from tests.support.assistants import Shelf, assistant_with

URL = os.environ.get("IBID_TEST_OLLAMA")
LLAMA_CPP = os.environ.get("IBID_TEST_LLAMA_CPP")
MODEL = os.environ.get("IBID_TEST_OLLAMA_MODEL", "smollm2")
FILLER = "The archive holds letters, maps and ledgers from the old harbour office. " * 40

ollama = pytest.mark.skipif(not URL, reason="IBID_TEST_OLLAMA gives no URL")


def connect(provider, model=MODEL, server=URL, **options):
    shelf = Shelf(
        Passage("/docs/leave.md", "Staff get 28 days of leave a year."),
        *(Passage(f"/docs/{n}.md", FILLER) for n in range(20)),
    )
    url = server if provider in ("ollama", "anthropic") else f"{server}/v1"
    return assistant_with(
        shelf,
        model=f"{provider}/{model}",
        base_url=url,
        passages=21,
        reply_tokens=24,
        timeout=900,
        **options,
    )


def window():
    running = httpx2.get(f"{URL}/api/ps").json()["models"]
    return next(each["context_length"] for each in running if each["name"].startswith(MODEL))


@ollama
@pytest.mark.parametrize("provider", ["ollama", "compatible", "openai", "anthropic"])
def test_it_answers_without_tools_within_the_window_and_continues(provider):
    httpx2.post(f"{URL}/api/generate", json={"model": MODEL}, timeout=900)
    usual = window()
    wanted = usual + 1000 if provider == "ollama" else usual  # Only its own protocol can ask.
    connected = partial(connect, provider, context_tokens=usual + 1000)
    with ConversationStore() as store:
        with connected(conversation=store.new()) as assistant:
            *before, last = assistant.stream("How many days of leave do staff get?")
        with connected(conversation=store.latest(), stream=False) as assistant:
            again = assistant.ask("Is that for each year?")
        assert len(store.latest()) == 2

    streamed = "".join(event.text for event in before if isinstance(event, events.Text))
    assert streamed.strip() == last.turn.answer
    for turn in (last.turn, again):
        assert any("takes no tools" in notice for notice in turn.notices)
        assert not any("more than the model can read" in notice for notice in turn.notices)
        assert window() // 4 < turn.usage.input_tokens < window() - 24
    assert window() == wanted


@ollama
@pytest.mark.parametrize("provider", ["compatible", "openai", "anthropic"])
def test_a_cut_prompt_is_noticed_where_the_window_cannot_be_asked(provider, monkeypatch):
    monkeypatch.setattr(RemoteProvider, "context_window", Provider.context_window)
    turn = connect(provider, max_rounds=0).ask("How many days of leave do staff get?")
    assert "more than the model can read" in turn.notices[0]
    assert turn.usage.input_tokens < window()


@ollama
@pytest.mark.parametrize("provider", ["ollama", "openai", "anthropic"])
def test_a_missing_model_is_named(provider):
    with pytest.raises(ProviderError, match="absent was not found"):
        connect(provider, "absent").ask("Hello?")


@pytest.mark.skipif(not LLAMA_CPP, reason="IBID_TEST_LLAMA_CPP gives no URL")
def test_llama_cpp_names_its_window_and_then_answers():
    turn = connect("compatible", server=LLAMA_CPP).ask("How many days of leave do staff get?")
    assert "more than the model can read" in turn.notices[0]
    assert turn.answer and 500 < turn.usage.input_tokens < 2048
