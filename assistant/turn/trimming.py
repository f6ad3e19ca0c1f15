"""Making messages smaller, without ever parting a tool call from its result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from assistant.messages import Message, Picture, Turn
from assistant.turn.prompts import shortened
from assistant.util.tokens import Count

MESSAGE_TOKENS = 8  # A role and its delimiters.
CALL_TOKENS = 16
STUB_CHARACTERS = 200
TURNS_WITH_RESULTS = 3
"""Older tool results are seldom needed, are paid for in each request, and can be had again."""
PIXELS_PER_TOKEN = 750  # Claude's rate, which is about the dearest.
LEAST_PICTURE_TOKENS = 1000  # Some models scale each picture up to one size.
NO_ROOM = "(The picture is left out for want of room.)"


def size(messages: Iterable[Message], count: Count) -> int:
    return sum(
        MESSAGE_TOKENS
        + count(message.content)
        + sum(map(picture_size, message.pictures))
        + sum(CALL_TOKENS + count(call.name) + count(call.arguments) for call in message.tool_calls)
        for message in messages
    )


def picture_size(picture: Picture) -> int:
    return max(picture.pixels // PIXELS_PER_TOKEN, LEAST_PICTURE_TOKENS)


def without_pictures(message: Message, why: str) -> Message:
    """The model is told, lest it describe what it cannot see."""
    if not message.pictures:
        return message
    return replace(message, content=f"{why}\n{message.content}", pictures=())


def with_pictures_within(messages: Iterable[Message], room: int) -> list[Message]:
    """The messages, with only as many of the first pictures as fit."""
    kept = []
    for message in messages:
        room -= sum(map(picture_size, message.pictures))
        kept.append(message if room >= 0 else without_pictures(message, NO_ROOM))
    return kept


def shrink(messages: Iterable[Message], characters: int = STUB_CHARACTERS) -> list[Message]:
    """Cut each message short. Long arguments go altogether, as half of them would not be JSON."""
    return [
        replace(
            message,
            content=shortened(message.content, characters),
            tool_calls=tuple(
                call if len(call.arguments) <= characters else replace(call, arguments="{}")
                for call in message.tool_calls
            ),
        )
        for message in messages
    ]


def shrink_to(messages: Sequence[Message], room: int, count: Count) -> list[Message]:
    """The messages cut as little as will fit, or none."""
    characters = min(max((len(message.content) for message in messages), default=0), room * 8)
    while size(shrunk := shrink(messages, max(characters, 40)), count) > room:
        if characters <= 40:
            return []
        characters = characters * 3 // 4
    return shrunk


def fit_steps(steps: Sequence[Message], room: int, count: Count) -> list[Message]:
    """This turn's tool rounds: earlier ones shrink, then the oldest go, then the last shrinks.

    A picture cannot shrink, so it is kept whole or left out.
    """
    if size(steps, count) <= room:
        return list(steps)
    starts = [at for at, step in enumerate(steps) if step.role == "assistant"] or [0]
    steps = [*with_pictures_within(steps[: starts[-1]], 0), *steps[starts[-1] :]]
    earlier = next(
        shrunk
        for start in starts
        if size(shrunk := shrink(steps[start : starts[-1]]), count) <= max(room // 3, 0)
    )
    room -= size(earlier, count)
    words = size(shrink(with_pictures_within(steps[starts[-1] :], 0)), count)
    last = with_pictures_within(steps[starts[-1] :], room - words)
    return [*earlier, *shrink_to(last, room, count)]


@dataclass(frozen=True, slots=True)
class History:
    messages: list[Message]
    turns: int
    is_whole: bool
    """No turn was left out or made smaller for want of room."""


def fit_history(newest_first: Iterable[Turn], room: int, count: Count, *, steps: bool) -> History:
    """The latest whole turns that fit. Tool results shrink, oldest first, before any turn goes.

    It reads only as many turns as it keeps, and one more.
    """
    kept: list[tuple[list[Message], list[Message]]] = []
    is_whole = True
    for turn in newest_first:
        whole = turn.messages if steps else replace(turn, steps=()).messages
        small = [whole[0], *shrink(whole[1:-1]), whole[-1]] if len(whole) > 2 else whole
        if (needed := size(small, count)) > room:
            is_whole = False
            if not kept:  # A follow-up needs something of the turn that it follows.
                last = shrink_to([whole[0], whole[-1]], room, count)
                return History(last, 1 if last else 0, is_whole=False)
            break
        kept.append((whole if len(kept) < TURNS_WITH_RESULTS else small, small))
        room -= needed

    turns = []
    for whole, small in kept:
        if whole is not small:
            room -= size(whole, count) - size(small, count)
        turns.append(whole if room >= 0 else small)
    messages = [message for turn in reversed(turns) for message in turn]
    return History(messages, len(kept), is_whole and room >= 0)
