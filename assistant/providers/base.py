"""What a provider is given, and what it must give back."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from assistant.events import Notice, Text
from assistant.messages import Message, Usage
from ingest import Passage

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    parameters: Json
    """A JSON Schema."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    system: str
    messages: Sequence[Message]
    max_tokens: int
    tools: Sequence[ToolSpec] = ()
    must_answer: bool = False
    """The tools are still described, but none may be called."""
    shared: int = 0
    """How many characters at the start of `system` are the same in every turn."""
    stream: bool = True
    question: str = ""
    passages: Mapping[int, Passage] = field(default_factory=dict)
    """The passages that are in `system`, by citation number."""


@dataclass(frozen=True, slots=True)
class Reply:
    message: Message
    usage: Usage = field(default_factory=lambda: Usage(cost=None))
    """With no cost given, the price library is asked."""
    cut_short: bool = False
    """It stopped at `max_tokens`."""


class Provider(ABC):
    """A model. Subclasses give `name` and `reply`; the rest is optional."""

    name: str
    """As `--model` spells it."""
    is_language_model: bool = True
    """If not, it is sent no tools or history, and nothing is counted or summarised for it."""
    takes_pictures: bool = False
    """Whether it sends `Message.pictures` on. It is set to False if the model refuses them."""

    @abstractmethod
    def reply(self, request: Request) -> AsyncGenerator[Text | Notice | Reply, None]:
        """Yield any text as it comes, then one Reply. Raise ProviderError on failure."""

    def warm_up(self) -> None:  # noqa: B027
        """Do any slow loading. It runs in a thread while the documents are searched."""

    async def context_window(self) -> int | None:
        """How many tokens the model can read, where that may be fewer than the budget."""
        return None

    def carried_over(self, message: Message) -> Message:
        """A message of this turn as it may be sent once the prompt before it has changed."""
        return replace(message, native=None)

    async def close(self) -> None:  # noqa: B027
        """Release connections."""
