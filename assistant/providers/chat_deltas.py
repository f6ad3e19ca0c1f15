"""Putting a Chat Completions stream together, in the many ways that servers cut it up."""

import json
from dataclasses import dataclass, field

from assistant.messages import ToolCall
from assistant.providers.base import Json
from assistant.providers.portable import received_call


@dataclass(slots=True)
class _PartialCall:
    index: int | None
    id: str | None
    name: str = ""
    arguments: str = ""
    extra: Json = field(default_factory=dict)


class CallCollector:
    """Some servers give every call the index 0, or no index, or no id, or the same id."""

    def __init__(self) -> None:
        self._calls: list[_PartialCall] = []

    def add(self, deltas: list[Json]) -> None:
        for delta in deltas:
            index, call_id = delta.get("index"), delta.get("id")
            function = delta.get("function") or {}
            name, arguments = function.get("name"), function.get("arguments") or ""
            call = next((c for c in reversed(self._calls) if c.index == index), None)
            if call is None or (name and call.name and _is_another(call, call_id, name, arguments)):
                self._calls.append(call := _PartialCall(index, call_id))
            call.id, call.name = call.id or call_id, call.name or name or ""
            call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)
            if "extra_content" in delta:  # Gemini wants its thought signature back.
                call.extra["extra_content"] = delta["extra_content"]

    def finished(self) -> tuple[ToolCall, ...]:
        calls: dict[str, ToolCall] = {}
        for each in self._calls:
            call = received_call(None if each.id in calls else each.id, each.name, each.arguments)
            calls[call.id] = call
        return tuple(calls.values())

    def extras(self) -> list[Json]:
        return [call.extra for call in self._calls]


def _is_another(call: _PartialCall, call_id: str | None, name: str, arguments: object) -> bool:
    if name != call.name or (call_id and call_id != call.id):
        return True
    try:
        json.loads(call.arguments)
    except ValueError:
        return False
    return bool(arguments) or not call_id


def add_reasoning(reasoning: Json, delta: Json) -> None:
    """Collect the fields that a server wants back during a tool loop."""
    for name in ("reasoning", "reasoning_content"):
        if isinstance(delta.get(name), str) and delta[name]:
            reasoning[name] = reasoning.get(name, "") + delta[name]
    for detail in delta.get("reasoning_details") or []:
        details = reasoning.setdefault("reasoning_details", [])
        last = details[-1] if details else {}
        is_text = detail.get("type") == last.get("type") == "reasoning.text"
        if is_text and detail.get("index") == last.get("index"):
            text = (last.get("text") or "") + (detail.get("text") or "")
            last |= {name: value for name, value in detail.items() if value} | {"text": text}
        else:
            details.append(detail)


class ThinkFilter:
    """Hides the `<think>` block with which some local models begin."""

    OPEN, CLOSE = "<think>", "</think>"

    def __init__(self) -> None:
        self._held = ""
        self._is_thinking = False
        self._has_begun = False

    def add(self, text: str, *, is_last: bool) -> str:
        if self._has_begun:
            return text
        held = self._held + text
        if not self._is_thinking and held.lstrip().startswith(self.OPEN):
            self._is_thinking = True
        if self._is_thinking:
            thought, closed, held = held.partition(self.CLOSE)
            if not closed:
                self._held = thought[-len(self.CLOSE) :]
                return ""
            self._is_thinking = False
        self._held = held = held.lstrip()
        self._has_begun = bool(held) and (is_last or not self.OPEN.startswith(held))
        return held if self._has_begun else ""
