"""A turn: retrieve, ask the model, run its tools, check the citations, save."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from assistant import events, handoff, prompts
from assistant.conversation.context import Material
from assistant.conversation.conversation import Conversation
from assistant.conversation.messages import Message, ToolCall
from assistant.exchange import Exchange
from assistant.grounding import Library, Sources
from assistant.model import Model
from assistant.providers import ToolSpec
from assistant.threads import in_thread
from assistant.tools import Consent, ToolSet
from ingest.document import Passage

Events = AsyncGenerator[events.Event, None]


@dataclass(frozen=True, slots=True, kw_only=True)
class Orchestrator:
    """Nothing is saved before a turn's end, so a failure changes no history."""

    model: Model
    conversation: Conversation
    library: Library
    tools: ToolSet
    consent: Consent | None
    role: str | None
    max_rounds: int

    async def run(self, question: str, within: Sequence[str]) -> Events:
        if self.library.retriever is not None:
            yield events.Searching()
        search = in_thread(lambda: self.library.search(question, self.conversation, within))
        passages, notices = await asyncio.gather(search, self._get_ready())
        for text in notices:
            yield events.Notice(text)

        sources = Sources(self.conversation)
        material = self._material(question, sources.number(passages))
        exchange = Exchange(self.model, self.conversation, material)
        async with aclosing(self._converse(exchange, sources)) as happenings:
            async for event in happenings:
                notices += [event.text] if isinstance(event, events.Notice) else []
                yield event

        turn = sources.checked(exchange.turn(), exchange.retrieved)
        if handoff.was_requested(turn):
            notices.append(handoff.carry_out(self.conversation, turn))
            yield events.Notice(notices[-1])
        could_cite = self.model.provider.is_language_model and self.library.retriever is not None
        turn = replace(turn, notices=tuple(notices), uncited=could_cite and not turn.citations)
        self.conversation.append(turn, exchange.summary)
        yield events.Finished(turn)

    async def _converse(self, exchange: Exchange, sources: Sources) -> Events:
        async for event in exchange.open():
            yield event
        for rounds in range(self.max_rounds + 1):
            if (must_answer := rounds == self.max_rounds) and rounds:
                yield events.Notice(_ROUND_LIMIT.format(rounds, "s" * (rounds > 1)))
            async with aclosing(exchange.ask(must_answer=must_answer)) as reply:
                async for event in reply:
                    yield event
            if must_answer or not (calls := exchange.message.tool_calls):
                return
            for call in calls:
                yield events.ToolStarted(call)
            room = await exchange.characters_for_results() // len(calls)
            results = await asyncio.gather(*(self._run(call, sources, room) for call in calls))
            exchange.add_round(results)
            for call, result in zip(calls, results, strict=True):
                yield events.ToolFinished(call, result.content, result.is_error)

    async def _get_ready(self) -> list[str]:
        """Load the model's SDK and start the tool servers. Returns a sentence for each failure."""
        tools = self.tools if self.model.takes_tools else ToolSet()
        failures, _ = await asyncio.gather(tools.start(), self.model.get_ready())
        self._tool_specs()  # Builds the schemas while the search is still running.
        return failures

    def _tool_specs(self) -> list[ToolSpec]:
        offered = self.tools.offered() if self.model.takes_tools and self.max_rounds else []
        return [ToolSpec(tool.name, tool.description, tool.schema) for tool in offered]

    def _material(self, question: str, passages: dict[int, Passage]) -> Material:
        return Material(
            instructions=prompts.instructions(
                self.role, documents=self.library.retriever is not None
            ),
            question=question,
            passages=passages,
            caveat=self.library.caveat(question, list(passages.values())),
            tools=self._tool_specs(),
        )

    async def _run(self, call: ToolCall, sources: Sources, room: int) -> Message:
        result = await self.tools.run(
            call.name, call.arguments, consent=self.consent, show=sources.show, room=room
        )
        sources.facts.append(result.facts)
        return Message("tool", result.text, call_id=call.id, is_error=result.is_error)


_ROUND_LIMIT = "Reached the limit of {} tool round{}, so the model answers from what it has."
