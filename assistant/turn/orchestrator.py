"""A turn: retrieve, ask the model, run its tools, check the citations, save."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from assistant import events
from assistant.conversation.conversation import Conversation
from assistant.messages import Message, ToolCall, Usage
from assistant.providers import ToolSpec
from assistant.tools import Consent, ToolSet, hand_off
from assistant.turn import prompts
from assistant.turn.budget import PromptParts
from assistant.turn.checking import AnswerCheck
from assistant.turn.exchange import Exchange
from assistant.turn.model import Model
from assistant.turn.passage_finder import PassageFinder
from assistant.turn.sources import Sources
from assistant.util.threads import in_thread
from ingest import Passage

Events = AsyncGenerator[events.Event, None]


@dataclass(frozen=True, slots=True, kw_only=True)
class Orchestrator:
    """Runs one turn. Nothing is saved before its end, so a failure changes no history."""

    model: Model
    conversation: Conversation
    finder: PassageFinder
    tools: ToolSet
    consent: Consent | None
    role: str | None
    max_rounds: int
    usage_of_tools: Callable[[], Usage] = Usage
    """What jobs that this turn's tools ran have used."""
    notices_of_tools: Sequence[str] = ()
    """What those jobs have noted so far, which the caller shows."""

    async def run(self, question: str, within: Sequence[str]) -> Events:
        if self.finder.retriever is not None:
            yield events.Searching()
        search = in_thread(lambda: self.finder.search(question, self.conversation, within))
        found, notices = await asyncio.gather(search, self._get_ready())
        notices += [found.understood] if found.understood else []
        for text in notices:
            yield events.Notice(text)

        sources = Sources(self.conversation)
        parts = self._parts(question, sources.number(found.passages), found.understood)
        exchange = Exchange(self.model, self.conversation, parts)
        check = AnswerCheck(
            exchange,
            sources,
            question,
            role=self.role,
            is_verbatim=not self.model.provider.is_language_model,
            has_documents=self.finder.retriever is not None,
        )
        for stage in (self._converse(exchange, sources, check), check.finish()):
            async with aclosing(stage) as happenings:
                async for event in happenings:
                    notices += [event.text] if isinstance(event, events.Notice) else []
                    yield event

        turn = check.turn
        if hand_off.was_requested(turn):
            notices.append(hand_off.carry_out(self.conversation, turn))
            yield events.Notice(notices[-1])
        could_cite = self.model.provider.is_language_model and self.finder.retriever is not None
        notices += self.notices_of_tools
        turn = replace(turn, notices=tuple(notices), uncited=could_cite and not turn.citations)
        turn = replace(turn, usage=turn.usage + self.usage_of_tools())
        self.conversation.append(turn, exchange.summary)
        yield events.Finished(turn)

    async def _converse(self, exchange: Exchange, sources: Sources, check: AnswerCheck) -> Events:
        async for event in exchange.open():
            yield event
        for rounds in range(self.max_rounds + 1):
            if (must_answer := rounds == self.max_rounds) and rounds:
                yield events.Notice(_ROUND_LIMIT.format(rounds, "s" * (rounds > 1)))
            async with aclosing(exchange.ask(must_answer=must_answer)) as reply:
                async for event in reply:
                    check.follow(event)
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

    def _parts(self, question: str, passages: dict[int, Passage], understood: str) -> PromptParts:
        caveat = self.finder.caveat(question, list(passages.values()))
        return PromptParts(
            instructions=prompts.instructions(
                self.role, documents=self.finder.retriever is not None
            ),
            question=question,
            passages=passages,
            caveat=f"{understood} {caveat}".strip(),
            tools=self._tool_specs(),
        )

    async def _run(self, call: ToolCall, sources: Sources, room: int) -> Message:
        result = await self.tools.run(
            call.name, call.arguments, consent=self.consent, show=sources.show, room=room
        )
        sources.facts.append(result.facts)
        return Message(
            "tool", result.text, call_id=call.id, is_error=result.is_error, pictures=result.pictures
        )


_ROUND_LIMIT = "Reached the limit of {} tool round{}, so the model answers from what it has."
