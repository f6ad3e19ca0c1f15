"""How well one question's passages, or its answer, match its labels."""

import math
import re
import unicodedata
from collections.abc import Sequence
from pathlib import PurePath

from assistant.analysis.statements import letters_of
from assistant.evaluation.questions import Label
from ingest import Passage
from ingest.text.numbers import plain_forms

DEPTH = 10
READ_CHARACTERS = 8_000
RUN = 16


def is_located(labels: Sequence[Label]) -> bool:
    return any(label.page or label.quote for label in labels)


def is_source(label: Label, source: str) -> bool:
    """A label gives the file's name, or as much of the end of its path as tells it apart."""
    wanted, actual = (
        PurePath(unicodedata.normalize("NFC", path).replace("\\", "/").casefold()).parts
        for path in (label.source, source)
    )
    return actual[-len(wanted) :] == wanted


def has_evidence(labels: Sequence[Label], passages: Sequence[Passage]) -> bool:
    """Whether a labelled page, or half of a labelled quotation, is in what a reader would get to.

    That is bounded in passages and in characters, so that no size of passage is favoured.
    """
    read: list[tuple[Passage, str]] = []
    room = READ_CHARACTERS
    for passage in passages[:DEPTH]:
        if room > 0:
            read.append((passage, passage.text[:room]))
        room -= len(passage.text)
    return any(
        _shows(label, [(p, text) for p, text in read if is_source(label, p.source)])
        for label in labels
        if label.grade
    )


def _shows(label: Label, read: list[tuple[Passage, str]]) -> bool:
    if label.page:
        return any(passage.page == label.page for passage, _ in read)
    if not label.quote:
        return bool(read)
    wanted = _runs(label.quote)
    texts = [letters_of(text) for _, text in read]
    return 2 * sum(any(run in text for text in texts) for run in wanted) >= len(wanted)


def _runs(text: str) -> set[str]:
    letters = letters_of(text)
    return {letters[start : start + RUN] for start in range(len(letters) - RUN + 1)} or {letters}


def ndcg(labels: Sequence[Label], passages: Sequence[Passage]) -> float:
    """Over the first ten distinct documents. Each label is earned once."""
    unearned = list(labels)
    gains = []
    for source in list(dict.fromkeys(passage.source for passage in passages))[:DEPTH]:
        earned = [label for label in unearned if is_source(label, source)]
        unearned = [label for label in unearned if label not in earned]
        gains.append(max((label.grade for label in earned), default=0))
    ideal = _discounted(sorted({label.source: label.grade for label in labels}.values())[::-1])
    return _discounted(gains) / ideal if ideal else 0


def _discounted(gains: Sequence[float]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains[:DEPTH], 1))


def contains_answer(text: str, answers: Sequence[str]) -> bool:
    """As whole words, whatever their case, articles and punctuation."""
    said = _words(text)
    return any(wanted.strip() and wanted in said for wanted in map(_words, answers))


def _words(text: str) -> str:
    text = plain_forms(text).casefold()
    text = re.sub(r"(?<=\d),(?=\d{3}\b)|(?<=\d)\.0+(?!\d)", "", text)
    words = re.findall(r"[\u3040-\u9fff]|\d+(?:\.\d+)?|[^\W\d_\u3040-\u9fff]+", text)
    return f" {' '.join([word for word in words if word not in ('a', 'an', 'the')] or words)} "
