"""The ways in which compatible servers stray from Chat Completions."""

import pytest

from assistant.errors import ProviderError
from tests.support.assistants import assistant_with
from tests.support.servers import Raw
from tests.support.servers.chat import chunk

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
