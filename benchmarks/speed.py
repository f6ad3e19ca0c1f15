"""Time ibid and the peer side by side on the filings set. Run it on a quiet machine.

python benchmarks/speed.py EVAL_FOLDER --peer-python PYTHON [--every 10] [--chart FILE]
"""

import argparse
import json
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from chart import draw
from measure import IBID, disk_mb, run, score
from searching import questions_in

MEASURES = {
    "first_answer": "Empty store to first answer, s",
    "ingest": "Whole ingest, s",
    "search": "One search, whole process, s",
    "warm_search": "A search in a running process, s",
    "batch": "A batch of all 75 questions, s",
    "disk": "Disk, MB",
    "memory": "Peak memory, all processes, MB",
    "score": "Retrieval score",
    "first_score": "Retrieval score before any vectors",
    "no_change": "Ingest with nothing changed, s",
}
CHARTED = ["first_answer", "ingest", "search", "warm_search", "batch", "disk", "memory"]
SINGLE_SEARCHES = 5


@dataclass
class Bench:
    eval_folder: Path
    scratch: Path
    docs: Path
    questions: Path

    def asked(self) -> list[str]:
        return questions_in(self.questions)

    def searches(self, single: list, batch: list, env: dict[str, str] | None) -> dict[str, float]:
        """A running process's time is what each further question adds to a batch."""
        asked = self.asked()
        singles = [run([*single, question], env) for question in asked[:SINGLE_SEARCHES]]
        one = median(result.seconds for result in singles)
        everything = run([*batch, self.eval_folder / "sets/filings/questions.jsonl"], env)
        return {
            "search": one,
            "warm_search": (everything.seconds - one) / (len(everything.output.splitlines()) - 1),
            "batch": everything.seconds,
            "score": score(self.eval_folder, self.questions, everything.output),
            "memory": everything.peak_mb,
        }

    def ibid(self) -> dict[str, float]:
        batch = [*IBID, "search", "-k10", "--json", "--batch"]
        env = {**os.environ, "IBID_HOME": str(self.scratch / "first"), "IBID_MODEL": "quote"}
        first = run([*IBID, "ask", "--from", self.docs, self.asked()[0]], env)
        early = run([*batch, self.questions, "--from", self.docs], env)

        env["IBID_HOME"] = str(self.scratch / "whole")
        ingest = run([*IBID, "ingest", self.docs], env)
        figures = self.searches([*IBID, "search", "--json"], batch, env)
        return figures | {
            "first_answer": first.seconds,
            "first_score": score(self.eval_folder, self.questions, early.output),
            "ingest": ingest.seconds,
            "no_change": run([*IBID, "ingest", self.docs], env).seconds,
            "disk": disk_mb(self.scratch / "whole"),
            "memory": max(figures["memory"], ingest.peak_mb, first.peak_mb),
        }

    def peer(self, python: str, setup: str) -> dict[str, float]:
        store = self.scratch / setup
        peer = [python, self.eval_folder / "peer.py", setup, store]
        ingest = run([*peer, "ingest", self.docs])
        figures = self.searches([*peer, "search"], [*peer, "batch"], None)
        return figures | {
            "first_answer": ingest.seconds + figures["search"],
            "ingest": ingest.seconds,
            "disk": disk_mb(store),
            "memory": max(figures["memory"], ingest.peak_mb),
        }


def prepare(eval_folder: Path, scratch: Path, every: int) -> Bench:
    """Copy every nth filing, and keep the questions about those."""
    source = eval_folder / "sets" / "filings"
    bench = Bench(eval_folder, scratch, scratch / "docs", scratch / "questions.jsonl")
    bench.docs.mkdir()
    for file in sorted((source / "docs").iterdir())[::every]:
        shutil.copy(file, bench.docs)
    lines = (source / "questions.jsonl").read_text("utf-8").splitlines(keepends=True)
    kept = [x for x in lines if (bench.docs / json.loads(x)["relevant"][0]["source"]).exists()]
    bench.questions.write_text("".join(kept), "utf-8")
    return bench


def print_table(results: dict[str, dict[str, float]]) -> None:
    print(f"| | {' | '.join(results)} | tuned ÷ ibid |\n{'| --- ' * (len(results) + 2)}|")
    for key, label in MEASURES.items():
        cells = [f"{found[key]:,.4g}" if key in found else "" for found in results.values()]
        compared = key in CHARTED and {"ibid", "tuned"} <= set(results)
        ratio = f"{results['tuned'][key] / results['ibid'][key]:.1f}" if compared else ""
        print(f"| {label} | {' | '.join(cells)} | {ratio} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds peer.py, score.py and sets/")
    parser.add_argument("--peer-python", help="the Python of the peer's own environment")
    parser.add_argument("--every", type=int, default=1, help="use every nth filing")
    parser.add_argument("--only", action="append", choices=["ibid", "tuned", "default"])
    parser.add_argument("--results", type=Path, help="a JSON file that gathers separate runs")
    parser.add_argument("--chart", type=Path, help="an SVG file to write")
    options = parser.parse_args()
    saved = options.results
    results = json.loads(saved.read_text()) if saved and saved.exists() else {}
    systems = options.only or ["ibid", *(["tuned", "default"] if options.peer_python else [])]
    with tempfile.TemporaryDirectory() as scratch:
        bench = prepare(options.folder.resolve(), Path(scratch), options.every)
        for name in systems:
            results[name] = (
                bench.ibid() if name == "ibid" else bench.peer(options.peer_python, name)
            )
            if saved:
                saved.write_text(json.dumps(results, indent=2))
    print_table(results)
    if options.chart:
        rows = {MEASURES[key]: (results["ibid"][key], results["tuned"][key]) for key in CHARTED}
        options.chart.write_text(draw(rows), "utf-8")


if __name__ == "__main__":
    main()
