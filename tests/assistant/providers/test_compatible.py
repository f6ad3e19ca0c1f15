"""The ways in which compatible servers stray from Chat Completions."""

import pytest

from assistant import Passage
from assistant.errors import ProviderError
from assistant.util.tokens import estimate
from tests.support.assistants import Shelf, assistant_with
from tests.support.servers import Fail, Raw, Say
from tests.support.servers.chat import REASONING_MISSING, chunk

ONE, TWO = '{"expression": "1+0"}', '{"expression": "1+1"}'


def call(arguments, **fields):
    return {"function": {"name": "calculate", "arguments": arguments}, **fields}


@pytest.mark.parametrize(
    "deltas",
    [
        [call(ONE), call(TWO)],
        [call(ONE, index=0, id="a"), call(TWO, index=0, id="b")],
        [call(ONE, index=0, id="a"), call(TWO, index=1, id="a")],
        [call(ONE[:5], index=0, id="a"), call(ONE[5:], index=0, id="a"), call(TWO, index=1)],
        [call({"expression": "1+0"}, index=0), call({"expression": "1+1"}, index=0)],
    ],
    ids=["no index or id", "one index", "one id", "name repeated", "parsed arguments"],
)
def test_tool_calls_are_put_together(chat_server, deltas):
    chat_server.queue(Raw([*(chunk(tool_calls=[d]) for d in deltas), chunk("stop")]), "Done.")
    assistant_with().ask("Add.")
    assert [result[-1] for result in chat_server.requests[1].results] == ["1", "2"]


@pytest.mark.parametrize(
    ("pieces", "answer"),
    [
        (["\n<th", "ink>Hmm [9].</th", "ink>\n", "Yes."], "Yes."),
        (["<", "b> is bold, <think> is not."], "<b> is bold, <think> is not."),
        (["<"], "<"),
    ],
)
def test_thinking_in_tags_is_hidden_and_missing_usage_is_unknown(chat_server, pieces, answer):
    chat_server.queue(Raw([*(chunk(content=piece) for piece in pieces), chunk("stop")]))
    turn = assistant_with().ask("Well?")
    assert (turn.answer, turn.usage.cost) == (answer, None)


def test_reasoning_goes_back_within_its_turn_only(chat_server):
    thoughts = [{"type": "reasoning.text", "text": text, "index": 0} for text in ("Add ", "up.")]
    thinking = [chunk(reasoning_details=[thought]) for thought in thoughts]
    chat_server.queue(Raw([*thinking, chunk("tool_calls", tool_calls=[call(ONE)])]), "1.", "Yes.")
    assistant = assistant_with()
    assistant.ask("Add.")
    assistant.ask("Sure?")
    assert ["Add up." in str(seen.body) for seen in chat_server.requests] == [False, True, False]


def test_a_refused_parameter_is_left_out_from_then_on(chat_server):
    chat_server.queue(Raw({"detail": "Unknown field: stream_options"}, 422), "One.", "Two.")
    assistant = assistant_with()
    assistant.ask("One?")
    assistant.ask("Two?")
    assert ["stream_options" in seen.body for seen in chat_server.requests] == [True, False, False]


def test_a_whole_reply_to_a_streamed_request_is_read_with_its_own_cost(chat_server):
    usage = {"prompt_tokens": 9, "completion_tokens": 1, "cost": 0.25}
    chat_server.queue(Raw({"choices": [{"message": {"content": "Yes."}}], "usage": usage}))
    turn = assistant_with().ask("Well?")
    assert (turn.answer, turn.usage.cost) == ("Yes.", 0.25)


def test_a_missing_ollama_model_says_how_to_get_it(chat_server):
    chat_server.queue(Raw({"error": {"message": "model 'tiny' not found"}}, 404))
    with pytest.raises(ProviderError, match="ollama pull tiny"):
        assistant_with(model="ollama/tiny", base_url=chat_server.url).ask("Well?")


def test_a_refused_max_tokens_is_renamed_and_only_then_given_up_with_a_notice(chat_server):
    def refusal(name):
        return Raw({"error": {"message": f"Unsupported parameter: '{name}'."}}, 400)

    chat_server.queue(refusal("max_tokens"), "One.", refusal("max_completion_tokens"), "Two.")
    assistant = assistant_with()
    assert assistant.ask("One?").notices == ()
    assert "takes no limit" in assistant.ask("Two?").notices[0]
    limits = [seen.body.get("max_completion_tokens") for seen in chat_server.requests]
    assert limits == [None, 8192, 8192, None]


def test_a_request_above_the_rate_limit_is_shrunk_to_it(chat_server):
    chat_server.queue(Fail("over rate"), "Here.")
    assert assistant_with().ask("Well?").answer == "Here."
    seen = chat_server.requests[-1]
    assert estimate(seen.text) + seen.max_tokens <= 3000


@pytest.mark.parametrize("model", ["gemini-3-pro", "deepseek-v4"])
def test_thinking_that_a_server_demands_survives_a_refit_and_the_turn(chat_server, model):
    thinking = "Add up." if "deepseek" in model else ""
    chat_server.queue(Say(calls=[("calculate", ONE)], thinking=thinking), Fail("overflow"))
    chat_server.default = "1."
    shelf = Shelf(Passage("/long.md", "Many words. " * 3000))
    assistant = assistant_with(shelf, model=f"compatible/{model}", base_url=chat_server.url)
    assistant.ask("Add.")
    assistant.ask("Sure?")
    assert (thinking or "thought_signature") in str(chat_server.requests[2].body)
    assert len(chat_server.requests[3].results) == 1


def test_deepseek_continues_a_conversation_whose_reasoning_is_gone(chat_server):
    chat_server.queue(Say(calls=[("calculate", ONE)]), "1.", "Yes.")
    assistant = assistant_with(base_url=chat_server.url, model="compatible/other")
    assistant.ask("Add.")
    assistant.model = "compatible/deepseek-v4"
    assert assistant.ask("Sure?").answer == "Yes."
    assert REASONING_MISSING in chat_server.rejections.pop()


def test_claudes_thinking_is_dropped_at_a_refit(chat_server):
    thought = {"type": "reasoning.text", "signature": "bound", "format": "anthropic-claude-v1"}
    first = chunk("tool_calls", tool_calls=[call(ONE)], reasoning_details=[thought])
    chat_server.queue(Raw([first]), Fail("overflow"), "1.")
    assistant_with(Shelf(Passage("/long.md", "Many words. " * 3000))).ask("Add.")
    assert chat_server.requests[-1].results
    assert ["bound" in str(seen.body["messages"][1:]) for seen in chat_server.requests] == [
        False,
        True,
        False,
    ]
