"""A turn: retrieve, ask the model, run its tools, check the citations, save."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from assistant import events, handoff, prompts
from assistant.conversation.context import Material
from assistant.conversation.conversation import Conversation
from assistant.conversation.messages import Message, ToolCall, Turn
from assistant.errors import ProviderError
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
    """Runs one turn. Nothing is saved before its end, so a failure changes no history."""

    model: Model
    conversation: Conversation
    library: Library
    tools: ToolSet
    consent: Consent | None
    role: str | None
    max_rounds: int
    notices: list[str] = field(default_factory=list)
    """Those that the turn has given so far, to be saved with it."""

    async def run(self, question: str, within: Sequence[str]) -> Events:
        if self.library.retriever is not None:
            yield events.Searching()
        passages, failures = await asyncio.gather(
            in_thread(lambda: self.library.search(question, self.conversation, within)),
            self._get_ready(),
        )
        for failure in failures:
            yield events.Notice(failure)

        sources = Sources(self.conversation)
        material = self._material(question, sources.number(passages))
        exchange = Exchange(self.model, self.conversation, material)
        async for event in exchange.open():
            yield event
        yield events.Retrieved(dict(exchange.frame.passages))

        for rounds in range(self.max_rounds + 1):
            must_answer = rounds == self.max_rounds
            if must_answer and rounds:
                yield events.Notice(_ROUND_LIMIT.format(rounds))
            yield events.Thinking()
            async with aclosing(exchange.ask(must_answer=must_answer)) as reply:
                async for event in reply:
                    yield event
            if must_answer or not (calls := exchange.message.tool_calls):
                break
            for call in calls:
                yield events.ToolStarted(call)
            results = await self._run_tools(calls, exchange, sources)
            exchange.add_round(results)
            for call, result in zip(calls, results, strict=True):
                yield events.ToolFinished(call, result.content, result.is_error)

        turn = self._checked_turn(question, exchange, sources)
        if handoff.was_requested(turn):
            path = handoff.write(self.conversation.name, [*self.conversation.turns, turn])
            yield events.Notice(f"Wrote a brief for a person to {path}")
        turn = replace(turn, notices=tuple(self.notices))
        self.conversation.append(turn, exchange.summary)
        yield events.Finished(turn)

    async def _get_ready(self) -> list[str]:
        """Load the SDK and start the tool servers. Returns a sentence for each that failed."""
        await in_thread(self.model.provider.warm_up)
        failures, window = await asyncio.gather(
            (self.tools if self.model.takes_tools else ToolSet()).start(),
            self.model.provider.context_window(),
        )
        self.model.budget = self.model.budget.within(window)
        self._tool_specs()  # Builds the schemas while the search is still running.
        return failures

    def _tool_specs(self) -> list[ToolSpec]:
        offered = self.tools.offered() if self.model.takes_tools and self.max_rounds else []
        return [ToolSpec(tool.name, tool.description, tool.schema) for tool in offered]

    def _material(self, question: str, passages: dict[int, Passage]) -> Material:
        tools, documents = self._tool_specs(), self.library.retriever is not None
        return Material(
            instructions=prompts.instructions(self.role, documents=documents, tools=bool(tools)),
            question=question,
            passages=passages,
            caveat=self.library.caveat(question, list(passages.values())),
            tools=tools,
        )

    async def _run_tools(
        self, calls: Sequence[ToolCall], exchange: Exchange, sources: Sources
    ) -> list[Message]:
        room = await exchange.characters_for_results() // len(calls)

        async def run(call: ToolCall) -> Message:
            result = await self.tools.run(
                call.name, call.arguments, consent=self.consent, show=sources.show, room=room
            )
            sources.facts.append(result.facts)
            return Message("tool", result.text, call_id=call.id, is_error=result.is_error)

        return await asyncio.gather(*map(run, calls))

    def _checked_turn(self, question: str, exchange: Exchange, sources: Sources) -> Turn:
        provider, steps = self.model.provider, exchange.steps
        answer = exchange.message.content.strip()
        if not answer and exchange.message.tool_calls:
            raise ProviderError(f"{provider.name} kept calling tools and gave no answer.")
        if not answer:  # Some models say all that they have to say beside their last call.
            remarks = (step.content.strip() for step in reversed(steps) if step.role == "assistant")
            answer = next(remarks, "")
        if not answer:
            raise ProviderError(f"{provider.name} gave an empty answer. Ask again.")
        turn = Turn(
            question=question,
            answer=answer,
            steps=tuple(replace(step, native=None) for step in steps),
            model=provider.name,
            usage=exchange.usage,
        )
        turn = sources.checked(turn, exchange.retrieved)
        could_cite = provider.is_language_model and self.library.retriever is not None
        return replace(turn, uncited=could_cite and not turn.citations)


_ROUND_LIMIT = "Reached the limit of {} tool rounds, so the model answers from what it has."
