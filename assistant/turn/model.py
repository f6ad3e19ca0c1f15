"""A provider, with what has been learnt about it: how much it can read, and if it takes tools."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from assistant.errors import ContextOverflow, ProviderError
from assistant.events import Notice, Text
from assistant.providers import Provider, Reply, Request
from assistant.settings import Settings
from assistant.turn.budget import Budget
from assistant.turn.spending import Spending, load_prices, priced
from assistant.util import tokens
from assistant.util.threads import in_thread, start_thread

SHRINK_TO = 0.6
SHORTEST_REPLY = 512
SMALL_PROMPT = 20_000
"""Below this, the passages and tools of a first question already need an exact count."""


class Model:
    def __init__(self, provider: Provider, settings: Settings, spending: Spending) -> None:
        self.provider = provider
        self.budget = Budget.of(settings.context_tokens, settings.reply_tokens)
        self.takes_tools = provider.is_language_model
        self.settings = settings
        self.spending = spending
        self._has_replied = False

    def warm_up(self) -> None:
        """Blocks while it loads all that a long chat will need."""
        if self.provider.is_language_model:
            self.provider.warm_up()
            self.counter()
            load_prices(self.provider.name)

    async def get_ready(self) -> None:
        """Load the SDK and learn the window. It runs while the documents are searched."""
        await in_thread(self.provider.warm_up)
        if self.provider.is_language_model and not self._has_replied:
            whole = Budget.of(self.settings.context_tokens, self.settings.reply_tokens)
            self.budget = whole.within(await self.provider.context_window())
            if self.budget.prompt < SMALL_PROMPT:
                await in_thread(self.counter)

    def counter(self) -> tokens.Count:
        """Blocks while the vocabulary is read from disk."""
        return tokens.counter(download=self.settings.download_vocabulary)

    def shrink(self, overflow: ContextOverflow, sent: int) -> None:
        """Ask for less from now on, after a request of `sent` tokens proved too long."""
        window, budget = overflow.window, self.budget.within(overflow.window)
        is_explained = window is not None and sent + self.budget.reply_after(sent) > window
        if not is_explained or (budget.prompt >= sent and budget.reply == self.budget.reply):
            prompt = min(budget.prompt, int(sent * SHRINK_TO))
            reply = min(budget.reply, max(prompt // 2, SHORTEST_REPLY))
            budget = Budget(prompt, reply, reply)
        self.budget = budget

    async def reply(self, request: Request) -> AsyncGenerator[Text | Notice | Reply, None]:
        """The provider's events, ending in a Reply that has been priced and charged."""
        self.spending.check()
        name, reply, has_spoken = self.provider.name, None, False
        request = replace(request, stream=self.settings.stream)
        async with aclosing(self.provider.reply(request)) as events:
            async for event in events:
                if isinstance(event, Reply):
                    reply = event
                    continue
                if isinstance(event, Text) and not has_spoken:
                    has_spoken = True
                    start_thread(lambda: load_prices(name))
                yield event
        if reply is None:
            raise ProviderError(f"{name} gave no reply.")
        if reply.message.content and not has_spoken:
            yield Text(reply.message.content)
        usage = priced(reply.usage, name)
        self.spending.add(usage)
        if usage.cost is None and self.spending.max_cost is not None and not self._has_replied:
            yield Notice(f"The cost of {name} is unknown, so no cost limit holds.")
        self._has_replied = True
        yield replace(reply, usage=usage)
