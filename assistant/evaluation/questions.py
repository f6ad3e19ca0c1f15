"""Read a JSON Lines file of questions, with or without labels."""

import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from assistant.retrieval import Utterance
from ingest import IbidError, Skipped
from ingest.text.decoding import decode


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
    unknown_keys: tuple[str, ...] = field(default=(), compare=False)
    """Those of its line that mean nothing to ibid."""

    @property
    def answerable(self) -> bool:
        return bool(self.relevant or self.answers)


def read_questions(path: str | Path, *, labelled: bool = False) -> list[Question]:
    """`-` is standard input. Labels are read, and required, only if `labelled`."""
    name = "Standard input" if str(path) == "-" else str(path)
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else Path(path).read_bytes()
        text = decode(data)
    except OSError as error:
        raise IbidError(f"Cannot read {name}: {error.strerror}.") from None
    except Skipped:
        raise IbidError(f"{name} is not text. Save it as JSON Lines, in UTF-8.") from None
    questions = []
    # Not str.splitlines, which also parts at separators that a JSON string may hold.
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                questions.append(_question(line, number, labelled))
            except ValueError as error:
                raise IbidError(f"{name}, line {number}: {error}.") from None
    if not questions:
        raise IbidError(f"{name} holds no questions.")
    return questions


def unknown_keys_notice(questions: Iterable[Question]) -> str:
    """One sentence for a whole file; empty if every key is known."""
    keys = list(dict.fromkeys(key for question in questions for key in question.unknown_keys))
    listed = ", ".join(json.dumps(key[:40]) for key in keys[:10]) + ", ..." * (len(keys) > 10)
    return f"Ignoring the unknown key{'s' * (len(keys) > 1)} {listed}." if keys else ""


def _question(line: str, number: int, labelled: bool) -> Question:
    from pydantic import ValidationError

    from assistant.evaluation.question_format import LabelledLine, QuestionLine, explain

    try:
        given = (LabelledLine if labelled else QuestionLine).model_validate_json(line)
    except ValidationError as error:
        raise ValueError(explain(error)) from None
    history = tuple(Utterance(item.role, item.content) for item in given.history)
    name = given.id if "id" in given.model_fields_set else number
    if not isinstance(given, LabelledLine):
        return Question(name, given.question, history, unknown_keys=given.unknown_keys)
    labels = tuple(Label(**item.model_dump()) for item in given.relevant)
    answers = (str(each) for each in given.answers or [given.answer] if each not in (None, ""))
    return Question(name, given.question, history, labels, tuple(answers), given.unknown_keys)
