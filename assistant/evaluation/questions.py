"""Read a JSON Lines file of questions, with or without labels."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from assistant.retrieval import Utterance
from ingest import IbidError


@dataclass(frozen=True, slots=True)
class Label:
    """Where the answer stands: a file, and perhaps a page of it or a quotation from it."""

    source: str
    page: int | None = None
    quote: str | None = None
    grade: float = 1


@dataclass(frozen=True, slots=True)
class Question:
    id: Any
    """As in the file; the line's number if it gives none."""
    question: str
    history: tuple[Utterance, ...] = ()
    relevant: tuple[Label, ...] = ()
    answers: tuple[str, ...] = ()

    @property
    def answerable(self) -> bool:
        return bool(self.relevant or self.answers)


def read_questions(path: str | Path, *, labelled: bool = False) -> list[Question]:
    """`-` is standard input. Labels are read, and required, only if `labelled`."""
    name = "Standard input" if str(path) == "-" else str(path)
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else Path(path).read_bytes()
        text = data.decode(json.detect_encoding(data))
    except OSError as error:
        raise IbidError(f"Cannot read {name}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise IbidError(f"{name} is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None
    questions = []
    # Not str.splitlines, which also parts at separators that a JSON string may hold.
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line.strip():
            try:
                questions.append(_question(line, number, labelled))
            except ValueError as error:
                raise IbidError(f"{name}, line {number}: {error}.") from None
    if not questions:
        raise IbidError(f"{name} holds no questions.")
    return questions


def _question(line: str, number: int, labelled: bool) -> Question:
    try:
        record = json.loads(line)
    except (json.JSONDecodeError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise ValueError('each line must be one JSON object, like {"id": 1, "question": "Why?"}')
    question = record.get("question")
    if not isinstance(question, str) or not question.strip():
        raise ValueError('"question" must be text, and not empty')
    history = tuple(map(_utterance, _list(record, "history")))
    if not labelled:
        return Question(record.get("id", number), question, history)
    if not record.keys() & {"relevant", "answer", "answers"}:
        raise ValueError('there is no label. Give "relevant" (an empty list if nothing answers it)')
    answers = _list(record, "answers") or [record.get("answer")]
    return Question(
        record.get("id", number),
        question,
        history,
        tuple(map(_label, _list(record, "relevant"))),
        tuple(str(answer) for answer in answers if answer not in (None, "")),
    )


def _list(record: dict[str, Any], key: str) -> list[Any]:
    value = record.get(key) or []
    if not isinstance(value, list):
        raise ValueError(f'"{key}" must be a list')
    return value


def _utterance(item: Any) -> Utterance:
    match item:
        case {"role": "user" | "assistant" as role, "content": str(content)}:
            return Utterance(role, content)
    raise ValueError('each item of "history" needs "role" (user or assistant) and "content"')


def _label(item: Any) -> Label:
    if not isinstance(item, dict) or not isinstance(item.get("source"), str) or not item["source"]:
        raise ValueError('each item of "relevant" needs a "source", the name of a file')
    page, quote, grade = item.get("page"), item.get("quote"), item.get("grade", 1)
    if page is not None and (type(page) is not int or page < 1):
        raise ValueError('"page" must be a whole number, counted from 1')
    if quote is not None and not (isinstance(quote, str) and any(map(str.isalnum, quote))):
        raise ValueError('"quote" must be text from the document')
    if type(grade) not in (int, float) or not 0 <= grade < float("inf"):
        raise ValueError('"grade" must be a number, 0 or more')
    return Label(item["source"], page, quote, grade)
