"""Turns as JSON, for the store and for exports."""

from dataclasses import asdict
from typing import Any

from assistant.messages import Citation, Message, ToolCall, Turn, Usage
from ingest import Passage, Place

Record = dict[str, Any]


def turn_to_record(turn: Turn) -> Record:
    sources = {citation.number: citation.passage for citation in turn.citations} | turn.sources
    return {
        "question": turn.question,
        "answer": turn.answer,
        "steps": [_message_to_record(step) for step in turn.steps],
        "model": turn.model,
        "citations": [{"number": each.number, "quote": each.quote} for each in turn.citations],
        "unsupported": list(turn.unsupported),
        "reasons": list(turn.reasons),
        "uncited": turn.uncited,
        "sources": [
            {
                "number": number,
                "source": passage.source,
                "place": passage.place.to_dict(),
                "text": passage.text,
                "score": float(passage.score),
                "relevance": None if passage.relevance is None else float(passage.relevance),
            }
            for number, passage in sorted(sources.items())
        ],
        "notices": list(turn.notices),
        "usage": asdict(turn.usage),
        "created": turn.created,
    }


def turn_from_record(record: Record) -> Turn:
    sources = {
        each["number"]: Passage(
            each["source"],
            each["text"],
            Place.from_dict(each["place"]),
            each["score"],
            each["relevance"],
        )
        for each in record["sources"]
    }
    return Turn(
        question=record["question"],
        answer=record["answer"],
        steps=tuple(_message_from_record(step) for step in record["steps"]),
        model=record["model"],
        citations=tuple(
            Citation(each["number"], sources[each["number"]], each["quote"])
            for each in record["citations"]
        ),
        unsupported=tuple(record["unsupported"]),
        reasons=tuple(record["reasons"]),
        uncited=record["uncited"],
        sources=sources,
        notices=tuple(record["notices"]),
        usage=Usage(**record["usage"]),
        created=record["created"],
    )


def _message_to_record(message: Message) -> Record:
    record: Record = {"role": message.role, "content": message.content}
    if message.role == "tool":
        return record | {"call_id": message.call_id, "is_error": message.is_error}
    return record | {"tool_calls": [asdict(call) for call in message.tool_calls]}


def _message_from_record(record: Record) -> Message:
    return Message(
        record["role"],
        record["content"],
        tuple(ToolCall(**call) for call in record.get("tool_calls", ())),
        record.get("call_id", ""),
        record.get("is_error", False),
    )
