"""How many planted edits `ibid compare` finds in real documents, and how many it invents.

    python benchmarks/compare_accuracy.py WORK_FOLDER DOCUMENT... [--seed N] [--verbose]

Each document is written out twice, the second time with edits and so with other clause numbers.
LibreOffice converts them, and what it made is kept in the work folder.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import planted_edits as planting

from assistant.jobs.compare.comparing import compare_files
from ingest import read_unstored

PAIRS = {
    "Text, 72 and 50 columns": ("old.txt", "new.txt"),
    "Word and HTML": ("old.docx", "new.html"),
    "Word and PDF": ("old.docx", "new.pdf"),
    "PDF, 21 and 15 cm wide": ("old.pdf", "new.pdf"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("documents", type=Path, nargs="+")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--verbose", action="store_true", help="List what is missed or false.")
    options = parser.parse_args()
    work = options.work.resolve() / options.seed
    work.mkdir(parents=True, exist_ok=True)

    planted = {}
    for source in options.documents:
        rng = random.Random(f"{options.seed} {source.name}")
        name = f"{source.parent.parent.name}-{source.stem[:40].replace('.', '')}"
        old = planting.paragraphs_of(source, rng)
        new, planted[name] = planting.edited(old, rng)
        planting.write_text(work / f"{name}-old.txt", old, 72)
        planting.write_text(work / f"{name}-new.txt", new, 50)
        planting.write_page(work / f"{name}-new.html", new)
        planting.write_manuscript(work / f"{name}-old.fodt", old, 21)
        planting.write_manuscript(work / f"{name}-new.fodt", new, 15)
    planting.convert(sorted(work.glob("*-old.fodt")), "docx")
    planting.convert(sorted(work.glob("*.fodt")), "pdf")

    ends = {end for pair in PAIRS.values() for end in pair}
    paths = [str(work / f"{name}-{end}") for name in planted for end in ends]
    files = {Path(file.source).name: file for file in read_unstored(paths)}
    scores = defaultdict(planting.Score)
    for name, edits in planted.items():
        for label, pair in PAIRS.items():
            comparison = compare_files(*(files[f"{name}-{end}"] for end in pair))
            planting.judge(comparison.to_dict()["changes"], edits, scores[label])

    print("| Formats | Pairs | Planted | Found | False changes |\n| --- | --- | --- | --- | --- |")
    for label, score in scores.items():
        total, found = score.planted.total(), score.found.total()
        print(f"| {label} | {score.pairs} | {total} | {found / total:.3f} | {len(score.false)} |")
    for label, score in scores.items() if options.verbose else ():
        for edit in score.missed:
            print(f"{label}: missed {edit.kind} {edit.word!r}: {(edit.new or edit.old)[:200]}")
        for change in score.false:
            print(f"{label}: false {change['kind']}: {change['marked'][:300]!r} {change['remark']}")


if __name__ == "__main__":
    main()
