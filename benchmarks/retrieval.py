"""Score retrieval on every labelled set, through the command line, with the sets' own scorer.

python benchmarks/retrieval.py EVAL_FOLDER [--only wiki] [--embedder NAME] [--home FOLDER]
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from measure import IBID, run, score

ROWS = {
    "filings": ("filings", "questions"),
    "filings-renamed": ("filings", "questions"),
    "contracts-renamed": ("contracts", "questions"),
    "hops": ("hops", "questions"),
    "support": ("support", "questions"),
    "reports": ("reports", "questions"),
    "dialogues": ("dialogues", "questions"),
    "wiki": ("wiki", "questions"),
    "wiki-topic-switch": ("wiki", "questions-topic-switch"),
    "xquad-zh": ("xquad-zh", "questions"),
    "xquad-de": ("xquad-de", "questions"),
    "xquad-ar": ("xquad-ar", "questions"),
    "scifact": ("scifact", "questions"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds score.py and sets/")
    parser.add_argument("--only", action="append", choices=ROWS)
    parser.add_argument("--embedder")
    parser.add_argument("--home", help="keep the collections here, for a quicker second run")
    options = parser.parse_args()
    embedder = ["--embedder", options.embedder] if options.embedder else []
    with tempfile.TemporaryDirectory() as scratch:
        env = {**os.environ, "IBID_HOME": str(Path(options.home or scratch, "home"))}
        print("| Set | Score |\n| --- | --- |")
        for row in options.only or ROWS:
            name, file = ROWS[row]
            folder = options.folder / "sets" / name
            if row.endswith("-renamed"):
                name, original, folder = row, folder, Path(options.home or scratch, "sets", row)
                if not folder.exists():
                    run([sys.executable, options.folder / "rename.py", original, folder])
            questions = folder / f"{file}.jsonl"
            collection = ["--collection", name]
            run([*IBID, "ingest", questions.with_name("docs"), *collection, *embedder], env)
            found = run([*IBID, "search", "--batch", questions, "-k30", "--json", *collection], env)
            print(f"| {row} | {score(options.folder, questions, found.output):.3f} |")
            sys.stdout.flush()


if __name__ == "__main__":
    main()
