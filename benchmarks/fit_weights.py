"""Measure what each term of the ranking earns, and whether other weights would do better.

python benchmarks/fit_weights.py EVAL_FOLDER QUESTIONS=RESULTS...

Each RESULTS is the output of `ibid search --batch QUESTIONS -k 40 --explain --json`. A score is a
sum of terms, so other weights only put those 40 passages in another order. Weights are fitted on
the questions of half the documents, and scored on those of the other half.
"""

import argparse
import runpy
import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

FACTORS = (0, 0.5, 1, 1.5, 2.5)
FIXED = {"words", "repetition", "hop"}
"""The unit of the others, and the terms that depend on the order."""

Case = tuple[dict[str, Any], list[dict[str, Any]]]
Factors = Mapping[str, float]
Measure = Callable[[Sequence[Case], Factors], float]


def reordered(passages: list[dict[str, Any]], factors: Factors) -> list[dict[str, Any]]:
    def total(passage: dict[str, Any]) -> float:
        terms: dict[str, float] = passage["explanation"]
        return sum(value * factors.get(name, 1) for name, value in terms.items())

    return sorted(passages, key=total, reverse=True)


def half(cases: Sequence[Case], which: int) -> list[Case]:
    return [c for c in cases if zlib.crc32(c[0]["relevant"][0]["source"].encode()) % 2 == which]


def fit(sets: Sequence[Sequence[Case]], terms: Sequence[str], measure: Measure) -> dict[str, float]:
    """One term at a time. Every set counts the same, and a tie keeps the present weight."""
    factors: dict[str, float] = {}
    for term in terms:
        scores = {f: fmean(measure(s, factors | {term: f}) for s in sets) for f in FACTORS}
        best = max(scores, key=scores.__getitem__)
        if scores[best] > scores[1]:
            factors[term] = best
    return factors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds score.py")
    parser.add_argument("pairs", nargs="+", metavar="QUESTIONS=RESULTS")
    options = parser.parse_args()
    scorer = runpy.run_path(str(options.folder / "score.py"))

    def measure(cases: Sequence[Case], factors: Factors) -> float:
        results = [{"id": q["id"], "passages": reordered(found, factors)} for q, found in cases]
        return float(scorer["score"]([question for question, _ in cases], results)[1])

    sets: dict[str, list[Case]] = {}
    for questions, results in (pair.split("=") for pair in options.pairs):
        found = {each["id"]: each["passages"] for each in scorer["read_lines"](results)}
        asked = scorer["read_lines"](questions)
        sets[Path(results).stem] = [(q, found[q["id"]]) for q in asked if q["id"] in found]
    passages = (p for cases in sets.values() for _, found in cases for p in found)
    terms = sorted({name for passage in passages for name in passage["explanation"]} - FIXED)

    def row(label: str, cells: Sequence[str]) -> None:
        print(f"| {' | '.join([label, *cells])} |", flush=True)

    row("Weights", list(sets))
    row("---", ["---"] * len(sets))
    row("As they are", [f"{measure(cases, {}):.3f}" for cases in sets.values()])
    for term in terms:
        row(f"Without `{term}`", [f"{measure(cases, {term: 0}):.3f}" for cases in sets.values()])
    fitted = [fit([half(cases, n) for cases in sets.values()], terms, measure) for n in (0, 1)]
    held_out = [
        sum(len(half(cases, n)) * measure(half(cases, n), fitted[1 - n]) for n in (0, 1))
        / len(cases)
        for cases in sets.values()
    ]
    row("Fitted on the other half", [f"{score:.3f}" for score in held_out])
    print(f"\nFactors from each half: {fitted}")


if __name__ == "__main__":
    main()
