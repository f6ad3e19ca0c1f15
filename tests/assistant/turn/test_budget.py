"""Keeping each request within its budget."""

import json
import os
import random
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from assistant import Conversation, Message, Passage, Settings, Turn, events
from assistant.errors import ContextOverflow, ProviderError
from assistant.messages import ToolCall
from assistant.providers import Request, ToolSpec
from assistant.providers.anthropic_messages import AnthropicProvider
from assistant.providers.chat_completions import ChatProvider
from assistant.providers.openai_responses import ResponsesProvider
from assistant.providers.portable import portable
from assistant.turn import prompts
from assistant.turn.budget import PromptParts, fit
from assistant.turn.trimming import fit_history, size
from assistant.util import tokens
from ingest.system.endpoints import Endpoint
from ingest.system.paths import cache_folder
from tests.support.assistants import LEAVE, Parrot, Shelf, assistant_with, request_size
from tests.support.servers import Fail, Raw, Say
from tests.support.servers.server import PROTOCOLS

VOCABULARIES = Path(os.environ.get("TIKTOKEN_CACHE_DIR") or cache_folder() / "tiktoken")
PROVIDERS = {"openai": ResponsesProvider, "anthropic": AnthropicProvider, "chat": ChatProvider}

pieces = st.sampled_from(["", " ", "Some words. ", "租金", "\udc80", "</passage>", "<|endoftext|>"])
texts = st.builds(str.__mul__, pieces, st.sampled_from([1, 5, 40, 300]))
calls = st.builds(
    ToolCall,
    st.sampled_from(["a", "b", "", "functions.x:0"]),
    st.sampled_from(["search", "", "no such.tool"]),
    st.sampled_from(["{}", "", '{"cut', "[1]", '{"n": NaN}', json.dumps({"text": "x " * 300})]),
)
call_lists = st.lists(calls, max_size=3).map(tuple)
any_message = st.one_of(
    st.builds(Message, st.just("user"), texts),
    st.builds(Message, st.just("assistant"), texts, call_lists),
    st.builds(Message, st.just("tool"), texts, call_id=st.sampled_from(["a", "b", "c"])),
)


@settings(
    max_examples=200, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(
    history=st.lists(any_message, max_size=25),
    rounds=st.lists(st.tuples(texts, call_lists.filter(bool), texts), max_size=3),
    passages=st.lists(texts, max_size=4),
    summary=texts,
    has_tools=st.booleans(),
    room=st.integers(30, 400) | st.integers(400, 8000),
)
def test_any_history_at_any_budget_makes_a_request_that_every_server_accepts(
    history, rounds, passages, summary, has_tools, room
):
    steps = []
    for remark, made, result in rounds:
        steps.append(Message("assistant", remark, made))
        steps += [Message("tool", result, call_id=call.id) for call in made]
    schema = {"type": "object", "properties": {"query": {"description": "What to find. " * 9}}}
    material = PromptParts(
        instructions="Answer.",
        question="Why?",
        passages={n: Passage("/a.md", text) for n, text in enumerate(passages, 1)},
        tools=[ToolSpec("search", "Finds. And more.", schema)] * has_tools,
        summary=summary,
        turns=Conversation.from_messages(history).newest_first,
    )
    frame = fit(material, steps, room, tokens.estimate)

    assert frame.size(tokens.estimate) <= room
    assert Message("user", "Why?") in frame.messages
    assert frame.system.count("<passage>") == frame.system.count("</passage>")
    messages = portable(frame.messages)
    request = Request(system=frame.system, messages=messages, tools=frame.tools, max_tokens=99)
    for name, provider in PROVIDERS.items():
        body = provider(Endpoint(provider=name, model="any", url=""), Settings()).encode(request)
        PROTOCOLS[name]().read(body | {"stream": True})


def looked_up(n):
    call = ToolCall(f"call{n}", "search", "{}")
    result = Message("tool", f"Result {n}. " + "word " * 400, call_id=call.id)
    return Turn(question=f"Q{n}", answer=f"A{n}", steps=(Message("assistant", "", (call,)), result))


def test_old_tool_results_shrink_before_any_turn_goes():
    turns = [looked_up(n) for n in (3, 2, 1)]
    whole = sum(size(turn.messages, len) for turn in turns)

    def shrunk(room):
        messages = fit_history(turns, room, len, steps=True).messages
        return [prompts.SHORTENED in m.content for m in messages if m.role == "tool"]

    assert shrunk(whole) == [False, False, False]
    assert shrunk(whole - 1) == [True, False, False]
    assert shrunk(1000) == [True, True, True]
    assert shrunk(700) == [True, True]


def test_only_the_latest_turns_keep_their_tool_results_whole():
    history = fit_history(map(looked_up, range(5)), 10**6, len, steps=True)
    shrunk = [prompts.SHORTENED in m.content for m in history.messages if m.role == "tool"]
    assert (shrunk, history.is_whole) == ([True, True, False, False, False], True)


def is_summarising(system):
    return system.startswith(prompts.SUMMARISE[:30])


def chatty(turns):
    return [
        {"role": role, "content": f"{role} {n}. " + "More words here. " * 30}
        for n in range(turns)
        for role in ("user", "assistant")
    ]


def test_turns_that_do_not_fit_are_summarised_and_the_transcript_stays_whole(server):
    server.queue("The user is called Ada.", "Hello, Ada.", "Yes.")
    assistant = assistant_with(history=chatty(20), context_tokens=6000)
    seen = list(assistant.stream("Who am I?"))
    assistant.ask("Sure?")

    folding, first, second = server.requests
    assert events.Summarising() in seen
    assert "Ada." not in "".join(e.text for e in seen if isinstance(e, events.Text))[:-4]
    assert "user 0." in folding.text
    for request in (first, second):
        assert "<summary>\nThe user is called Ada." in request.system
        assert "user 0." not in request.text
    assert all(f"user {n}." in folding.text + first.text for n in range(20))
    assert seen[-1].turn.usage.input_tokens == 2000
    assert len(assistant.conversation.turns) == 22


@pytest.mark.parametrize("failure", [Fail("broken"), Say(" ")])
def test_if_summarising_fails_plain_trimming_serves(chat_server, failure):
    chat_server.queue(failure, "Hello.")
    assistant = assistant_with(history=chatty(20), context_tokens=6000)
    turn = assistant.ask("Who am I?")

    assert turn.answer == "Hello."
    assert "could not be summarised" in turn.notices[0]
    assert "assistant 19." in chat_server.requests[-1].text
    assert assistant.conversation.summary.turns == 0


def test_a_failed_turn_leaves_the_summary_as_it_was(chat_server):
    chat_server.queue("A summary.", Fail("broken"))
    assistant = assistant_with(history=chatty(20), context_tokens=6000)
    with pytest.raises(ProviderError):
        assistant.ask("Who am I?")
    assert assistant.conversation.summary.text == ""


def test_a_chat_of_500_turns_stays_within_budget_and_no_turn_is_skipped():
    rng = random.Random(1)

    def answer(request):
        words = 300 if is_summarising(request.system) else rng.choice([5, 40, 200])
        return "Words and more. " * (words // 3)

    parrot = Parrot(answer)
    assistant = assistant_with(model=parrot, context_tokens=8000)
    for n in range(500):
        assistant.ask(f"Question {n}? " + "And so on. " * rng.choice([0, 10, 50]))
        asked = [message.content for message in parrot.requests[-1].messages]
        assert asked[0].startswith(f"Question {assistant.conversation.summary.turns}?")

    assert max(request_size(r) + r.max_tokens for r in parrot.requests) <= 8000
    folds = [r.messages[0].content for r in parrot.requests if is_summarising(r.system)]
    covered = assistant.conversation.summary.turns
    assert all(any(f"Question {n}?" in fold for fold in folds) for n in range(covered))
    assert len(folds) < 125
    assert len(assistant.conversation.turns) == 500


def test_long_tool_output_in_every_round_stays_within_budget(server):
    def dump() -> str:
        """Say a great deal."""
        return "Line of output, 12345.\n" * 3000

    server.queue(*[Say(calls=[("dump", {})] * 2)] * 6, "Done.")
    assistant_with(tools=[dump], context_tokens=8000).ask("Dump it all.")
    for seen in server.requests:
        assert tokens.estimate(seen.text) + seen.max_tokens <= 8000
        assert LEAVE.text in seen.system
    assert all("Line of output" in seen.results[-1] for seen in server.requests[1:])


def test_a_question_too_long_for_the_budget_is_refused_before_it_is_sent():
    parrot = Parrot()
    with pytest.raises(ContextOverflow, match="context_tokens"):
        assistant_with(model=parrot, context_tokens=4000).ask("Why? " * 9_000)
    assert parrot.requests == []


def library(passages=20):
    return Shelf(*(Passage(f"/{n}.md", f"Fact {n} is so. " * 70) for n in range(passages)))


def test_the_window_that_a_server_names_is_used_at_once(chat_server):
    message = "This model's maximum context length is 3000 tokens. You requested 12000."
    chat_server.queue(Raw({"error": {"message": message}}, 400), "Here.", "Again.")
    assistant = assistant_with(library())
    assistant.ask("Why?")
    assistant.ask("Why?")
    for seen in chat_server.requests[1:]:
        assert tokens.estimate(seen.text) + seen.max_tokens <= 3000


def test_ollama_is_asked_for_its_window_on_every_protocol(server):
    model = {"name": f"{server.model.partition('/')[2]}:latest", "context_length": 2048}
    loaded = [model | {"context_length": 32_768}]  # As another client asked for it.
    server.pages["/api/generate"] = lambda: loaded.insert(0, model) or {}
    server.pages["/api/ps"] = lambda: {"models": loaded}
    server.queue("Here.")
    assistant_with(library()).ask("Why?")

    [seen] = server.requests
    assert tokens.estimate(seen.text) + seen.max_tokens <= 2048
    assert "Fact 0" in seen.system


@pytest.mark.parametrize(("read", "window"), [(4096, 4096), (2050, 4096), (3003, 6000)])
def test_a_prompt_that_was_cut_in_silence_is_sent_again_shorter(server, read, window):
    server.queue(Say("A guess.", input_tokens=read), "The answer.")
    turn = assistant_with(library()).ask("Why?")

    seen = server.requests[-1]
    assert turn.answer == "The answer."
    assert "more than the model can read" in turn.notices[0]
    assert window / 2 < tokens.estimate(seen.text) + seen.max_tokens <= window


def test_a_whole_prompt_of_2048_tokens_is_not_taken_for_a_cut_one(server):
    server.queue(Say("The answer.", input_tokens=2048))
    assert assistant_with(library(4), max_rounds=0).ask("Why is it so? " * 9).notices == ()
    assert tokens.estimate(server.requests[0].text) > 2048


def test_counting_never_waits_for_a_download(monkeypatch, tmp_path):
    never = threading.Event()
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("tiktoken.get_encoding", lambda name: never.wait(60))
    assert tokens.counter(download=True) is tokens.estimate
    assert os.listdir(tmp_path) == []


@pytest.mark.skipif(
    not (VOCABULARIES / tokens.VOCABULARY_FILE).exists(),
    reason="tiktoken's vocabulary is not cached",
)
def test_tiktoken_counts_anything_and_the_estimate_errs_high(monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(VOCABULARIES))
    count = tokens.counter(download=False)
    assert count("Staff get 28 days of leave.") == 8
    assert count(" " * 1_000_000 + "a<|endoftext|>\udc80") > 0
    for text in [
        "The tenant shall pay the rent on the first day of each month.",
        "Die Kündigungsfrist beträgt drei Monate zum Monatsende.",
        "租户应在每月第一天支付租金。",
        "يدفع المستأجر الإيجار في اليوم الأول من كل شهر.",
        "Арендатор платит в первый день месяца.",
        "| 2021 | 1,204.50 | (3.2%) | ERR-4012 |",
        random.Random(0).randbytes(200).hex(),
        Path(__file__).read_text("utf-8"),
    ]:
        assert count(text) <= tokens.estimate(text) <= 4 * count(text)
