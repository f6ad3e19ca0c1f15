"""What one run of a job works with: its documents, its model, its stored results, its listener."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self, TypeVar

from assistant.errors import ToolError
from assistant.events import Notice
from assistant.jobs.dispatch import Dispatcher
from assistant.jobs.results import Results
from assistant.messages import Usage
from assistant.providers import Reply, Request
from assistant.retrieval import CollectionRetriever
from assistant.tools import Consent, ConsentRequest, Risk
from assistant.tools.visible_documents import VisibleDocuments
from assistant.turn.checking import entailment_model
from assistant.turn.model import Model
from assistant.turn.spending import load_prices, priced
from assistant.turn.trimming import size
from assistant.util import tokens
from assistant.util.threads import in_thread
from ingest import Passage
from ingest.system.cores import usable_cores
from ingest.system.paths import Paths

if TYPE_CHECKING:
    from assistant.citations.checker import Checked

T = TypeVar("T")

UNASKED_TOKENS = 250_000
"""What the jobs that a model starts may send for one question before the user is asked."""
USUAL_REPLY_TOKENS = 500


@dataclass(frozen=True, slots=True)
class JobProgress:
    label: str
    done: int = 0
    total: int = 0


@dataclass(frozen=True, slots=True)
class Estimate:
    """What a job expects to use. It comes before the first request."""

    model: str
    requests: int
    usage: Usage

    def __str__(self) -> str:
        cost = "at an unknown cost" if self.usage.cost is None else f"for ${self.usage.cost:.2f}"
        return (
            f"{self.requests:,} request{'s' * (self.requests != 1)} to {self.model}: about "
            f"{self.usage.input_tokens:,} tokens in, {cost.replace('$0.00', 'under $0.01')}"
        )


JobEvent = JobProgress | Estimate | Notice
OnJobEvent = Callable[[JobEvent], None]


@dataclass(slots=True)
class Allowance:
    """Bounds the jobs that a model starts. Past it they need the user's consent.

    It also gathers what they used and noted, for the turn in which they ran.
    """

    consent: Consent | None = None
    sent: int = 0
    used: Usage = field(default_factory=Usage)
    notices: list[str] = field(default_factory=list)

    async def take(self, estimate: Estimate) -> None:
        if self.sent + estimate.usage.input_tokens <= UNASKED_TOKENS:
            self.sent += estimate.usage.input_tokens
            return
        request = ConsentRequest("costly jobs", {}, Risk.WRITE, f"Send {estimate}")
        answer = self.consent(request) if self.consent else False
        if (await answer if inspect.isawaitable(answer) else answer) is not True:
            raise ToolError(
                f"Nothing was done, since the user has not allowed {estimate}. Name fewer "
                "documents, or tell the user that the ibid command can do all of them."
            )


class Job:
    """Use it as an async context manager, which gets the model ready."""

    def __init__(
        self,
        retriever: CollectionRetriever,
        model: Model,
        on_event: OnJobEvent | None = None,
        allowance: Allowance | None = None,
    ) -> None:
        self.retriever = retriever
        self.documents = VisibleDocuments(retriever)
        self.results = Results(retriever.collection)
        self.model = model
        self.quotes = not model.provider.is_language_model
        """There is no language model, so nothing may be sent."""
        self.count: tokens.Count = tokens.estimate
        self.notices: list[str] = []
        self._on_event = on_event or (lambda event: None)
        self._allowance = allowance
        self._dispatcher = Dispatcher(model, self.note)

    async def __aenter__(self) -> Self:
        if not self.quotes:
            await self.model.get_ready()
            await in_thread(lambda: load_prices(self.model.provider.name))
            self.count = await in_thread(self.model.counter)
        return self

    async def __aexit__(self, *error: object) -> None:
        self.results.close()
        if self._allowance:
            self._allowance.used += self.usage
            self._allowance.notices += self.notices

    @property
    def usage(self) -> Usage:
        return self._dispatcher.usage

    def narrow(self, within: Paths) -> None:
        self.retriever = self.retriever.narrowed(within)
        self.documents = VisibleDocuments(self.retriever)

    def note(self, text: str) -> None:
        """Tell the user, once."""
        if text not in self.notices:
            self.notices.append(text)
            self._on_event(Notice(text))

    def progress(self, label: str, done: int = 0, total: int = 0) -> None:
        self._on_event(JobProgress(label, done, total))

    def size(self, request: Request) -> int:
        return self.count(request.system) + size(request.messages, self.count)

    async def announce(self, sizes: Sequence[int], reply_tokens: int = USUAL_REPLY_TOKENS) -> None:
        """Give the estimate for requests of these sizes. Call it before sending any of them.

        Raises ToolError if a model started the job, it is costly, and the user does not allow it.
        """
        if not sizes:
            return
        usage = await in_thread(lambda: sum((self._cost(n, reply_tokens) for n in sizes), Usage()))
        estimate = Estimate(self.model.provider.name, len(sizes), usage)
        is_bounded = self.model.spending.max_cost is not None and usage.cost is not None
        if self._allowance and not is_bounded:
            await self._allowance.take(estimate)
        self._on_event(estimate)

    async def send(self, request: Request) -> Reply:
        """Call it from many tasks at once: it holds them back as the limits require.

        Raises LimitReached, ContextOverflow, or another ProviderError. Once the server is seen to
        fail every request, the rest raise without being sent.
        """
        expected = self._cost(self.size(request), min(request.max_tokens, USUAL_REPLY_TOKENS))
        return await self._dispatcher.send(request, expected.cost or 0.0)

    async def each(self, label: str, work: Iterable[Awaitable[T]]) -> list[T]:
        """The results in order, with progress. If one raises, the others are cancelled."""
        tasks = [asyncio.ensure_future(piece) for piece in work]
        try:
            self.progress(label, 0, len(tasks))
            for done, task in enumerate(asyncio.as_completed(tasks), 1):
                await task
                self.progress(label, done, len(tasks))
            return [task.result() for task in tasks]
        finally:
            for unfinished in tasks:
                unfinished.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def each_in_thread(self, label: str, work: Iterable[Callable[[], T]]) -> list[T]:
        """As `each`, for blocking work, with a thread for each core."""
        cores = asyncio.Semaphore(usable_cores())

        async def run(piece: Callable[[], T]) -> T:
            async with cores:
                return await in_thread(piece)

        return await self.each(label, map(run, work))

    async def check(
        self, answer: str, passages: Mapping[int, Passage], question: str = ""
    ) -> "Checked":
        """The citation check of a model's answer, against the passages by their numbers."""
        from assistant.citations.checker import Checker

        return await in_thread(
            lambda: Checker(passages, question=question, model=entailment_model()).check(answer)
        )

    def _cost(self, sent: int, received: int) -> Usage:
        return priced(Usage(sent, received, cost=None), self.model.provider.name)


NewJob = Callable[[], Job]
"""What a job's tool set is given. Each call of a tool makes a job of its own."""
