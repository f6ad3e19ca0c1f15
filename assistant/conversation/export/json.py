"""A conversation as JSON, which can be imported again."""

import json
from dataclasses import asdict, replace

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
    from pydantic import ValidationError

    from assistant.conversation.export.json_format import Export

    try:
        export = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
        if export["format"] > FORMAT:
            raise IbidError("That conversation was exported by a newer ibid. Upgrade to import it.")
        # An export may hold half a surrogate pair, which pydantic's parser refuses.
        valid = Export.model_validate_json(
            json.dumps(export, ensure_ascii=False).encode(errors="replace")
        )
        turns = [turn_from_record(record) for record in export["turns"]]
    except ValidationError as error:
        problem = error.errors()[0]
        where = "".join(f"{part}: " for part in problem["loc"])
        raise IbidError(f"{NOT_AN_EXPORT}: {where}{problem['msg']}.") from error
    except KeyError as error:
        raise IbidError(f"{NOT_AN_EXPORT}: {error} is missing.") from error
    except (ValueError, TypeError, RecursionError) as error:
        raise IbidError(f"{NOT_AN_EXPORT}: {error}.") from error
    return valid.name, [replace(turn, steps=paired(turn.steps)) for turn in turns], valid.summary
