"""A conversation as JSON, which can be imported again."""

import json
from dataclasses import asdict, replace
from datetime import datetime

from assistant.conversation.conversation import Conversation
from assistant.conversation.history import paired
from assistant.conversation.records import turn_from_record, turn_to_record
from assistant.messages import Summary, Turn
from ingest import IbidError

FORMAT = 1
NOT_AN_EXPORT = "That is not a conversation that ibid exported as JSON"


def to_json(conversation: Conversation) -> str:
    export = {
        "format": FORMAT,
        "name": conversation.name,
        "summary": asdict(conversation.summary),
        "turns": [turn_to_record(turn) for turn in conversation.turns],
    }
    return json.dumps(export, indent=2) + "\n"  # ASCII comes through any terminal or pipe whole.


def from_json(text: str | bytes) -> tuple[str, list[Turn], Summary]:
    """The name, turns and summary of an export, with the type of every field checked."""
    from pydantic import TypeAdapter, ValidationError

    adapter = TypeAdapter(tuple[str, list[Turn], Summary])
    try:
        export = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
        if export["format"] > FORMAT:
            raise IbidError("That conversation was exported by a newer ibid. Upgrade to import it.")
        turns = [turn_from_record(record) for record in export["turns"]]
        fields = json.dumps(
            [export["name"], [*map(asdict, turns)], export["summary"]], ensure_ascii=False
        )
        name, _, summary = adapter.validate_json(fields.encode(errors="replace"), strict=True)
        _check_values(turns, summary)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"][2:])) or "its name or summary"
        raise IbidError(f"{NOT_AN_EXPORT}: {where}: {problem['msg']}.") from error
    except KeyError as error:
        raise IbidError(f"{NOT_AN_EXPORT}: {error} is missing.") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise IbidError(f"{NOT_AN_EXPORT}: {error}.") from error
    return name, [replace(turn, steps=paired(turn.steps)) for turn in turns], summary


def _check_values(turns: list[Turn], summary: Summary) -> None:
    if not turns:
        raise ValueError("it has no turns")
    if not 0 <= summary.turns <= len(turns):
        raise ValueError("its summary covers turns that it does not have")
    for turn in turns:
        datetime.fromisoformat(turn.created)
        if any(not 0 < number < 2**31 for number in turn.sources):
            raise ValueError("it has an impossible citation number")
        if len(turn.reasons) != len(turn.unsupported):
            raise ValueError("each unsupported sentence needs its reason")
