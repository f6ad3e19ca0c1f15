"""The tool with which a model passes a matter to a person."""

from assistant.conversation.conversation import Conversation
from assistant.conversation.export.handoff import stated_by_model, write
from assistant.messages import Turn
from assistant.tools import tool
from ingest import IbidError


@tool
def hand_off(goal: str, tried: str, open_questions: str) -> str:
    """Pass the matter to a person, when you are stuck or the user asks for one.

    Args:
        goal: What the user wants.
        tried: What was tried and found.
        open_questions: What the person must still find out or decide.
    """
    return "A brief will be saved when you have answered, and the user will be told where."


def was_requested(turn: Turn) -> bool:
    return bool(stated_by_model([turn]))


def carry_out(conversation: Conversation, turn: Turn) -> str:
    """Write the brief that the model asked for, and say how that went. The answer is kept."""
    try:
        path = write(conversation.name, [*conversation.turns, turn])
    except IbidError as error:
        return str(error)
    return f"Wrote a brief for a person to {path}"
