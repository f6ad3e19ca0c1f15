"""Fit the weights of `quote`, and show what each term earns.

    python benchmarks/fit_quoting.py SET... --home FOLDER

Each SET has `docs/`, `questions.jsonl` and perhaps `questions-unanswerable.jsonl`. The questions
are parted in two by document, and only one half is fitted to. Passages are retrieved once and kept
in FOLDER. Each table builds on the one before, so paste it into
`assistant/providers/quote/weights.py` and run again.
"""

import argparse
import hashlib
import pickle
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from assistant.analysis.statements import letters_of
from assistant.evaluation import Question, read_questions
from assistant.evaluation.metrics import is_source
from assistant.providers.quote import weights
from assistant.providers.quote.choosing import is_weighed, that_fit
from assistant.providers.quote.rating import Rated, Rating
from assistant.retrieval import CollectionRetriever
from ingest import Collection, Passage

BY_HAND = ("earlier", "repeated", "rank", "front")
FOLDS = 4
PENALTY = 0.001
SHINGLE = 16
UNANSWERABLE_WEIGHT = 0.6
"""What a set's unanswerable questions weigh, if its others weigh 1."""

Array = NDArray[np.float64]
Retrieved = list[tuple[str, Question, list[Passage]]]


@dataclass(frozen=True)
class Example:
    """A choice among options, each with its terms, of which some are right."""

    group: str
    """Each group weighs the same, however many examples it has."""
    fold: int
    options: list[dict[str, float]]
    right: list[bool]


def lot_of(question: Question) -> int:
    """The same for all the questions about one document. Even lots are fitted to."""
    name = question.relevant[0].source if question.relevant else question.question
    return hashlib.md5(name.encode()).digest()[0]


def retrieved(folder: Path, home: Path) -> Retrieved:
    kept = home / f"{folder.name}.pickle"
    if not kept.exists():
        files = [folder / "questions.jsonl", *folder.glob("questions-unanswerable.jsonl")]
        questions = [q for file in files for q in read_questions(file, labelled=True)]
        with Collection(folder.name, home=home) as collection:
            collection.ingest(folder / "docs")
            retrieve = CollectionRetriever(collection).retrieve
            found = [(folder.name, q, retrieve(q.question, q.history)) for q in questions]
        kept.write_bytes(pickle.dumps(found))
    return list(pickle.loads(kept.read_bytes()))


def shingles(text: str) -> set[str]:
    letters = letters_of(text)
    return {letters[at : at + SHINGLE] for at in range(max(1, len(letters) - SHINGLE + 1))}


def is_right(question: Question, rated: Rated) -> bool:
    for label in question.relevant:
        if is_source(label, rated.passage.source):
            own = shingles(rated.candidate.text)
            quote = label.quote or ""
            if facts := [a for a in question.answers if a in quote and 2 * len(a) < len(quote)]:
                own = own if any(fact in rated.candidate.text for fact in facts) else {""}
            wanted = shingles(quote)
            overlaps = 2 * len(own & wanted) >= min(len(own), len(wanted))
            if overlaps if label.quote else rated.passage.page == label.page:
                return True
    return False


def fit(examples: Sequence[Example], names: Sequence[str]) -> Array:
    """Newton's method, for the chance that a softmax gives to the right options."""
    rows, right, owner, starts, shares = _arrays(examples, names)
    factors = np.zeros(len(names))
    for _ in range(12):
        odds = np.exp(rows @ factors)
        chances = odds / np.add.reduceat(odds, starts)[owner]
        wanted = odds * right / np.add.reduceat(odds * right, starts)[owner]
        slope = rows.T @ ((wanted - chances) * shares[owner]) - PENALTY * factors
        centred = rows - np.add.reduceat(rows * chances[:, None], starts)[owner]
        curve = centred.T @ (centred * (chances * shares[owner])[:, None])
        factors += 0.7 * np.linalg.solve(curve + PENALTY * np.eye(len(names)), slope)
    return factors


def _arrays(
    examples: Sequence[Example], names: Sequence[str]
) -> tuple[Array, Array, NDArray[np.int_], NDArray[np.int_], Array]:
    rows = np.array(
        [[o.get(name, 0) for name in names] for e in examples for o in e.options], float
    )
    right = np.array([mark for e in examples for mark in e.right], float)
    sizes = np.array([len(e.options) for e in examples])
    counts = Counter(e.group for e in examples)
    shares = np.array(
        [(1 if e.group[-1] != "?" else UNANSWERABLE_WEIGHT) / counts[e.group] for e in examples]
    )
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return rows, right, owner, np.cumsum(sizes) - sizes, shares / shares.sum()


def held_out_loss(examples: Sequence[Example], names: Sequence[str]) -> float:
    loss = 0.0
    for fold in range(FOLDS):
        factors = fit([e for e in examples if e.fold != fold], names)
        rows, right, _, starts, shares = _arrays([e for e in examples if e.fold == fold], names)
        odds = np.exp(rows @ factors)
        chances = np.add.reduceat(odds * right, starts) / np.add.reduceat(odds, starts)
        loss -= float(shares @ np.log(chances)) / FOLDS
    return loss


def report(table: str, examples: Sequence[Example], names: Sequence[str]) -> None:
    examples = [example for example in examples if any(example.right)]
    loss = held_out_loss(examples, names)
    print(f"{table}: {len(examples)} questions, cross-validated loss {loss:.3f}")
    for name, factor in zip(names, fit(examples, names), strict=True):
        gain = held_out_loss(examples, [other for other in names if other != name]) - loss
        print(f'    "{name}": {factor:.2f},  # earns {gain:.3f}')


def run(results: Retrieved) -> None:
    by_words, with_reranker, answerable = [], [], []
    for name, question, passages in results:
        fold, is_held_out = divmod(lot_of(question) % (2 * FOLDS), 2)
        if is_held_out or question.history:
            continue
        rating = Rating(question.question, (), dict(enumerate(passages, 1)))

        def choice(among: Sequence[Rated]) -> Example:
            marks = [is_right(question, rated) for rated in among]  # noqa: B023
            return Example(name, fold, [rated.terms for rated in among], marks)  # noqa: B023

        by_words.append(choice(rating.all))
        if (shortlist := rating.shortlist()) and shortlist[0].logits:
            with_reranker.append(choice(shortlist))
        if shortlist and is_weighed(rating, shortlist[0]):
            options = [rating.signs_of_answer(shortlist), {}]
            quoted = that_fit(rating, shortlist)
            helps = any(choice([r for r in rating.all if r.candidate in quoted]).right)
            group = name if question.relevant else f"{name}?"
            answerable.append(Example(group, fold, options, [helps, not helps]))
    for table, examples in {
        "BY_WORDS": by_words,
        "WITH_RERANKER": with_reranker,
        "ANSWERABLE": answerable,
    }.items():
        report(table, examples, [name for name in getattr(weights, table) if name not in BY_HAND])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--home", type=Path, required=True)
    options = parser.parse_args()
    run([result for folder in options.sets for result in retrieved(folder, options.home)])


if __name__ == "__main__":
    main()
