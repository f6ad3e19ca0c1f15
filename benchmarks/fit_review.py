"""Fit the weights by which `ibid review` quotes, or score them.

    python benchmarks/fit_review.py fit CONTRACTS WIKI --home FOLDER
    python benchmarks/fit_review.py score CONTRACTS --home FOLDER [--wording cuad|closed|open]
    python benchmarks/fit_review.py time CONTRACTS --home FOLDER

CONTRACTS has `docs/` and CUAD's labels as `review.jsonl`. WIKI has `docs/` and `questions.jsonl`.
Half of the documents and two thirds of the clauses are fitted to. Each table builds on the one
before, so paste them into `assistant/jobs/review/quoting/weights.py` and run again.
"""

import argparse
import hashlib
import json
import re
import time
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from assistant.analysis.statements import letters_of
from assistant.assistant import Assistant
from assistant.jobs.review.documents import Shelf
from assistant.jobs.review.quoting import weights
from assistant.jobs.review.quoting.asked import Asked
from assistant.jobs.review.quoting.cells import options_in
from assistant.jobs.review.quoting.judging import add_likeness, judged
from assistant.jobs.review.quoting.rating import Option
from assistant.retrieval import CollectionRetriever
from ingest import Collection

REWORDED = tomllib.loads(Path(__file__).with_name("review_questions.toml").read_text("utf-8"))
WORDINGS = ("cuad", "closed", "open")
SHINGLE = 16
PENALTY = 10
WIKI_QUESTIONS = 60

Labels = dict[str, dict[str, list[str]]]
"""By question and then by file name, the quotations that answer."""


def lot(name: str) -> int:
    return hashlib.md5(name.encode()).digest()[0]


def lines_of(file: Path) -> list[Any]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def contract_labels(folder: Path, wording: str, *, fitted: bool) -> Labels:
    labels: Labels = {}
    for line in lines_of(folder / "review.jsonl"):
        if (category := line["category"]) in REWORDED and bool(lot(category) % 3) == fitted:
            question = [line["question"], *REWORDED[category]][WORDINGS.index(wording)]
            labels.setdefault(question, {})[line["doc"]] = line["quotes"]
    return labels


def wiki_labels(folder: Path) -> Labels:
    """Each question with its own article, and with a few others that do not answer it."""
    names = [file.name for file in (folder / "docs").iterdir()]
    lines = lines_of(folder / "questions.jsonl")
    labels: Labels = {}
    for line in [each for each in lines if lot(each["relevant"][0]["source"]) % 2 == 0]:
        question, own = line["question"], line["relevant"][0]
        sentences = re.split(r"(?<=\.) ", own["quote"])
        quotes = [s for s in sentences if any(answer in s for answer in line["answers"])]
        labels[question] = {name: [] for name in names if lot(name + question) % 4 == 0}
        labels[question][own["source"]] = quotes or [own["quote"]]
    return dict(list(labels.items())[:WIKI_QUESTIONS])


def shingles(text: str) -> set[str]:
    letters = letters_of(text)
    return {letters[at : at + SHINGLE] for at in range(max(1, len(letters) - SHINGLE + 1))}


def ingested(folder: Path, home: Path) -> Collection:
    collection = Collection(folder.name, home=home)
    collection.ingest(folder / "docs")
    return collection


def examples(collection: Collection, labels: Labels) -> Iterator[tuple[list[Option], list[str]]]:
    """Each cell of the fitted half, as judged among the other documents and as judged alone."""
    shelf = Shelf(CollectionRetriever(collection), list(labels))
    questions = [Asked(question, shelf.lexicon) for question in labels]
    columns: dict[Asked, dict[str, list[Option]]] = {asked: {} for asked in questions}
    for document in collection.documents():
        name = Path(document.source).name
        own = [asked for asked in questions if name in labels[asked.question]]
        for asked, options in zip(own, options_in(shelf, document, own), strict=True):
            columns[asked][name] = options
    for asked, column in columns.items():
        alone = {name: [replace(o, terms={**o.terms}) for o in column[name]] for name in column}
        add_likeness(asked, list(column.values()))
        for name in (name for name in column if lot(name) % 2 == 0):
            for options in (column[name], alone[name]):
                judged(asked, options)
                yield options, labels[asked.question][name]


def fitted(cells: Sequence[tuple[list[Option], list[str]]], names: list[str]) -> dict[str, float]:
    """A logistic regression over the statements that the table's costliest model has read."""
    needed = {"reranker", "entailment"}.intersection(names)
    rows, marks = [], []
    for options, quotes in cells:
        wanted = list(map(shingles, quotes))
        for option in (each for each in options if needed <= each.terms.keys()):
            rows.append([option.terms.get(name, 0) for name in names])
            own = shingles(option.quotable.candidate.text) if wanted else set()
            marks.append(any(2 * len(own & each) >= min(len(own), len(each)) for each in wanted))
    terms, factors = np.array(rows), np.zeros(len(names))
    penalty = PENALTY * np.diag(terms.var(axis=0))
    for _ in range(15):
        chances = 1 / (1 + np.exp(-terms @ factors))
        curve = terms.T @ (terms * (chances * (1 - chances))[:, None]) + penalty
        factors += np.linalg.solve(curve, terms.T @ (np.array(marks) - chances) - penalty @ factors)
    return dict(zip(names, factors.round(2).tolist(), strict=True))


def fit(contracts: Path, wiki: Path, home: Path) -> None:
    labels: Labels = {}
    for wording in WORDINGS:
        labels |= contract_labels(contracts, wording, fitted=True)
    clauses = list(examples(ingested(contracts, home), labels))
    cells = [*clauses, *examples(ingested(wiki, home), wiki_labels(wiki))]
    for table in ("ALONE", "AMONG_OTHERS", "WITH_RERANKER", "WITH_ENTAILMENT"):
        print(table, "=", fitted(cells, list(getattr(weights, table))))
    absent = [
        max(
            (each for each in options if "entailment" in each.terms),
            key=lambda o: o.score,
            default=None,
        )
        or max((each for each in options if "reranker" in each.terms), key=lambda o: o.score)
        for options, quotes in clauses
        if not quotes
    ]
    found, clear = np.quantile([each.score for each in absent], [0.72, 0.95])
    print(f"FOUND = {found:.2f}\nCLEAR = {clear:.2f}")


def score(contracts: Path, home: Path, wording: str) -> None:
    """On the contracts that were not fitted to, which are reviewed together."""
    print("| Clauses | Finds those present | Leaves the absent empty | Right if marked supported |")
    print("| --- | --- | --- | --- |")
    assistant = Assistant(ingested(contracts, home), model="quote")
    held_out = [file for file in (contracts / "docs").resolve().iterdir() if lot(file.name) % 2]
    results: dict[str, list[tuple[bool, bool, str]]] = {"held out": [], "fitted": []}
    for kind, outcomes in results.items():
        labels = contract_labels(contracts, wording, fitted=kind == "fitted")
        for row in assistant.review(labels, within=held_out).rows:
            for cell, by_name in zip(row.cells, labels.values(), strict=True):
                wanted = list(map(shingles, by_name[Path(row.source).name]))
                said = shingles(cell.answer[:1000])
                is_right = any(2 * len(said & each) >= len(each) for each in wanted)
                outcomes.append((bool(wanted), is_right, cell.state))
    for kind, outcomes in (results | {"all": [*results["held out"], *results["fitted"]]}).items():
        shares = (
            [is_right for is_present, is_right, _ in outcomes if is_present],
            [state == "absent" for is_present, _, state in outcomes if not is_present],
            [is_right for _, is_right, state in outcomes if state == "supported"],
        )
        print(f"| {kind} |", *(f"{np.mean(each):.2f} of {len(each)} |" for each in shares))


def time_review(contracts: Path, home: Path) -> None:
    assistant = Assistant(ingested(contracts, home), model="quote")
    questions = list(contract_labels(contracts, "cuad", fitted=False))[:10]
    started, used = time.perf_counter(), time.process_time()
    rows = len(assistant.review(questions).rows)
    wall, used = time.perf_counter() - started, time.process_time() - used
    print("| Review with `quote` | Seconds | Processor seconds |\n| --- | --- | --- |")
    print(f"| {rows} contracts by {len(questions)} questions | {wall:.0f} | {used:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["fit", "score", "time"])
    parser.add_argument("contracts", type=Path)
    parser.add_argument("wiki", type=Path, nargs="?")
    parser.add_argument("--home", type=Path, required=True)
    parser.add_argument("--wording", choices=WORDINGS, default="cuad")
    options = parser.parse_args()
    if options.task == "fit":
        fit(options.contracts, options.wiki, options.home)
    elif options.task == "score":
        score(options.contracts, options.home, options.wording)
    else:
        time_review(options.contracts, options.home)


if __name__ == "__main__":
    main()
