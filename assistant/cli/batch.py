"""The questions of `--batch` and `eval`."""

from pathlib import Path
from typing import TYPE_CHECKING

from assistant.cli.terminal.output import warn

if TYPE_CHECKING:
    from assistant.evaluation.questions import Question


def read_batch(file: Path, *, labelled: bool = False) -> "list[Question]":
    from assistant.evaluation.questions import read_questions, unknown_keys_notice

    questions = read_questions(file, labelled=labelled)
    if notice := unknown_keys_notice(questions):
        warn(notice)
    return questions
