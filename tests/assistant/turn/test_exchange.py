"""Asking again within a turn."""

import asyncio

import pytest

from assistant import Conversation, Message, Settings
from assistant.messages import Summary
from assistant.providers import ToolSpec
from assistant.providers.services import make_provider
from assistant.turn.budget import PromptParts
from assistant.turn.exchange import Exchange
from assistant.turn.model import Model
from assistant.turn.spending import Spending
from tests.support.servers import Fail, Say


@pytest.mark.parametrize("refusals", [[], [Fail("overflow")]], ids=["at once", "refitted"])
def test_an_objection_follows_the_draft_and_neither_is_kept(server, refusals):
    server.queue(Say(calls=[("look", {})]), "It is 41.", *refusals, "It is 42.")
    settings = Settings.load()
    model = Model(make_provider(server.model, settings), settings, Spending())
    parts = PromptParts(
        instructions="Answer.",
        question="Six sevens?",
        tools=[ToolSpec("look", "Looks.", {"type": "object"})],
    )
    exchange = Exchange(model, Conversation.from_messages([]), parts)
    exchange.summary = Summary("Much was said. " * 500)

    async def finish(events):
        return [event async for event in events]

    async def converse():
        await finish(exchange.open())
        await finish(exchange.ask(must_answer=False))
        exchange.add_round([Message("tool", "42", call_id=exchange.message.tool_calls[0].id)])
        await finish(exchange.ask(must_answer=False))
        await finish(exchange.ask_again("The tool said 42."))

    asyncio.run(converse())
    turn = exchange.turn()
    said = [text for _, text in server.requests[-1].messages]
    assert said[-3:] == ["42", "It is 41.", "The tool said 42."]
    assert (turn.answer, len(turn.steps), turn.usage.input_tokens) == ("It is 42.", 2, 3000)
