"""A provider, with what has been learnt about it: how much it can read, and if it takes tools."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from assistant.conversation import tokens
from assistant.conversation.context import Budget
from assistant.errors import ContextOverflow, ProviderError
from assistant.events import Notice, Text
from assistant.providers import Provider, Reply, Request
from assistant.settings import Settings
from assistant.spending import Spending, priced

SHRINK_TO = 0.6
SHORTEST_REPLY = 512


class Model:
    def __init__(self, provider: Provider, settings: Settings, spending: Spending) -> None:
        self.provider = provider
        self.budget = Budget.of(settings.context_tokens, settings.reply_tokens)
        self.takes_tools = provider.is_language_model
        self._settings = settings
        self._spending = spending
        self._told_of_no_price = False

    def counter(self) -> tokens.Count:
        """Blocks while the vocabulary is read from disk."""
        return tokens.counter(download=self._settings.download_vocabulary)

    def shrink(self, overflow: ContextOverflow, sent: int) -> None:
        """Ask for less from now on, after a request of `sent` tokens proved too long."""
        window, budget = overflow.window, self.budget.within(overflow.window)
        is_explained = window is not None and sent + self.budget.reply > window
        if not is_explained or (budget.prompt >= sent and budget.reply == self.budget.reply):
            prompt = min(budget.prompt, int(sent * SHRINK_TO))
            budget = Budget(prompt, min(budget.reply, max(prompt // 2, SHORTEST_REPLY)))
        self.budget = budget

    async def reply(self, request: Request) -> AsyncGenerator[Text | Notice | Reply, None]:
        """The provider's events, ending in a Reply that has been priced and charged."""
        self._spending.check()
        reply, has_spoken = None, False
        request = replace(request, stream=self._settings.stream)
        async with aclosing(self.provider.reply(request)) as events:
            async for event in events:
                if isinstance(event, Reply):
                    reply = event
                else:
                    has_spoken = has_spoken or isinstance(event, Text)
                    yield event
        if reply is None:
            raise ProviderError(f"{self.provider.name} gave no reply.")
        usage = priced(reply.usage, self.provider.name)
        self._spending.add(usage)
        if reply.message.content and not has_spoken:
            yield Text(reply.message.content)
        if (
            usage.cost is None
            and self._spending.max_cost is not None
            and not self._told_of_no_price
        ):
            self._told_of_no_price = True
            yield Notice(f"The cost of {self.provider.name} is unknown, so no cost limit holds.")
        yield replace(reply, usage=usage)
