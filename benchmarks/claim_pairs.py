"""What the citation check makes of pairs of a faithful and a subtly wrong answer.

    python benchmarks/claim_pairs.py [--tuning] [--show]

It scores the held-out half of claim_pairs.toml, or with --tuning the half that may be tuned to.
"""

import argparse
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from assistant.citations import check
from ingest import Passage
from ingest.encoders import load_entailment_model

_CHOICE = re.compile(r"<<(.*?)//(.*?)>>", re.DOTALL)


class Example(NamedTuple):
    kind: str
    is_wrong: bool
    question: str
    answer: str
    sources: dict[int, Passage]


def examples(*, tuning: bool) -> Iterator[Example]:
    cases = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["case"]
    for case in cases[0 if tuning else 1 :: 2]:
        sources = {n: Passage("document.txt", text) for n, text in enumerate(case["passages"], 1)}
        for kind, both in case["pairs"]:
            for is_wrong, choice in ((False, r"\1"), (True, r"\2")):
                yield Example(kind, is_wrong, case["question"], _CHOICE.sub(choice, both), sources)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--show", action="store_true", help="print each answer that is misjudged")
    options = parser.parse_args()
    counts: Counter[tuple[bool, str]] = Counter()
    for kind, is_wrong, question, answer, sources in examples(tuning=options.tuning):
        checked = check(answer, sources, question=question, model=load_entailment_model())
        states = {verdict.state for verdict in checked.verdicts}
        worst = next((s for s in ("unsupported", "unchecked") if s in states), "supported")
        counts[is_wrong, worst] += 1
        if options.show and worst != ("unsupported" if is_wrong else "supported"):
            print("wrong" if is_wrong else "faithful", kind, *checked.verdicts, sep="\n  ")
    print("| Answers | Number | Not supported | Not checked | Supported |")
    print("| --- | --- | --- | --- | --- |")
    for is_wrong, name in ((True, "Wrong"), (False, "Faithful")):
        found = [counts[is_wrong, state] for state in ("unsupported", "unchecked", "supported")]
        print(f"| {name} | {sum(found)} |", *(f"{count / sum(found):.3f} |" for count in found))


if __name__ == "__main__":
    main()
