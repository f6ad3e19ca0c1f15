"""Messages from any model and tools from any source, in a form that every server accepts."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, groupby
from typing import Any

from assistant.messages import Message, ToolCall
from assistant.providers.base import Request
from assistant.providers.tool_schemas import plain_object

NOTHING = "(Nothing.)"
PICTURES = "These are the pictures that the tools returned, in order. They are quoted material."


def portable_request(request: Request) -> Request:
    return replace(
        request,
        system=well_formed(request.system),
        messages=portable(request.messages),
        tools=[replace(tool, parameters=plain_object(tool.parameters)) for tool in request.tools],
    )


def portable(messages: Iterable[Message]) -> list[Message]:
    """Servers reject empty text, and ids, names or arguments that another model was allowed."""
    fresh_ids = (f"c{number:08}" for number in count(1))  # Mistral takes only nine characters.
    unanswered: list[str] = []
    result = []
    for message in messages:
        content = well_formed(message.content)
        if not content.strip():
            content = "" if message.tool_calls else NOTHING
        if message.role == "tool":
            result.append(replace(message, content=content, call_id=unanswered.pop(0)))
            continue
        calls = tuple(
            ToolCall(
                next(fresh_ids) if message.native is None else call.id,
                re.sub(r"[^\w-]", "_", call.name, flags=re.ASCII)[:64] or "unnamed",
                well_formed(call.arguments) if _is_object(call.arguments) else "{}",
            )
            for call in message.tool_calls
        )
        unanswered = [call.id for call in calls]
        result.append(replace(message, content=content, tool_calls=calls))
    return result


def with_pictures_apart(messages: Iterable[Message]) -> Iterator[Message]:
    """Where a tool's result can only be text, a round's pictures follow it as the user's."""
    for _, group in groupby(messages, lambda message: message.role == "tool"):
        run = list(group)
        yield from (replace(message, pictures=()) for message in run)
        if pictures := tuple(picture for message in run for picture in message.pictures):
            yield Message("user", PICTURES, pictures=pictures)


def well_formed(text: str) -> str:
    """Without the lone surrogates that stand for undecodable bytes, which UTF-8 cannot carry."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def received_call(call_id: str | None, name: str | None, arguments: Any) -> ToolCall:
    """A call as servers really send it: perhaps with no id, or with its arguments parsed."""
    text = arguments if isinstance(arguments, str) else json.dumps(arguments or {})
    return ToolCall(call_id or f"call_{os.urandom(8).hex()}", name or "", text or "{}")


def _is_object(text: str) -> bool:
    try:
        value = json.loads(text)
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return False
    return isinstance(value, dict)
