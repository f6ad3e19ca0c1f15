"""Messages from elsewhere, put into turns that every provider accepts."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from assistant.messages import Message, Turn
from ingest import IbidError

NO_RESULT = "This call has no result."


def group_into_turns(messages: Iterable[Message | Mapping[str, Any]]) -> Iterator[Turn]:
    """Begin a turn at each user message. A question or an answer may be missing."""
    groups: list[list[Message]] = []
    for message in map(_as_message, messages):
        if message.role == "user" or not groups:
            groups.append([])
        groups[-1].append(message)
    for group in groups:
        question = group.pop(0).content if group[0].role == "user" else ""
        answer: list[str] = []
        while group and group[-1].role == "assistant" and not group[-1].tool_calls:
            answer.insert(0, group.pop().content)
        yield Turn(question=question, answer="\n\n".join(answer), steps=paired(group))


def paired(steps: Iterable[Message]) -> tuple[Message, ...]:
    """Follow each tool call with its one result, and drop results that answer no call."""
    rounds: list[tuple[Message, dict[str, Message]]] = []
    for step in steps:
        if step.role == "assistant":
            rounds.append((step, {}))
        elif step.role == "tool" and rounds:
            rounds[-1][1][step.call_id] = step
    repaired = []
    for step, results in rounds:
        repaired.append(Message("assistant", step.content, step.tool_calls))
        for call in step.tool_calls:
            missing = Message("tool", NO_RESULT, call_id=call.id, is_error=True)
            repaired.append(results.get(call.id, missing))
    return tuple(repaired)


def _as_message(message: Message | Mapping[str, Any]) -> Message:
    match message:
        case Message():
            return message
        case {"role": "user", "content": str(content)}:
            return Message("user", content)
        case {"role": "assistant", "content": str(content)}:
            return Message("assistant", content)
    raise IbidError('An earlier message needs a "role" of user or assistant, and a "content".')
