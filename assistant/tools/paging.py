"""What a tool returned, as pages of text for the model."""

import itertools
import json
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from assistant.errors import ToolError
from assistant.messages import Computed as Computed
from assistant.messages import Picture
from ingest import Passage

Part = str | Passage
Show = Callable[[Passage], str]

SMALLEST_PAGE = 200
KEPT_OUTPUTS = 32
# Room for a passage's number, place and fence, besides its path.
_LABEL_CHARACTERS = 40


@dataclass(frozen=True, slots=True)
class Retold(Passage):
    """A passage that is shown as a short note on it. It is cited and checked as it really is."""

    note: str = ""


def as_shown(passage: Passage) -> Passage:
    if isinstance(passage, Retold):
        return replace(passage, text=f"(In brief) {passage.note}")
    return passage


@dataclass(frozen=True, slots=True)
class ToolResult:
    text: str
    """What the model is sent. Never empty."""
    is_error: bool = False
    passages: tuple[Passage, ...] = ()
    facts: str = ""
    """The tool's own words, without quoted passages or errors: what a cited figure may rest on."""

    @property
    def pictures(self) -> tuple[Picture, ...]:
        return tuple(each for each in self.passages if isinstance(each, Picture))


def plainly(passage: Passage) -> str:
    """A passage under its file and place."""
    labels = [passage.source, str(passage.place), "out of reach" * passage.out_of_reach]
    return f"{', '.join(filter(None, labels))}\n{as_shown(passage).text}"


def as_parts(value: Any) -> list[Part]:
    if value is None:
        return ["Done."]
    if isinstance(value, Part):
        return [value]
    if isinstance(value, list | tuple) and any(isinstance(item, Passage) for item in value):
        return [part for item in value for part in as_parts(item)]
    from pydantic_core import to_jsonable_python

    return [json.dumps(to_jsonable_python(value, fallback=str), ensure_ascii=False)]


@dataclass(frozen=True, slots=True)
class Remainder:
    parts: tuple[Part, ...]
    page_size: int
    is_current: Callable[[Sequence[Part]], bool]
    """Whether some parts may still be shown, for a document can be removed between two pages."""


class Pager:
    """Keeps what did not fit, so that reading on never runs a tool a second time."""

    def __init__(self) -> None:
        self._remainders: dict[int, Remainder] = {}
        self._cursors = itertools.count(1)

    def remainder(self, cursor: int) -> Remainder:
        kept = self._remainders.get(cursor)
        if not (kept and kept.is_current(kept.parts)):
            raise ToolError(f"No output is kept under cursor {cursor}. Call the first tool again.")
        return kept

    def page(self, output: Remainder, show: Show, room: int | None) -> ToolResult:
        size = output.page_size if room is None else min(room, output.page_size)
        shown, left = _take(output.parts, max(size, SMALLEST_PAGE))
        texts = [part if isinstance(part, str) else show(part) for part in shown]
        if left:
            cursor = next(self._cursors)
            self._remainders[cursor] = replace(output, parts=left)
            self._remainders.pop(cursor - KEPT_OUTPUTS, None)
            characters = sum(len(_text(part)) for part in left)
            texts.append(f"({characters:,} characters left. For them: read_more, cursor {cursor}.)")
        text = "\n\n".join(texts)
        return ToolResult(
            text if text.strip() else "(No output.)",
            passages=tuple(part for part in shown if isinstance(part, Passage)),
            facts="\n".join(_text(part) for part in shown if isinstance(part, str | Computed)),
        )


def _text(part: Part) -> str:
    return part if isinstance(part, str) else as_shown(part).text


def _take(parts: tuple[Part, ...], room: int) -> tuple[list[Part], tuple[Part, ...]]:
    shown: list[Part] = []
    left = deque(parts)
    while left and room > 0:
        part = left[0]
        label = 0 if isinstance(part, str) else len(part.source) + _LABEL_CHARACTERS
        if len(_text(part)) + label > room:
            # A passage that is kept whole has an exact place.
            if not shown or (isinstance(part, str) and room >= SMALLEST_PAGE):
                head, tail = _split(part, max(room - label, SMALLEST_PAGE))
                left.popleft()
                shown.append(head)
                left.extendleft([tail] if _text(tail) else [])
            break
        shown.append(left.popleft())
        room -= len(_text(part)) + label
    return shown, tuple(left)


def _split(part: Part, room: int) -> tuple[Part, Part]:
    if isinstance(part, Retold):
        return part, ""
    text = _text(part)
    boundaries = (text.rfind(gap, room // 2, room) + 1 for gap in "\n ")
    cut = room if len(text) <= room else next(filter(None, boundaries), room)
    if isinstance(part, str):
        return text[:cut], text[cut:]
    return replace(part, text=text[:cut]), replace(part, text=text[cut:])
