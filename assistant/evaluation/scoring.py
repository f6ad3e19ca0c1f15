"""Run labelled questions through a retriever or an assistant, and sum up."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import PurePath
from statistics import fmean
from typing import Any

from assistant.citations import find_marks
from assistant.evaluation.metrics import contains_answer, has_evidence, is_located, is_source, ndcg
from assistant.evaluation.questions import Label, Question
from assistant.messages import Turn
from assistant.retrieval import CollectionRetriever, Retriever
from ingest import Collection, IbidError, Passage

VARIANTS: dict[str, dict[str, bool]] = {
    "default": {},
    "no-rerank": {"rerank": False},
    "keywords": {"vectors": False, "rerank": False},
    "vectors": {"keywords": False, "rerank": False},
}
RETRIEVED = 30
"""Enough passages to name ten documents, most of the time."""
_SHOWN = 3

OnProgress = Callable[[int, int], None]


@dataclass(frozen=True, slots=True)
class Miss:
    id: Any
    question: str
    expected: str
    got: str


@dataclass(frozen=True, slots=True)
class Scores:
    figures: dict[str, float]
    """Each from 0 to 1, over the questions to which it applies."""
    questions: int
    misses: list[Miss]
    counts: dict[str, int] = field(default_factory=dict)
    """How many questions each figure is over."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def settings_to_compare(
    collections: Sequence[Collection],
    variants: Sequence[str] = ("default",),
    from_paths: Sequence[str] = (),
) -> dict[str, CollectionRetriever]:
    """A retriever for each collection and variant, under the shortest label that tells it apart."""
    if unknown := [variant for variant in variants if variant not in VARIANTS]:
        raise IbidError(f"There is no setting {unknown[0]!r}. There are: {', '.join(VARIANTS)}.")
    retrievers = {}
    for collection in collections:
        for variant in variants:
            names = [collection.name] if len(collections) > 1 else []
            names += [variant] if len(variants) > 1 or not names else []
            retriever = CollectionRetriever(
                collection, scope=collection.scope(from_paths), within=(), **VARIANTS[variant]
            )
            retrievers[" ".join(names)] = retriever
    return retrievers


def score_retrieval(
    questions: Sequence[Question], retriever: Retriever, on_progress: OnProgress | None = None
) -> Scores:
    """`evidence` where the labels give a page or a quotation, and `ndcg@10` where only files."""
    labelled = [question for question in questions if question.relevant]
    known = _known_sources(retriever)
    values: dict[str, list[float]] = defaultdict(list)
    misses = []
    for question in _reporting(labelled, on_progress):
        passages = retriever.retrieve(question.question, question.history, limit=RETRIEVED)
        located = is_located(question.relevant)
        value = float((has_evidence if located else ndcg)(question.relevant, passages))
        values["evidence" if located else "ndcg@10"].append(value)
        if not value:
            expected = "; ".join(_described(label, known) for label in question.relevant[:_SHOWN])
            misses.append(Miss(question.id, question.question, expected, _places(passages)))
    return _summed(values, len(labelled), misses)


def score_answers(
    questions: Sequence[Question],
    ask: Callable[[Question], Turn],
    on_progress: OnProgress | None = None,
) -> Scores:
    """`ask` answers one question, after its history, in a conversation of its own."""
    values: dict[str, list[float]] = defaultdict(list)
    misses = []
    for question in _reporting(questions, on_progress):
        turn = ask(question)
        marks = _marks(question, turn)
        for name, passed in marks.items():
            values[name].append(passed)
        if not all(marks.values()):
            labels = (_described(label, None) for label in question.relevant[:_SHOWN])
            expected = "; ".join([*question.answers[:1], *labels]) or "no answer"
            failed = ", ".join(name for name, passed in marks.items() if not passed)
            misses.append(
                Miss(question.id, question.question, expected, f"({failed}) {turn.answer}")
            )
    return _summed(values, len(questions), misses)


def _marks(question: Question, turn: Turn) -> dict[str, bool]:
    if not question.answerable:
        return {"declines": not turn.citations}
    marks = {}
    if question.answers:
        marks["has answer"] = contains_answer(without_marks(turn.answer), question.answers)
    if question.relevant:
        marks["cites source"] = any(
            is_source(label, citation.passage.source)
            and label.page in (None, citation.passage.page)
            for label in question.relevant
            for citation in turn.citations
        )
    if turn.citations or turn.unsupported:
        marks["supported"] = not turn.unsupported
    return marks


def without_marks(answer: str) -> str:
    """So that the 2 of [2] is not taken for an answer."""
    for mark in reversed(find_marks(answer)):
        answer = answer[: mark.start] + answer[mark.end :]
    return answer


def _reporting(questions: Sequence[Question], on_progress: OnProgress | None) -> Iterator[Question]:
    for done, question in enumerate(questions, 1):
        yield question
        if on_progress:
            on_progress(done, len(questions))


def _summed(values: dict[str, list[float]], questions: int, misses: list[Miss]) -> Scores:
    figures = {name: fmean(marks) for name, marks in values.items()}
    return Scores(figures, questions, misses, {name: len(marks) for name, marks in values.items()})


def _known_sources(retriever: Retriever) -> list[str] | None:
    if not isinstance(retriever, CollectionRetriever):
        return None
    return [document.source for document in retriever.collection.documents(retriever.scope)]


def _described(label: Label, known: list[str] | None) -> str:
    absent = known is not None and not any(is_source(label, source) for source in known)
    page = f", page {label.page}" if label.page else ""
    return f"{label.source}{page}{' (not in the collection)' if absent else ''}"


def _places(passages: Sequence[Passage]) -> str:
    places = (", ".join(filter(None, [PurePath(p.source).name, str(p.place)])) for p in passages)
    return "; ".join(list(dict.fromkeys(places))[:_SHOWN]) or "nothing"
