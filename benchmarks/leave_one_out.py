"""Search with each weight of the ranking at zero in turn, to see what it earns.

python benchmarks/leave_one_out.py EVAL_FOLDER COLLECTION=QUESTIONS... [--only WEIGHT]...

The collections must be ingested. A cell has the change in score, and in brackets how many questions
gained and lost. A weight with no more losses than chance would give is one to delete.
"""

import argparse
import runpy
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

from assistant import Collection, CollectionRetriever
from assistant.retrieval import Utterance, weights

LIMITS = {"TABLE_DIGIT_SHARE", "TABLE_DIGITS", "WEAK_MATCH", "HOP_RANK"}
"""Zero does not switch these off."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds score.py")
    parser.add_argument("pairs", nargs="+", metavar="COLLECTION=QUESTIONS")
    parser.add_argument("--only", action="append")
    options = parser.parse_args()
    scorer = runpy.run_path(str(options.folder / "score.py"))
    numbers = [name for name, value in vars(weights).items() if isinstance(value, int | float)]
    names = options.only or [name for name in numbers if name not in LIMITS]

    def score(retriever: CollectionRetriever, question: dict[str, Any]) -> float:
        history = [Utterance(**each) for each in question.get("history", ())]
        found = retriever.retrieve(question["question"], history, limit=30)
        passages = [{"source": p.source, "page": p.page, "text": p.text} for p in found]
        return float(scorer["score"]([question], [{"id": question["id"], "passages": passages}])[1])

    columns: dict[str, list[str]] = {}
    for collection, questions in (pair.split("=") for pair in options.pairs):
        retriever = CollectionRetriever(Collection(collection))
        scores: list[float] = []
        changes: dict[str, list[float]] = {name: [] for name in names}
        for question in scorer["read_lines"](questions):  # The reranker remembers this one.
            scores.append(score(retriever, question))
            for name in names:
                with patch.object(weights, name, 0):
                    changes[name].append(score(retriever, question) - scores[-1])
        columns[collection] = [f"{fmean(scores):.3f}"] + [
            f"{fmean(each):+.3f} (+{sum(c > 0 for c in each)} -{sum(c < 0 for c in each)})"
            for each in changes.values()
        ]
    print(f"| Without | {' | '.join(columns)} |\n{'| --- ' * (len(columns) + 1)}|")
    for label, *cells in zip(["Nothing", *names], *columns.values(), strict=True):
        print(f"| {label} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
