"""Turns as JSON, for the store and for exports."""

from dataclasses import asdict
from typing import Any

from assistant.messages import (
    Citation,
    Computed,
    Correction,
    Message,
    Picture,
    ToolCall,
    Turn,
    Usage,
    Verdict,
)
from ingest import DocumentIdentity, Passage, Place

Record = dict[str, Any]

_KINDS: dict[str, type[Passage]] = {"picture": Picture, "computed": Computed}
_OLD_CHECK = "it was saved by an earlier ibid, whose check compared only words and numbers"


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
        "verdicts": [asdict(verdict) for verdict in turn.verdicts],
        "correction": turn.correction and asdict(turn.correction),
        "uncited": turn.uncited,
        "sources": [
            {
                "number": number,
                "source": passage.source,
                "place": passage.place.to_dict(),
                "text": passage.text,
                "score": float(passage.score),
                "relevance": None if passage.relevance is None else float(passage.relevance),
                "identity": asdict(passage.identity),
            }
            | _kind_of(passage)
            for number, passage in sorted(sources.items())
        ],
        "notices": list(turn.notices),
        "usage": asdict(turn.usage),
        "created": turn.created,
    }


def turn_from_record(record: Record) -> Turn:
    sources = {
        each["number"]: _KINDS.get(each.get("kind"), Passage)(
            each["source"],
            each["text"],
            Place.from_dict(each["place"]),
            each["score"],
            each["relevance"],
            identity=_identity(each.get("identity") or {}),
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
        verdicts=_verdicts(record),
        correction=_correction(record.get("correction")),
        uncited=record["uncited"],
        sources=sources,
        notices=tuple(record["notices"]),
        usage=Usage(**record["usage"]),
        created=record["created"],
    )


def _kind_of(passage: Passage) -> Record:
    return next(({"kind": name} for name, kind in _KINDS.items() if isinstance(passage, kind)), {})


def _identity(record: Record) -> DocumentIdentity:
    authors, tags = tuple(record.get("authors", ())), tuple(record.get("tags", ()))
    return DocumentIdentity(record.get("title", ""), record.get("date", ""), authors, tags)


def _verdicts(record: Record) -> tuple[Verdict, ...]:
    """An older record lists only what failed, which does not make the rest supported."""
    if record.get("verdicts") is not None:
        return tuple(Verdict(**verdict) for verdict in record["verdicts"])
    failed = zip(record["unsupported"], record["reasons"], strict=True)
    verdicts = [Verdict(sentence, "unsupported", reason) for sentence, reason in failed]
    if record["citations"] and record["model"] != "quote":
        verdicts.append(Verdict(record["answer"], "unchecked", _OLD_CHECK))
    return tuple(verdicts)


def _correction(record: Record | None) -> Correction | None:
    if record is None:
        return None
    return Correction(record["draft"], tuple(Verdict(**fault) for fault in record["faults"]))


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
