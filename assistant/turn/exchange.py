"""One turn's requests to the model, each kept within the budget."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from itertools import islice

from assistant.conversation.conversation import Conversation
from assistant.errors import ContextOverflow, PicturesRefused, ProviderError, ToolsRefused
from assistant.events import Event, Notice, Retrieved, Summarising, Thinking
from assistant.messages import Message, Summary, Turn, Usage
from assistant.providers import Reply, Request
from assistant.turn import prompts, seeing
from assistant.turn.budget import Prompt, PromptParts, fit
from assistant.turn.model import Model
from assistant.turn.summary import plan_summary
from assistant.turn.trimming import size
from assistant.util.threads import in_thread
from assistant.util.tokens import Count, upper_bound
from ingest import Passage

MOST_OVERFLOWS = 5
TURNS_FOR_FOLLOW_UPS = 3
CHARACTERS_PER_TOKEN = 3
LEAST_RESULT_SHARE = 0.25


class Exchange:
    def __init__(self, model: Model, conversation: Conversation, parts: PromptParts) -> None:
        self.summary = conversation.summary
        self.steps: list[Message] = []
        self.usage = Usage()
        self.message = Message("assistant", "")
        """The model's latest."""
        self._model = model
        self._conversation = conversation
        self._parts = parts
        self._count: Count = upper_bound
        self._closing: list[Message] = []
        self._sees = True
        self._is_outdated = False
        self.retrieved: dict[int, Passage] = {}
        """The retrieved passages and the pictures that any request has held."""
        self.prompt = Prompt(
            system="",
            tools=(),
            messages=[Message("user", parts.question)],
            passages=parts.passages,
        )

    async def open(self) -> AsyncGenerator[Event, None]:
        """Fit the first request, summarising the turns that it has no room for."""
        if not self._model.provider.is_language_model:
            for turn in islice(self._conversation.newest_first(), TURNS_FOR_FOLLOW_UPS):
                self.prompt.messages[:0] = turn.messages
            yield Retrieved(dict(self.prompt.passages))
            return
        if not seeing.may_see(self._model, self._conversation):
            self._stop_showing_pictures()
        await self._refit()
        if self.summary.turns + self.prompt.turns < len(self._conversation):
            async with aclosing(self._summarise()) as events:
                async for event in events:
                    yield event
        if left_out := self._parts.tools[len(self.prompt.tools) :]:
            names = ", ".join(tool.name for tool in left_out)
            yield Notice(f"The model's context has no room for these tools: {names}.")
        yield Retrieved(dict(self.prompt.passages))

    def ask(self, *, must_answer: bool) -> AsyncGenerator[Event, None]:
        """Get the next `message`."""
        self._closing = [Message("user", prompts.ANSWER_NOW)] if must_answer and self.steps else []
        return self._send(must_answer)

    def ask_again(self, objection: str) -> AsyncGenerator[Event, None]:
        """Get a new `message` in place of the last, which the model is shown with an objection."""
        draft = self.message
        if draft.tool_calls or not draft.content.strip():
            draft = Message("assistant", self.turn().answer)
        self._closing += [draft, Message("user", objection)]
        return self._send(must_answer=True)

    async def _send(self, must_answer: bool) -> AsyncGenerator[Event, None]:
        """Send less if the server refuses the length, the tools or the pictures."""
        if self._is_outdated or ((self.steps or self._closing) and await self._room() < 0):
            await self._refit()
        overflows = 0
        while True:
            yield Thinking()
            request = await self._request(must_answer)
            try:
                async with aclosing(self._model.reply(request)) as events:
                    async for event in events:
                        if isinstance(event, Reply):
                            self._take(event)
                            if event.cut_short:
                                yield self._cut_short(request)
                        else:
                            yield event
                return
            except ToolsRefused:
                if not self.prompt.tools:
                    raise
                self._model.takes_tools = False
                self._parts = replace(self._parts, tools=())
                yield Notice(f"{self._model.provider.name} takes no tools. Going on without them.")
            except PicturesRefused as refusal:
                if not self._sees:
                    raise
                self._model.provider.takes_pictures = False
                self._stop_showing_pictures()
                yield Notice(f"{refusal} Going on without them.")
            except ContextOverflow as overflow:
                if (overflows := overflows + 1) > MOST_OVERFLOWS:
                    raise
                await self._count_exactly()
                self._model.shrink(overflow, self.prompt.size(self._count))
                if overflows == 1:
                    yield Notice("That was more than the model can read. Trying with less.")
            await self._refit()

    def add_round(self, results: Sequence[Message]) -> None:
        added = [self.message, *(results if self._sees else seeing.unseen(results))]
        self.prompt.messages.extend(added)
        steps = [*self.steps, *added]
        self.steps = seeing.with_latest_pictures(steps)
        self._is_outdated = self.steps != steps

    async def characters_for_results(self) -> int:
        """The room that is left, or else a share that a new prompt can make."""
        least = int(self._model.budget.prompt * LEAST_RESULT_SHARE)
        return max(await self._room(), least) * CHARACTERS_PER_TOKEN

    def turn(self) -> Turn:
        """The finished exchange, without what is valid only within it."""
        name = self._model.provider.name
        if self.message.tool_calls and not self.message.content.strip():
            raise ProviderError(f"{name} kept calling tools and gave no answer.")
        # Some models say all that they have to say beside their last call.
        remarks = [step.content for step in self.steps if step.role == "assistant"][-1:]
        if not (answer := self.message.content.strip() or "".join(remarks).strip()):
            raise ProviderError(f"{name} gave an empty answer. Ask again.")
        return Turn(
            question=self._parts.question,
            answer=answer,
            steps=tuple(map(seeing.for_later_turns, self.steps)),
            model=name,
            usage=self.usage,
        )

    async def _request(self, must_answer: bool) -> Request:
        budget = self._model.budget
        if budget.reply < budget.longest_reply:
            await self._count_exactly()
        sent = self.prompt.size(self._count) + size(self._closing, self._count)
        return Request(
            system=self.prompt.system,
            shared=self.prompt.shared,
            messages=[*self.prompt.messages, *self._closing],
            tools=self.prompt.tools,
            must_answer=must_answer,
            max_tokens=budget.reply_after(sent),
            question=self._parts.question,
            passages=self.prompt.passages,
        )

    def _take(self, reply: Reply) -> None:
        self.usage += reply.usage
        pictures = [picture for message in self.prompt.messages for picture in message.pictures]
        self.retrieved |= self.prompt.passages
        self.retrieved |= zip(self._conversation.number(pictures), pictures, strict=True)
        self.message = reply.message

    def _stop_showing_pictures(self) -> None:
        self._sees, self.steps = False, seeing.unseen(self.steps)
        self._parts = replace(self._parts, tools=seeing.without_viewer(self._parts.tools))

    def _cut_short(self, request: Request) -> Notice:
        """Say which limit the reply reached. Raises if it holds no answer."""
        remedy = "Raise the reply_tokens setting."
        if request.max_tokens < self._model.settings.reply_tokens:
            remedy = "Raise the context_tokens setting, or the window of the model on its server."
        if self.message.tool_calls or not self.message.content.strip():
            raise ProviderError(f"The reply was cut short before it held an answer. {remedy}")
        return Notice(f"The answer was cut short at its length limit. {remedy}")

    async def _summarise(self) -> AsyncGenerator[Event, None]:
        budget, room = self._model.budget, self.prompt.history_room
        if not (
            planned := plan_summary(self._conversation, self.summary, room, budget, self._count)
        ):
            return
        yield Summarising()
        text = ""
        try:
            async for event in self._model.reply(planned.request):
                if isinstance(event, Reply):
                    self.usage += event.usage
                    text = "" if event.message.tool_calls else event.message.content.strip()
                elif isinstance(event, Notice):
                    yield event
        except ProviderError:
            pass  # If the cause lasts, the request for the answer will report it.
        if text:
            self.summary = Summary(text, planned.turns)
            await self._refit()
        else:
            yield Notice("The older turns could not be summarised, so the model will not see them.")

    async def _refit(self) -> None:
        self._is_outdated = False
        parts = replace(
            self._parts,
            summary=self.summary.text,
            turns=partial(self._conversation.newest_first, self.summary.turns),
        )
        carried_over = self._model.provider.carried_over
        steps = [*map(carried_over, self.steps)]
        self._closing = [*map(carried_over, self._closing)]
        if self._count is upper_bound:  # Most requests fit even so, and need no vocabulary.
            try:
                self.prompt = fit(parts, steps, self._prompt_room(), upper_bound)
                if self.prompt.is_whole:
                    return
            except ContextOverflow:
                pass
        await self._count_exactly()
        self.prompt = fit(parts, steps, self._prompt_room(), self._count)

    async def _room(self) -> int:
        if self.prompt.size(self._count) > self._prompt_room():
            await self._count_exactly()
        return self._prompt_room() - self.prompt.size(self._count)

    def _prompt_room(self) -> int:
        return self._model.budget.prompt - size(self._closing, self._count)

    async def _count_exactly(self) -> None:
        if self._count is upper_bound:
            self._count = await in_thread(self._model.counter)
