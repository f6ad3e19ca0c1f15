"""What a conversation is made of, in a form that belongs to no provider."""

from base64 import b64encode
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from ingest import Passage


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON as the model wrote it, which need not be valid."""


class Computed(Passage):
    """A result that can be cited like a passage of the file from which it was worked out."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Picture(Passage):
    """A page as a model sees it. It is cited like a passage, but has no text to check against."""

    data: bytes = field(default=b"", compare=False, repr=False)
    """It is sent in one turn and never saved."""
    media_type: str = field(default="", compare=False)
    pixels: int = field(default=0, compare=False)

    @property
    def base64(self) -> str:
        return b64encode(self.data).decode()

    @property
    def url(self) -> str:
        return f"data:{self.media_type};base64,{self.base64}"


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant", "tool"]
    content: str
    tool_calls: tuple[ToolCall, ...] = ()
    call_id: str = ""
    """The call that a tool message answers."""
    is_error: bool = False
    native: Any = field(default=None, compare=False, repr=False)
    """The provider's own form, with its thinking. It is valid for one turn and never saved."""
    pictures: tuple[Picture, ...] = ()
    """Those that a tool returned."""


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int = 0
    """All that were sent, cached or not."""
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cost: float | None = 0.0
    """US dollars, or None if any part of it is unknown."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cache_read_tokens + other.cache_read_tokens,
            self.cache_write_tokens + other.cache_write_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
        )

    def __str__(self) -> str:
        cost = "cost unknown" if self.cost is None else f"${self.cost:.4f}"
        return f"{self.input_tokens:,} tokens in, {self.output_tokens:,} out, {cost}"


@dataclass(frozen=True, slots=True)
class Citation:
    number: int
    passage: Passage
    quote: str
    """The passage's sentence that best supports the claim."""

    @property
    def span(self) -> tuple[int, int]:
        """Where the quote stands in the passage's text."""
        start = self.passage.text.find(self.quote)
        return (start, start + len(self.quote)) if start >= 0 else (0, 0)

    def to_dict(self) -> dict[str, Any]:
        """The keys that a citation has in the JSON of every command."""
        return {
            "number": self.number,
            "source": self.passage.source,
            "page": self.passage.page,
            "quote": self.quote,
            "place": self.passage.place.to_dict(),
        }


State = Literal["supported", "unsupported", "unchecked"]


@dataclass(frozen=True, slots=True)
class Verdict:
    """What the citation check made of one claim."""

    sentence: str
    """Exactly as in the answer, with its citation marks. It may be a table's row, or all of it."""
    state: State
    reason: str = ""
    """Why it failed or was not checked, or else the working of its arithmetic."""


@dataclass(frozen=True, slots=True)
class Correction:
    """An answer that the model replaced, on being told why it failed the check."""

    draft: str
    faults: tuple[Verdict, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn:
    """A question and all that answered it."""

    question: str
    answer: str
    steps: tuple[Message, ...] = ()
    """The tool calls and results that came between the two."""
    model: str = ""
    citations: tuple[Citation, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    """One for each claim, in the answer's order."""
    correction: Correction | None = None
    uncited: bool = False
    """A language model had documents at hand and cited none of them."""
    sources: dict[int, Passage] = field(default_factory=dict)
    """The passages that were cited or that a tool returned, by citation number."""
    notices: tuple[str, ...] = ()
    usage: Usage = Usage()
    created: str = field(default_factory=now)

    def verdicts_of(self, state: State) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.state == state]

    @property
    def unsupported(self) -> tuple[str, ...]:
        """Sentences that failed the citation check."""
        return tuple(verdict.sentence for verdict in self.verdicts_of("unsupported"))

    @property
    def reasons(self) -> tuple[str, ...]:
        """Why each of them failed."""
        return tuple(verdict.reason for verdict in self.verdicts_of("unsupported"))

    @property
    def messages(self) -> list[Message]:
        return [Message("user", self.question), *self.steps, Message("assistant", self.answer)]


@dataclass(frozen=True, slots=True)
class Summary:
    """What stands in for a conversation's first turns once they no longer fit."""

    text: str = ""
    turns: int = 0
