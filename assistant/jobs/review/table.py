"""The result of a review: a row for each document, with a cell for each question."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import PurePath
from typing import Any, Literal

from assistant.messages import Citation, Usage, Verdict
from ingest import IbidError

MOST_QUESTIONS = 500
LONGEST_QUESTION = 2_000

CellState = Literal["supported", "unchecked", "unsupported", "absent", "unread", "failed"]

STATE_NAMES: dict[CellState, str] = {
    "supported": "supported",
    "unchecked": "not checked",
    "unsupported": "not supported",
    "absent": "not found",
    "unread": "not read",
    "failed": "not answered",
}
_QUOTED = (
    "No language model read the documents. A cell quotes the closest text, which may not answer, "
    "and an empty one may have missed it."
)


def tidied(questions: str | Iterable[str]) -> tuple[str, ...]:
    """Each on one line, without blanks or repeats."""
    given = [questions] if isinstance(questions, str) else questions
    asked = tuple(filter(None, dict.fromkeys(" ".join(each.split()) for each in given)))
    if not asked:
        raise IbidError("A review needs a question.")
    if len(asked) > MOST_QUESTIONS or max(map(len, asked)) > LONGEST_QUESTION:
        raise IbidError(
            f"A review takes up to {MOST_QUESTIONS} questions of {LONGEST_QUESTION:,} characters."
        )
    return asked


@dataclass(frozen=True, slots=True)
class Cell:
    question: str
    state: CellState
    """The verdict on an answer. Without one, it is `absent` if the document does not say, `unread`
    if the document could not all be read, and `failed` after an error or at a limit."""
    answer: str = ""
    citations: tuple[Citation, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    reason: str = ""
    """Why it is in any state but `supported` or `absent`."""

    @classmethod
    def answered(
        cls,
        question: str,
        answer: str,
        citations: tuple[Citation, ...],
        verdicts: tuple[Verdict, ...],
    ) -> "Cell":
        """It has the worst of its claims' verdicts. One with no claim to check is not checked."""
        verdicts = verdicts or (Verdict(answer, "unchecked", "it holds no claim to check"),)
        worst = max(verdicts, key=lambda each: list(STATE_NAMES).index(each.state))
        reason = "" if worst.state == "supported" else worst.reason
        return cls(question, worst.state, answer, citations, verdicts, reason)

    @property
    def is_missing(self) -> bool:
        """Nothing is known, not even that the document does not say."""
        return self.state in ("unread", "failed")

    @property
    def text(self) -> str:
        """What a table shows. It is empty only if the document does not say."""
        if self.is_missing:
            why = self.reason.partition(". ")[0].rstrip(".")
            return f"({STATE_NAMES[self.state].capitalize()}: {why}.)"
        return self.answer

    @property
    def flagged(self) -> str:
        """The text, for where the verdict is not beside it."""
        return {"unsupported": "! ", "unchecked": "? "}.get(self.state, "") + self.text

    @property
    def verdict(self) -> str:
        """The state in words, with its reason."""
        return ": ".join(filter(None, [STATE_NAMES[self.state], self.reason]))

    @property
    def place(self) -> str:
        return "; ".join(filter(None, dict.fromkeys(str(c.passage.place) for c in self.citations)))

    @property
    def unsupported(self) -> tuple[str, ...]:
        return tuple(each.sentence for each in self.verdicts if each.state == "unsupported")

    def to_dict(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "answer": self.text,
            "state": self.state,
            "reason": self.reason,
            "citations": [citation.to_dict() for citation in self.citations],
            "unsupported": list(self.unsupported),
            "verdicts": [asdict(verdict) for verdict in self.verdicts],
        }


@dataclass(frozen=True, slots=True)
class Row:
    source: str
    cells: tuple[Cell, ...]
    title: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    questions: tuple[str, ...]
    rows: tuple[Row, ...]
    model: str
    usage: Usage
    """Of this run. Cells that were kept from an earlier one cost nothing."""
    notices: tuple[str, ...] = ()

    @property
    def cells(self) -> Iterator[Cell]:
        return (cell for row in self.rows for cell in row.cells)

    @property
    def names(self) -> list[str]:
        """Each row's path, from the folder that holds them all."""
        paths = [PurePath(row.source) for row in self.rows]
        shared = (up for up in paths[0].parents if all(path.is_relative_to(up) for path in paths))
        folder = next(shared, None)
        return [str(path.relative_to(folder) if folder else path) for path in paths]

    @property
    def tally(self) -> str:
        counts = Counter(cell.state for cell in self.cells)
        signs = {"unsupported": " (!)", "unchecked": " (?)"}
        told = (
            f"{counts[s]:,} {name}{signs.get(s, '')}"
            for s, name in STATE_NAMES.items()
            if counts[s]
        )
        return f"Cells: {', '.join(told)}."

    @property
    def caveat(self) -> str:
        return _QUOTED if self.model == "quote" else ""

    @property
    def is_finished(self) -> bool:
        """If not, running it again asks for the cells that failed, and for no others."""
        return all(cell.state != "failed" for cell in self.cells)

    def to_dict(self) -> dict[str, Any]:
        rows = [
            {"source": row.source, "title": row.title, "cells": [c.to_dict() for c in row.cells]}
            for row in self.rows
        ]
        about = {"model": self.model, "usage": asdict(self.usage), "notices": list(self.notices)}
        return {"rows": rows, **about}
