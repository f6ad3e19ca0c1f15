"""Whether a model is shown pictures, and what it is told of those that it is not shown."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from assistant.conversation.conversation import Conversation
from assistant.messages import Message
from assistant.providers import ToolSpec
from assistant.tools.view_page import PageTools
from assistant.turn.model import Model
from assistant.turn.trimming import without_pictures

MOST_PICTURES = 20
"""In one request. Services limit their number and their bytes, whatever the window."""
NOT_SHOWN = "Error: Pictures cannot be shown to you. Use the text, and say what it does not show."
SHOWN_EARLIER = "(The picture is no longer shown.)"


def may_see(model: Model, conversation: Conversation) -> bool:
    """A refusal holds for the rest of the run, and whenever its conversation goes on."""
    if not (model.settings.send_pictures and model.provider.takes_pictures):
        return False
    name = model.provider.name
    steps = (step for turn in conversation.turns if turn.model == name for step in turn.steps)
    return not any(step.content == NOT_SHOWN for step in steps)


def without_viewer(tools: Iterable[ToolSpec]) -> list[ToolSpec]:
    return [tool for tool in tools if tool.name != PageTools.view_page.name]


def unseen(steps: Iterable[Message]) -> list[Message]:
    """Each result with a picture becomes an error, which leaves nothing to cite."""
    return [
        replace(step, content=NOT_SHOWN, is_error=True, pictures=()) if step.pictures else step
        for step in steps
    ]


def with_latest_pictures(steps: Sequence[Message]) -> list[Message]:
    older = [n for n, step in enumerate(steps) if step.pictures][:-MOST_PICTURES]
    return [
        without_pictures(step, SHOWN_EARLIER) if n in older else step
        for n, step in enumerate(steps)
    ]


def for_later_turns(step: Message) -> Message:
    """Thinking is valid for one turn, and a picture would be paid for in every request."""
    return replace(without_pictures(step, SHOWN_EARLIER), native=None)
