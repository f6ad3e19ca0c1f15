"""How well `quote` answers and declines, and what the citation check catches.

    python benchmarks/answers.py SETS [--home FOLDER]

SETS holds the folders `wiki`, `dialogues`, `xquad-*` and `filings`, each with `docs/` and its
questions. "Answered" means that a labelled answer is in the first 500 characters. Where the labels
are pages, or give no answer, it means that the labelled place is cited.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

from claims import FAULTS, cases

from assistant.citations import check
from assistant.citations.checker import Checker
from assistant.evaluation import Question, read_questions
from assistant.evaluation.metrics import contains_answer, has_evidence, is_source
from assistant.evaluation.scoring import without_marks
from assistant.providers.quote import NO_ANSWER, quote_answer
from assistant.retrieval import CollectionRetriever
from ingest.collection import Collection
from ingest.document import Passage
from ingest.encoders import load_entailment_model

READ_CHARACTERS = 500
SEED = 0

Retrieved = list[tuple[Question, list[Passage]]]


def retrieved(retriever: CollectionRetriever, file: Path, *, withhold: bool = False) -> Retrieved:
    """`withhold` takes each question's own document away, which leaves it without an answer."""
    sources = [document.source for document in retriever.collection.documents()]
    results = []
    for question in read_questions(file, labelled=True):
        others = [s for s in sources if not any(is_source(label, s) for label in question.relevant)]
        within = others if withhold else ()
        results.append(
            (question, retriever.retrieve(question.question, question.history, within=within))
        )
    return results


def quote_figures(results: Retrieved) -> dict[str, float]:
    marks = defaultdict(list)
    for question, passages in results:
        sources = dict(enumerate(passages, 1))
        answer = quote_answer(question.question, question.history, sources)
        checked = Checker(sources).accept(answer)
        if question.answers and not any(label.page for label in question.relevant):
            found = contains_answer(without_marks(answer[:READ_CHARACTERS]), question.answers)
        else:
            found = has_evidence(question.relevant, [c.passage for c in checked.citations])
        marks["answered"].append(found)
        marks["declined"].append(answer == NO_ANSWER)
    return {name: fmean(values) for name, values in marks.items()}


def citation_marks(results: Retrieved, seed: int = SEED) -> dict[str, list[bool]]:
    rng = random.Random(seed)
    flagged = defaultdict(list)
    for question, passages in results:
        for case in cases(question, passages, rng):
            checked = check(
                case.answer,
                case.sources,
                question=case.question,
                tool_outputs=[case.tool_output],
                model=load_entailment_model(),
            )
            flagged[case.kind].append(bool(checked.unsupported))
    return flagged


def print_citation_table(flagged: dict[str, list[bool]]) -> None:
    print("\n| Cited sentences | Number | Flagged |\n| --- | --- | --- |")
    groups = {fault: [kind for kind in flagged if kind.startswith(fault)] for fault in FAULTS}
    groups["faithful"] = [kind for kind in flagged if not kind.startswith(FAULTS)]
    for group, kinds in groups.items():
        rows = {f"**{group}, all**": [mark for kind in kinds for mark in flagged[kind]]}
        for name, marks in (rows | {kind: flagged[kind] for kind in sorted(kinds)}).items():
            print(f"| {name} | {len(marks)} | {fmean(marks):.3f} |")


def print_quote_row(name: str, results: Retrieved, *, answerable: bool = True) -> None:
    figures = quote_figures(results)
    answered = f"{figures['answered']:.3f}" if answerable else ""
    cells = [
        name,
        len(results),
        answered,
        f"{figures['declined']:.3f}",
    ]
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def run(folders: Iterable[Path], home: Path) -> None:
    print("| `quote` on | Questions | Answered | Declined |")
    print("| --- | --- | --- | --- |")
    for_citations: Retrieved = []
    for folder in folders:
        with Collection(folder.name, home=home) as collection:
            collection.ingest(folder / "docs")
            retriever = CollectionRetriever(collection)
            for file in sorted(folder.glob("questions*.jsonl"), key=lambda file: file.stem):
                results = retrieved(retriever, file)
                name = folder.name + file.stem.removeprefix("questions").replace("-", " ")
                print_quote_row(name, results, answerable=results[0][0].answerable)
                if name == "wiki":
                    for_citations = results
            if folder.name.startswith("xquad"):
                results = retrieved(retriever, folder / "questions.jsonl", withhold=True)
                print_quote_row(f"{folder.name}, document withheld", results, answerable=False)
    if for_citations:
        print_citation_table(citation_marks(for_citations))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--home", type=Path, help="keep the collections here between runs")
    parser.add_argument("--only", nargs="+", default=["wiki", "dialogues", "xquad-*", "filings"])
    options = parser.parse_args(arguments)
    folders = [folder for name in options.only for folder in sorted(options.sets.glob(name))]
    if not folders:
        parser.error(f"{options.sets} holds none of {', '.join(options.only)}")
    with tempfile.TemporaryDirectory() as scratch:
        run(folders, options.home or Path(scratch))


if __name__ == "__main__":
    main()
