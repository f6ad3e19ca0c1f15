"""One turn's requests to the model, each kept within the budget."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from itertools import islice

from assistant import prompts
from assistant.conversation.context import Frame, Material, fit
from assistant.conversation.conversation import Conversation
from assistant.conversation.messages import Message, Summary, Turn, Usage
from assistant.conversation.summary import plan_fold
from assistant.conversation.tokens import Count, upper_bound
from assistant.conversation.trimming import size
from assistant.errors import ContextOverflow, ProviderError, ToolsRefused
from assistant.events import Event, Notice, Retrieved, Summarising, Thinking
from assistant.model import Model
from assistant.providers import Reply, Request
from assistant.threads import in_thread
from ingest.document import Passage

MOST_OVERFLOWS = 5
TURNS_FOR_FOLLOW_UPS = 3
CHARACTERS_PER_TOKEN = 3
LEAST_RESULT_SHARE = 0.25


class Exchange:
    def __init__(self, model: Model, conversation: Conversation, material: Material) -> None:
        self.summary = conversation.summary
        self.steps: list[Message] = []
        self.usage = Usage()
        self.message = Message("assistant", "")
        """The model's latest."""
        self._model = model
        self._conversation = conversation
        self._material = material
        self._count: Count = upper_bound
        self._closing: list[Message] = []
        self.retrieved: dict[int, Passage] = {}
        """The retrieved passages that any request has held."""
        self.frame = Frame(
            system="",
            tools=(),
            messages=[Message("user", material.question)],
            passages=material.passages,
        )

    async def open(self) -> AsyncGenerator[Event, None]:
        """Fit the first request, summarising the turns that it has no room for."""
        if not self._model.provider.is_language_model:
            for turn in islice(self._conversation.newest_first(), TURNS_FOR_FOLLOW_UPS):
                self.frame.messages[:0] = turn.messages
            yield Retrieved(dict(self.frame.passages))
            return
        await self._refit()
        if self.summary.turns + self.frame.turns < len(self._conversation):
            async with aclosing(self._summarise()) as events:
                async for event in events:
                    yield event
        if left_out := self._material.tools[len(self.frame.tools) :]:
            names = ", ".join(tool.name for tool in left_out)
            yield Notice(f"The model's context has no room for these tools: {names}.")
        yield Retrieved(dict(self.frame.passages))

    async def ask(self, *, must_answer: bool) -> AsyncGenerator[Event, None]:
        """Get the next `message`, sending less if the server refuses the length or the tools."""
        self._closing = [Message("user", prompts.ANSWER_NOW)] if must_answer and self.steps else []
        if self.steps and await self._room() < 0:
            await self._refit()
        overflows = 0
        while True:
            yield Thinking()
            try:
                async with aclosing(self._model.reply(self._request(must_answer))) as events:
                    async for event in events:
                        if isinstance(event, Reply):
                            self._take(event)
                            if event.cut_short:
                                yield Notice(_CUT_SHORT)
                        else:
                            yield event
                return
            except ToolsRefused:
                if not self.frame.tools:
                    raise
                self._model.takes_tools = False
                self._material = replace(self._material, tools=())
                yield Notice(f"{self._model.provider.name} takes no tools. Going on without them.")
            except ContextOverflow as overflow:
                if (overflows := overflows + 1) > MOST_OVERFLOWS:
                    raise
                await self._count_exactly()
                self._model.shrink(overflow, self.frame.size(self._count))
                if overflows == 1:
                    yield Notice("That was more than the model can read. Trying with less.")
            await self._refit()

    def add_round(self, results: Sequence[Message]) -> None:
        self.steps += [self.message, *results]
        self.frame.messages.extend([self.message, *results])

    async def characters_for_results(self) -> int:
        """The room that is left, or else a share that a new frame can make."""
        least = int(self._model.budget.prompt * LEAST_RESULT_SHARE)
        return max(await self._room(), least) * CHARACTERS_PER_TOKEN

    def turn(self) -> Turn:
        """The finished exchange, without the thinking that is valid only within it."""
        name = self._model.provider.name
        if self.message.tool_calls and not self.message.content.strip():
            raise ProviderError(f"{name} kept calling tools and gave no answer.")
        # Some models say all that they have to say beside their last call.
        remarks = [step.content for step in self.steps if step.role == "assistant"][-1:]
        if not (answer := self.message.content.strip() or "".join(remarks).strip()):
            raise ProviderError(f"{name} gave an empty answer. Ask again.")
        return Turn(
            question=self._material.question,
            answer=answer,
            steps=tuple(replace(step, native=None) for step in self.steps),
            model=name,
            usage=self.usage,
        )

    def _request(self, must_answer: bool) -> Request:
        return Request(
            system=self.frame.system,
            messages=[*self.frame.messages, *self._closing],
            tools=self.frame.tools,
            must_answer=must_answer,
            max_tokens=self._model.budget.reply,
            question=self._material.question,
            passages=self.frame.passages,
        )

    def _take(self, reply: Reply) -> None:
        self.usage += reply.usage
        self.retrieved |= self.frame.passages
        self.message = reply.message
        if reply.cut_short and (reply.message.tool_calls or not reply.message.content.strip()):
            raise ProviderError(
                "The reply was cut short at its length limit before it held an answer. "
                "Raise the reply_tokens setting."
            )

    async def _summarise(self) -> AsyncGenerator[Event, None]:
        budget, room = self._model.budget, self.frame.history_room
        if not (fold := plan_fold(self._conversation, self.summary, room, budget, self._count)):
            return
        yield Summarising()
        text = ""
        try:
            async for event in self._model.reply(fold.request):
                if isinstance(event, Reply):
                    self.usage += event.usage
                    text = "" if event.message.tool_calls else event.message.content.strip()
                elif isinstance(event, Notice):
                    yield event
        except ProviderError:
            pass  # If the cause lasts, the request for the answer will report it.
        if text:
            self.summary = Summary(text, fold.turns)
            await self._refit()
        else:
            yield Notice("The older turns could not be summarised, so the model will not see them.")

    async def _refit(self) -> None:
        material = replace(
            self._material,
            summary=self.summary.text,
            turns=partial(self._conversation.newest_first, self.summary.turns),
        )
        if self._count is upper_bound:  # Most requests fit even so, and need no vocabulary.
            try:
                self.frame = fit(material, self.steps, self._prompt_room(), upper_bound)
                if self.frame.is_whole:
                    return
            except ContextOverflow:
                pass
        await self._count_exactly()
        self.frame = fit(material, self.steps, self._prompt_room(), self._count)

    async def _room(self) -> int:
        if self.frame.size(self._count) > self._prompt_room():
            await self._count_exactly()
        return self._prompt_room() - self.frame.size(self._count)

    def _prompt_room(self) -> int:
        return self._model.budget.prompt - size(self._closing, self._count)

    async def _count_exactly(self) -> None:
        if self._count is upper_bound:
            self._count = await in_thread(self._model.counter)


_CUT_SHORT = "The answer was cut short at its length limit. The reply_tokens setting raises it."
