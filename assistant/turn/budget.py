"""Sharing one budget of tokens among instructions, tools, passages, history and the reply."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from assistant.errors import ContextOverflow
from assistant.messages import Message, Turn
from assistant.providers import ToolSpec
from assistant.turn import prompts
from assistant.turn.trimming import MESSAGE_TOKENS, fit_history, fit_steps, shrink_to, size
from assistant.util.tokens import Count
from ingest import Passage

# Each part may take this much of what the parts before it have left.
STEPS_SHARE = 0.5
TOOLS_SHARE = 0.5
PASSAGES_SHARE = 0.7
HISTORY_SHARE = 0.6  # The rest is for tool results, so that they seldom force a new prompt.
SUMMARY_SHARE = 0.3

# A model's own tokenizer and chat template take more tokens than we count.
WINDOW_MARGIN = 0.85


@dataclass(frozen=True, slots=True)
class Budget:
    prompt: int
    reply: int
    """What is kept free for the reply."""
    longest_reply: int
    """What the reply may take, if the prompt leaves as much."""

    @classmethod
    def of(cls, total: int, reply: int) -> Self:
        kept = min(reply, total // 4)
        return cls(total - kept, kept, reply)

    def within(self, window: int | None) -> "Budget":
        if window is None:
            return self
        most = self.of(window, self.reply)
        prompt = min(self.prompt, int(most.prompt * WINDOW_MARGIN))
        return Budget(prompt, most.reply, self.longest_reply)

    def reply_after(self, prompt: int) -> int:
        """Thinking takes much of a reply, so it gets what a prompt of this size leaves."""
        return min(self.longest_reply, self.reply + max(self.prompt - prompt, 0))


@dataclass(frozen=True, slots=True, kw_only=True)
class PromptParts:
    """All that a request would hold, were there room."""

    instructions: str
    question: str
    passages: Mapping[int, Passage] = field(default_factory=dict)
    caveat: str = ""
    """What the model should know about the passages."""
    tools: Sequence[ToolSpec] = ()
    summary: str = ""
    turns: Callable[[], Iterable[Turn]] = tuple
    """Gives the turns since the summary, newest first."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Prompt:
    """What fits. Tool rounds only append to it, which keeps caches and thinking blocks valid."""

    system: str
    tools: Sequence[ToolSpec]
    messages: list[Message]
    passages: Mapping[int, Passage]
    shared: int = 0
    """How many characters at the start of `system` are the same in every turn."""
    turns: int = 0
    """How many earlier turns it holds."""
    history_room: int = 0
    is_whole: bool = True

    def size(self, count: Count) -> int:
        system = MESSAGE_TOKENS + count(self.system)
        return system + _tools_size(self.tools, count) + size(self.messages, count)


def fit(parts: PromptParts, steps: Sequence[Message], room: int, count: Count) -> Prompt:
    """The most of the parts and of this turn's steps that fits in `room` tokens."""
    question = Message("user", parts.question)
    room -= size([question], count) + _part_size([parts.instructions, parts.caveat], count)
    room -= MESSAGE_TOKENS
    if room < 0:
        raise ContextOverflow(
            "The question and the instructions are longer than the model's context allows. "
            "Shorten them, put long text in a file, or raise the context_tokens setting."
        )

    kept_steps = fit_steps(steps, int(room * STEPS_SHARE), count)
    room -= (steps_size := size(kept_steps, count))
    advice_size = _part_size([prompts.USING_TOOLS], count)
    tools = _fit_tools(parts.tools, int(room * TOOLS_SHARE) - advice_size, count)
    if kept_steps and not tools:
        kept_steps = _retold(kept_steps, steps_size, count)
    room -= _tools_size(tools, count) + (advice_size if tools else 0)
    passages = _fit_passages(parts.passages, int(room * PASSAGES_SHARE), count)
    room -= _part_size(passages.values(), count)

    history_room = room = int(room * HISTORY_SHARE) if tools else room
    summary = _fit_fenced("summary", parts.summary, int(room * SUMMARY_SHARE), count)
    room -= _part_size([summary], count)
    history = fit_history(parts.turns(), room, count, steps=bool(tools))

    advice = prompts.USING_TOOLS if tools else ""
    texts = [parts.instructions, advice, summary, *passages.values(), parts.caveat]
    return Prompt(
        system="\n\n".join(filter(None, texts)),
        tools=tools,
        messages=[*history.messages, question, *kept_steps],
        passages={number: parts.passages[number] for number in passages},
        shared=len("\n\n".join(filter(None, texts[:2]))),
        turns=history.turns,
        history_room=history_room,
        is_whole=history.is_whole
        and kept_steps == list(steps)
        and tools == list(parts.tools)
        and len(passages) == len(parts.passages)
        and not any(prompts.SHORTENED in part for part in texts)
        and bool(summary) == bool(parts.summary),
    )


def _retold(steps: Sequence[Message], room: int, count: Count) -> list[Message]:
    """Tool rounds as quoted text, since a request that describes no tools may hold no calls."""
    lines = [
        "\n".join([step.content, *(f"{call.name} {call.arguments}" for call in step.tool_calls)])
        for step in steps
    ]
    text = _fit_fenced("transcript", "\n".join(lines), room - MESSAGE_TOKENS, count)
    return [Message("user", text)] if text else []


def _part_size(texts: Iterable[str], count: Count) -> int:
    return sum(count(part) + 2 for part in texts if part)


def _fit_passages(passages: Mapping[int, Passage], room: int, count: Count) -> dict[int, str]:
    shown: dict[int, str] = {}
    for number, passage in passages.items():
        text = prompts.show_passage(number, passage)
        if not shown and count(text) + 2 > room:
            text = _cut(text, room, count)
        if text and count(text) + 2 <= room:
            shown[number] = text
            room -= count(text) + 2
    return shown


def _fit_fenced(tag: str, text: str, room: int, count: Count) -> str:
    text = text and _cut(text, room - count(prompts.fence(tag, "")), count)
    fenced = prompts.fence(tag, text)
    return fenced if text and count(fenced) + 2 <= room else ""


def _cut(text: str, room: int, count: Count) -> str:
    return "".join(message.content for message in shrink_to([Message("user", text)], room, count))


def _fit_tools(tools: Sequence[ToolSpec], room: int, count: Count) -> list[ToolSpec]:
    """Describe the tools more briefly before leaving the last of them out."""
    if _tools_size(tools, count) <= room:
        return list(tools)
    kept = []
    for tool in map(_brief, tools):
        if (room := room - _tools_size([tool], count)) < 0:
            break
        kept.append(tool)
    return kept


def _brief(tool: ToolSpec) -> ToolSpec:
    first_sentence = re.split(r"(?<=\.)\s", tool.description, maxsplit=1)[0]
    return replace(tool, description=first_sentence, parameters=_undescribed(tool.parameters))


def _undescribed(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    return {
        key: _undescribed(value)
        for key, value in schema.items()
        if not (key == "description" and isinstance(value, str))
    }


def _tools_size(tools: Iterable[ToolSpec], count: Count) -> int:
    return sum(
        MESSAGE_TOKENS
        + count(f"{tool.name} {tool.description}")
        + count(json.dumps(tool.parameters, separators=(",", ":")))
        for tool in tools
    )
