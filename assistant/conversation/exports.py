"""A conversation as JSON, which can be imported again, and as Markdown."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from datetime import datetime

from assistant.conversation.conversation import Conversation
from assistant.conversation.earlier import paired
from assistant.conversation.messages import Citation, Summary, Turn
from assistant.conversation.records import turn_from_record, turn_to_record
from assistant.untrusted import safe
from ingest.errors import IbidError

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


def to_markdown(conversation: Conversation) -> str:
    parts = [f"# {plain(conversation.name)}", *transcript(conversation.turns, "##")]
    return "\n\n".join([*parts, f"*{conversation.usage}*"]) + "\n"


def transcript(turns: Iterable[Turn], heading: str) -> Iterator[str]:
    """Markdown blocks for each turn."""
    for turn in turns:
        yield from (f"{heading} You", inert(turn.question))
        if not turn.answer:
            continue
        yield f"{heading} Assistant" + (f" ({plain(turn.model)})" if turn.model else "")
        yield inert(turn.answer)
        if turn.citations:
            yield "\n".join(map(source_line, turn.citations))
        for sentence in turn.unsupported:
            yield f"**Not supported by its source:** {plain(sentence)}"
        if turn.uncited:
            yield "*This answer cites no document.*"


def source_line(citation: Citation) -> str:
    passage = citation.passage
    where = ", ".join(filter(None, [passage.source, str(passage.place)]))
    return f"- [{citation.number}] {plain(where)}: “{plain(citation.quote)}”"


def plain(text: str) -> str:
    """Text on one line, which Markdown shows as it is."""
    return re.sub(r"[\\`*\[\]<]|\b_|_\b", r"\\\g<0>", " ".join(safe(text).split()))


_CODE_OR_ACTIVE = re.compile(
    r"(?P<code>^```[^`\n]*\n(?s:.*?)^ {0,3}```+$|(?<![`\\])`[^`\n|]+`(?!`))"
    r"|\\.|(?P<active><(?=\S)|(?<=\])[(:]|`|~(?=~~))",
    re.MULTILINE,
)


def inert(markdown: str) -> str:
    """Keep the formatting, but let no HTML run, no image load and no link hide its address."""
    return _CODE_OR_ACTIVE.sub(lambda m: "\\" + m[0] if m["active"] else m[0], safe(markdown))
