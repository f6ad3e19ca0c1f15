"""A Markdown brief from which a person can take a conversation over."""

import json
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

from assistant.conversation.export.markdown import plain, source_line, transcript
from assistant.messages import Message, ToolCall, Turn
from ingest import IbidError
from ingest.system.paths import data_folder, make_private

LONGEST_LINE = 200
TOOL_NAME = "hand_off"


def brief(name: str, turns: Sequence[Turn], note: str = "") -> str:
    """Made from the transcript, with no call to a model, so it works when the model does not."""
    stated = stated_by_model(turns)
    citations = {each.number: each for turn in turns for each in turn.citations}
    sections = {
        "Goal": [plain(stated.get("goal") or turns[0].question), plain(note)],
        "What was tried": [plain(stated.get("tried", "")), "\n".join(_attempts(turns))],
        "Sources": ["\n".join(source_line(citations[n]) for n in sorted(citations)) or "None."],
        "What is open": [plain(stated.get("open_questions", "")), "\n".join(_loose_ends(turns))],
        "Transcript": list(transcript(turns, "###")),
    }
    blocks = [f"# Handoff: {plain(name)}"]
    for heading, paragraphs in sections.items():
        blocks += [f"## {heading}", *filter(None, paragraphs)]
    return "\n\n".join(blocks) + "\n"


def write(name: str, turns: Sequence[Turn], note: str = "") -> Path:
    """Save the brief in the data folder, under a name of its own."""
    if not turns:
        raise IbidError("There is nothing to hand off yet.")
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{re.sub(r'[^A-Za-z0-9]+', '-', name)[:60]}"
    try:
        folder = make_private(make_private(data_folder()) / "handoffs")
        paths = (folder / f"{stem}{f'-{n}' if n > 1 else ''}.md" for n in count(1))
        path = next(path for path in paths if not path.exists())
        path.touch(mode=0o600)
        path.write_text(brief(name, turns, note), "utf-8")
    except OSError as error:
        raise IbidError(f"Could not write the brief: {error}.") from error
    return path


def _calls(turn: Turn) -> Iterable[tuple[ToolCall, Message]]:
    calls = [call for step in turn.steps for call in step.tool_calls]
    return zip(calls, (step for step in turn.steps if step.role == "tool"), strict=True)


def stated_by_model(turns: Sequence[Turn]) -> dict[str, str]:
    """What the model said if it handed off in the last turn."""
    for call, result in _calls(turns[-1]):
        if call.name == TOOL_NAME and not result.is_error:
            try:
                return {name: str(text) for name, text in json.loads(call.arguments).items()}
            except (ValueError, AttributeError):
                continue  # Only an imported conversation can hold such a call.
    return {}


def _attempts(turns: Sequence[Turn]) -> Iterator[str]:
    for turn in turns:
        yield f"- Asked: {_line(turn.question)}"
        for call, result in _calls(turn):
            if call.name != TOOL_NAME:
                outcome = f" ({_line(result.content)})" if result.is_error else ""
                yield f"  - {_line(f'{call.name} {call.arguments}')}{outcome}"


def _loose_ends(turns: Sequence[Turn]) -> Iterator[str]:
    for turn in turns:
        for sentence in turn.unsupported:
            yield f"- Not supported by its source: {plain(sentence)}"
        for verdict in turn.verdicts_of("unchecked"):
            yield f"- Not checked: {_line(verdict.sentence)}"
        if not turn.citations and turn is not turns[-1]:
            yield f"- Answered with no source: {_line(turn.question)}"
    yield f"- The last question: {_line(turns[-1].question)}"
    yield f"- The last answer: {_line(turns[-1].answer)}"


def _line(text: str) -> str:
    return plain(text if len(text) <= LONGEST_LINE else f"{text[:LONGEST_LINE]}…")
