"""What must hold on each of the three protocols."""

import asyncio
import threading

import pytest

from assistant import events, tool
from assistant.errors import ContextOverflow, ProviderError
from assistant.providers import http
from tests.support.assistants import LEAVE, Shelf, assistant_with
from tests.support.servers import Fail, Raw, Say

SUM = ("calculate", {"expression": "6 * 7"})
streamed_or_not = pytest.mark.parametrize("stream", [True, False])


@streamed_or_not
def test_an_answer_is_cited_and_priced(server, stream):
    server.queue("Staff get 28 days of leave [1].")
    with assistant_with(stream=stream) as assistant:
        *before, last = assistant.stream("How much leave?")

    pieces = [event.text for event in before if isinstance(event, events.Text)]
    turn = last.turn
    assert "".join(pieces) == turn.answer == "Staff get 28 days of leave [1]."
    assert (len(pieces) > 1) == stream
    assert [(c.number, c.passage, c.quote) for c in turn.citations] == [(1, LEAVE, LEAVE.text)]
    assert (turn.unsupported, turn.uncited, turn.model) == ((), False, server.model)
    assert (turn.usage.input_tokens, turn.usage.output_tokens) == (1000, 100)
    assert turn.usage.cost == pytest.approx(0.0015 if server.name == "chat" else 0.003)
    [seen] = server.requests
    assert "[1] docs/leave.md, line 3\nStaff get 28 days" in seen.system
    assert seen.messages == [("user", "How much leave?")]
    assert server.key in str(seen.headers)


@streamed_or_not
def test_tool_rounds_only_append_and_keep_their_thinking(server, stream):
    search = ("search_documents", {"query": "rent"})
    server.queue(
        Say("Let me look.", [SUM, search]), Say(calls=[SUM]), "It is 950 euros [2].", "Yes."
    )
    with assistant_with(stream=stream) as assistant:
        turn = assistant.ask("What is the rent?")
        assistant.ask("Sure?")

    first, second, third, next_turn = server.requests
    assert first.system == second.system == third.system
    assert "42" in second.results[0]
    assert "[2] docs/lease.pdf, page 4" in second.results[1]
    assert third.messages[: len(second.messages)] == second.messages
    assert turn.answer == "It is 950 euros [2]."
    assert turn.usage.input_tokens == 3000
    if thinking := {"openai": "encrypted_content", "anthropic": "signature"}.get(server.name):
        assert str(third.body).count(thinking) == 2
        assert thinking not in str(next_turn.body)
    assert next_turn.results == third.results


def test_parallel_calls_run_at_the_same_time(server):
    both = threading.Barrier(2, timeout=10)

    @tool
    def meet(name: str) -> str:
        """Wait for the other call."""
        both.wait()
        return name

    server.queue(Say(calls=[("meet", {"name": "a"}), ("meet", {"name": "b"})]), "Met.")
    assistant_with(tools=[meet]).ask("Meet.")
    assert server.requests[1].results == ["a", "b"]


def test_bad_calls_go_back_as_error_results(server):
    def explode() -> str:
        """Fail."""
        raise RuntimeError("boom")

    calls = [
        ("no such.tool", {}),
        ("calculate", '{"expression": '),
        ("calculate", {}),
        ("explode", {}),
    ]
    server.queue(Say(calls=calls), "Sorry.", "Still sorry.")
    assistant = assistant_with(tools=[explode])
    turn = assistant.ask("Try.")
    assistant.ask("Again.")

    assert [step.is_error for step in turn.steps[1:]] == [True] * 4
    causes = ["no tool named", "not JSON", "expression", "boom"]
    for cause, result in zip(causes, server.requests[1].results, strict=True):
        assert cause in result


def test_at_the_round_limit_the_model_answers_and_the_user_is_told(server):
    server.queue(Say(calls=[SUM]), Say(calls=[SUM]), Say("It is 42.", [SUM]))
    turn = assistant_with(max_rounds=2).ask("Keep going.")

    assert turn.answer == "It is 42."
    assert "limit of 2 tool rounds" in turn.notices[0]
    assert ["tool_choice" in seen.body for seen in server.requests] == [False, False, True]
    assert "Answer now" in server.requests[-1].question


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Fail("key"), "rejected the API key"),
        (Fail("credit"), "out of credit"),
        (Fail("rate"), "rate limit"),
        (Fail("model"), "was not found"),
        (Fail("overloaded"), "overloaded"),
        (Fail("broken"), "server of .* failed"),
        (Say("I cannot help.", ending="refusal"), "refused"),
        (Say("Half of an ans", ending="cut"), "cut off"),
        (Say("Half of an ans", ending="reset"), "cut off"),
        (Say("Half of an ans", ending="overloaded"), "overloaded"),
        (Say(calls=[("calculate", '{"expr')], ending="length"), "cut short"),
        (Say(" "), "empty answer"),
        (Raw("<html>Sign in</html>"), "not a model's reply"),
        (Raw("", 307, {"location": "/elsewhere"}), "redirects"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_has_its_own_message_and_changes_nothing(server, reply, words):
    server.queue("One.", reply, "Three.")
    with assistant_with() as assistant:
        assistant.ask("First?")
        with pytest.raises(ProviderError, match=words) as failure:
            assistant.ask("Second?")
        assistant.ask("Third?")

    assert server.key not in str(failure.value)
    assert (failure.value.__cause__ is not None) == (words == "not a model's reply")
    assert [text for _, text in server.requests[-1].messages] == ["First?", "One.", "Third?"]


def test_a_busy_server_is_tried_again(server):
    server.queue(Fail("rate"), "Here.")
    assert assistant_with(retries=1).ask("Hello?").answer == "Here."


def test_a_server_that_is_down_is_named(server):
    server.stop()
    with pytest.raises(ProviderError, match=f"Could not reach {server.url}"):
        assistant_with().ask("Hello?")


def test_a_silent_server_times_out(server):
    server.queue(Say("This never ends, however long we wait.", hold=(hold := threading.Event())))
    with pytest.raises(ProviderError, match="timed out"):
        assistant_with(timeout=0.3).ask("Hello?")
    hold.set()


def test_an_answer_cut_short_is_kept_with_a_notice(server):
    server.queue(Say("Staff get 28", ending="length"))
    turn = assistant_with().ask("How much leave?")
    assert turn.answer == "Staff get 28"
    assert "cut short" in turn.notices[0]


def test_a_cancelled_turn_leaves_no_trace(server):
    hold = threading.Event()
    server.queue(Say("This answer is never read to its end.", hold=hold), "Second.")

    async def main():
        async with assistant_with() as assistant:

            async def read():
                async for event in assistant.stream_async("First?"):
                    if isinstance(event, events.Text):
                        task.cancel()

            task = asyncio.create_task(read())
            await asyncio.wait([task])
            assert task.cancelled()
            await assistant.ask_async("Second?")

    asyncio.run(main())
    hold.set()
    assert server.requests[-1].messages == [("user", "Second?")]


def test_a_model_without_tools_goes_on_without_them(server):
    server.queue(Say(calls=[SUM]), "42.", Fail("tools"), "28 days [1].", "Yes.")
    assistant = assistant_with()
    assistant.ask("Six sevens?")
    turn = assistant.ask("How much leave?")
    assistant.ask("Sure?")

    assert "takes no tools" in turn.notices[0]
    assert [bool(seen.tools) for seen in server.requests] == [True, True, True, False, False]


def test_tools_refused_in_mid_turn_leave_their_results_as_text(server):
    server.queue(Say(calls=[SUM]), Fail("tools"), "It is 42.")
    assistant_with().ask("Six sevens?")
    assert (server.requests[-1].tools, server.requests[-1].results) == ([], [])
    assert "42" in server.requests[-1].question


def test_an_overflow_is_retried_with_less_even_in_a_tool_round(server):
    history = [
        {"role": role, "content": f"Message {n}. " + "More words here. " * 100}
        for n in range(10)
        for role in ("user", "assistant")
    ]
    server.queue(Say(calls=[SUM]), Fail("overflow"), "It is 42.")
    turn = assistant_with(history=history).ask("Six sevens?")

    _, refused, retried = server.requests
    assert turn.answer == "It is 42."
    assert len(retried.text) < len(refused.text) * 0.7
    assert retried.results == refused.results
    assert LEAVE.text in retried.system


def test_an_overflow_that_never_ends_fails_plainly(server):
    server.default = Fail("overflow")
    with pytest.raises(ContextOverflow):
        assistant_with().ask("Hello?")
    assert len(server.requests) <= 6


def test_a_conversation_moves_between_providers(start_server):
    servers = [start_server(name) for name in ("anthropic", "openai", "chat")]
    assistant = assistant_with(Shelf())
    for each in [*servers, servers[0]]:
        each.queue(Say(calls=[SUM]), f"42, says {each.name}.")
        assistant.model = each.model
        assistant.ask("Six sevens?")

    assert len(servers[0].requests[-1].results) == 4
    assert "42, says chat." in servers[0].requests[-1].text
    for each in servers:
        sent = str([(seen.headers, seen.body) for seen in each.requests])
        assert [other.key in sent for other in servers] == [other is each for other in servers]


@pytest.mark.parametrize("said", ["", "Half of an ans"])
def test_an_overload_within_a_stream_is_tried_again(server, monkeypatch, said):
    monkeypatch.setattr(http, "FIRST_PAUSE", 0)
    server.queue(Say(said, ending="overloaded"), "Here.")
    turn = assistant_with(retries=1).ask("Hello?")
    assert (turn.answer, len(turn.notices)) == ("Here.", 1 if said else 0)

    server.default = Say(said, ending="overloaded")
    with pytest.raises(ProviderError, match="overloaded"):
        assistant_with(retries=2).ask("Hello?")
    assert len(server.requests) == 2 + 3


def test_a_404_keeps_its_reason(server):
    server.queue(Raw(server.protocol.error(None, "No endpoints match your data policy"), 404))
    with pytest.raises(ProviderError, match="match your data policy"):
        assistant_with().ask("Hello?")


def test_a_urls_query_stays_behind_the_path(server):
    server.queue("Here.")
    assistant_with(model=server.model, base_url=f"{server.url}/?api-version=2026-10").ask("Hello?")
    assert server.requests[0].query == "api-version=2026-10"


def test_a_reply_limit_that_is_too_high_is_lowered_to_the_servers(server):
    name = "max_output_tokens" if server.name == "openai" else "max_tokens"
    message = f"Error 400: {name} is too large: 8192. This model allows at most 4,096."
    server.queue(Raw(server.protocol.error(None, message), 400), "One.", "Two.")
    assistant = assistant_with()
    assistant.ask("One?")
    assistant.ask("Two?")
    assert [seen.max_tokens for seen in server.requests] == [8192, 4096, 4096]


def test_a_tool_with_choices_at_the_top_of_its_schema_is_offered_and_still_checked(server):
    schema = {
        "oneOf": [{"$ref": "#/$defs/City"}, {"properties": {"zip": {}}, "required": ["zip"]}],
        "allOf": [{"properties": {"day": {"type": "string"}}, "required": ["day"]}],
        "$defs": {"City": {"properties": {"city": {"type": "string"}}, "required": ["city"]}},
    }
    weather = tool(name="weather", description="Forecast.", schema=schema)(lambda **_: "Rain.")
    calls = [("weather", {"day": "Monday"}), ("weather", {"day": "Monday", "city": "Oslo"})]
    server.queue(Say(calls=calls), "Rain.")
    turn = assistant_with(tools=[weather], builtin_tools=False).ask("Weather?")

    offered = server.requests[0].body["tools"][server.requests[0].tools.index("weather")]
    shown = offered.get("input_schema") or offered.get("function", offered)["parameters"]
    assert (set(shown["properties"]), shown["required"]) == ({"city", "zip", "day"}, ["day"])
    assert shown["description"] == "Give city, or zip."
    assert [step.is_error for step in turn.steps[1:]] == [True, False]


def test_our_own_fault_is_not_blamed_on_the_server(server, monkeypatch):
    monkeypatch.setattr(http, "window_that_cut", lambda *_: {}["ours"])
    server.queue("Here.")
    with pytest.raises(KeyError, match="ours"):
        assistant_with().ask("Hello?")
