"""How much of an ingest on a cluster falls to the coordinator, and so how many cores it can feed.

    python -m benchmarks.cluster FOLDER_OF_PDFS [--every 9] [--scanned-pages 48]

It starts a scheduler and two workers on loopback, and ingests every nth PDF, and then scans that it
makes of their pages. All figures are processor time, taken after each process has warmed up.

The stages run one after another. In each, the coordinator and Chroma can count on one core each, so
the busier of them limits how many of the workers' cores are kept at work. That is a lower bound,
since the coordinator's time includes watching the scheduler. The scheduler's is mostly such upkeep.
"""

import argparse
import shutil
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import numpy as np
import psutil
import pypdfium2 as pdfium

from benchmarks.processor_time import cpu_seconds
from ingest import Collection, Progress
from tests.support.dask_cluster import DaskCluster

STAGES = {"reading": "reading", "ocr": "OCR", "embedding": "embedding", "indexing": "embedding"}
PAGES_IN_A_SCAN = 24
DPI = 200


def write_scans(pdfs: list[Path], folder: Path, pages: int) -> None:
    folder.mkdir()
    for number, start in enumerate(range(0, pages, PAGES_IN_A_SCAN)):
        with closing(pdfium.PdfDocument(pdfs[number % len(pdfs)])) as pdf:
            indexes = range(start, min(start + PAGES_IN_A_SCAN, pages))
            first, *rest = (
                pdf[index % len(pdf)].render(DPI / 72, grayscale=True).to_pil() for index in indexes
            )
        first.save(folder / f"{number}.pdf", save_all=True, append_images=rest, resolution=DPI)


def cpu_by_stage(collection: Collection, folder: Path, cluster: DaskCluster) -> dict:
    """For each stage, the seconds of the workers, the coordinator, Chroma and the scheduler."""
    started = {name: psutil.Process(each.pid) for name, each in cluster.processes.items()}

    def spent() -> np.ndarray:
        others = {name: cpu_seconds(process) for name, process in started.items()}
        own, scheduler = time.process_time(), others.pop("scheduler")
        workers = sum(others.values())
        return np.array(
            [workers, own, max(0, cpu_seconds() - workers - own - scheduler), scheduler]
        )

    marks = [("reading", spent())]

    def mark(progress: Progress) -> None:
        if STAGES[progress.stage] != marks[-1][0]:
            marks.append((STAGES[progress.stage], spent()))

    report = collection.ingest(folder, cluster=cluster.address, on_progress=mark)
    assert report.added and not report.failed, report
    marks.append(("", spent()))
    stages: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(4))
    for (stage, before), (_, after) in pairwise(marks):
        stages[stage] += after - before
    return stages


def print_rows(label: str, stages: dict) -> None:
    """The whole is limited by each stage's busier process in turn."""
    busiest = {stage: max(seconds[1:3]) for stage, seconds in stages.items()}
    rows = [(stage, seconds, busiest[stage]) for stage, seconds in stages.items()]
    for stage, seconds, limit in [*rows, ("all", sum(stages.values()), sum(busiest.values()))]:
        cells = [label, stage, *(f"{each:.2f}" for each in seconds)]
        cells += [f"{sum(seconds[1:3]) / sum(seconds):.1%}", f"{seconds[0] / limit:.0f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=9, help="use every nth PDF")
    parser.add_argument("--scanned-pages", type=int, default=48)
    options = parser.parse_args()
    pdfs = sorted(options.folder.glob("*.pdf"))[:: options.every]
    with tempfile.TemporaryDirectory() as name, closing(DaskCluster(Path(name))) as cluster:
        scratch = Path(name)
        (scratch / "text").mkdir()
        for pdf in pdfs:
            shutil.copy(pdf, scratch / "text")
        write_scans(pdfs, scratch / "scans", options.scanned_pages)
        write_scans(pdfs[-1:], scratch / "warm-up", 1)
        write_scans(pdfs[-2:], scratch / "warm-up" / "more", 1)
        cluster.staff("one", "two")
        print(
            "| Input | Stage | Workers, s | Coordinator, s | Chroma, s | Scheduler, s "
            "| Coordinator's share, with Chroma | Cores fed |"
        )
        print("| --- " * 8 + "|")
        with Collection(home=scratch / "home") as collection:
            collection.ingest(scratch / "warm-up", cluster=cluster.address)
            for kind in ("scans", "text"):
                before = collection.status().pages
                stages = cpu_by_stage(collection, scratch / kind, cluster)
                print_rows(f"{collection.status().pages - before:,} pages of {kind}", stages)


if __name__ == "__main__":
    main()
