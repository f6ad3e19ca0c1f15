"""What a turn reports as it goes. The terminal and every other client only render these."""

from dataclasses import dataclass

from assistant.messages import Correction, ToolCall, Turn
from ingest import Passage


@dataclass(frozen=True, slots=True)
class Searching:
    """Retrieval has begun."""


@dataclass(frozen=True, slots=True)
class Retrieved:
    passages: dict[int, Passage]
    """What the model is shown, by citation number."""


@dataclass(frozen=True, slots=True)
class Summarising:
    """Older turns are being folded into the running summary."""


@dataclass(frozen=True, slots=True)
class Thinking:
    """A request is on its way to the model."""


@dataclass(frozen=True, slots=True)
class Text:
    """The next piece of what the model says. Text before a tool call is a remark on the way."""

    text: str


@dataclass(frozen=True, slots=True)
class ToolStarted:
    call: ToolCall


@dataclass(frozen=True, slots=True)
class ToolFinished:
    call: ToolCall
    output: str
    is_error: bool


@dataclass(frozen=True, slots=True)
class Correcting:
    """The answer has failed the check, and the model is asked to mend it."""


@dataclass(frozen=True, slots=True)
class Corrected:
    """The answer so far is withdrawn. The Text that follows replaces it."""

    correction: Correction


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that the user should know, in a sentence."""

    text: str


@dataclass(frozen=True, slots=True)
class Finished:
    """The last event: the turn is checked and saved."""

    turn: Turn


Event = (
    Searching
    | Retrieved
    | Summarising
    | Thinking
    | Text
    | ToolStarted
    | ToolFinished
    | Correcting
    | Corrected
    | Notice
    | Finished
)
