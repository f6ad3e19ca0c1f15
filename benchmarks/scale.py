"""Ingest and search at ten times the size, with passages and vectors mixed from real ones.

    python benchmarks/scale.py COLLECTION QUESTIONS.jsonl [--passages 40000 400000]

Each generated passage joins halves of two passages of the ingested COLLECTION, and its vector is
the mean of theirs. So real questions suit them, and nothing has to be embedded.
"""

import argparse
import os
import random
import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from measure import disk_mb, run
from processor_time import cpu_seconds
from searching import questions_in, search_seconds

from assistant import Collection
from ingest.pipeline.embedding import embed
from ingest.reports import ignore_progress
from ingest.store.catalog.vectors import EVERY_PASSAGE

PASSAGES_PER_FILE = 500
HALF = 380
TOP = 10


class Mixer:
    """Stands in for the embedder. A passage's first word says which two it was made from."""

    multilingual = True

    def __init__(self, source: Collection) -> None:
        self.vectors = source.catalog.vectors

    def embed(self, texts: list[str], *, queries: bool = False) -> np.ndarray:
        parents = [re.search(r"x(\d+)x(\d+)x", text).groups() for text in texts]
        sums = np.stack([self.vectors.of(list(map(int, two)))[1].sum(axis=0) for two in parents])
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def write_documents(source: Collection, folder: Path, count: int) -> None:
    passages = source.catalog.texts.passages(source.catalog.vectors.embedded(EVERY_PASSAGE))
    texts = {p.id: text for p in passages if len(text := " ".join(p.body.split())) >= HALF}
    numbers, rng = list(texts), random.Random(count)
    folder.mkdir()
    for file in range(count // PASSAGES_PER_FILE):
        pairs = (rng.sample(numbers, 2) for _ in range(PASSAGES_PER_FILE))
        paragraphs = (f"x{a}x{b}x {texts[a][:HALF]} {texts[b][-HALF:]}" for a, b in pairs)
        (folder / f"volume-{file}.txt").write_text("\n\n".join(paragraphs), "utf-8")


def ingest(source: Collection, home: Path) -> None:
    """Print the processor time of the text, of storing the vectors, and of Chroma."""
    with Collection(home=home) as collection:
        collection.ingest(home.with_name("docs"), quick=True)
        text, own = cpu_seconds(), time.process_time()
        awaited = collection.catalog.vectors.awaited()
        embed(collection.stores, awaited, ignore_progress, Mixer(source))
        collection.chroma.catch_up()
        vectors = time.process_time() - own
        print(f"{text:.1f}, {vectors:.1f}, {cpu_seconds() - text - vectors:.1f}")


def recall(collection: Collection, questions: list[str]) -> float:
    """The share of Chroma's best that are as close as exact search's. Ties count."""
    asked = collection.stores.embedder().embed(questions, queries=True)
    stored = collection.catalog.vectors
    numbers = stored.embedded(EVERY_PASSAGE)
    batches = (numbers[start : start + 20_000] for start in range(0, len(numbers), 20_000))
    exact = np.sort(np.hstack([asked @ stored.of(batch)[1].T for batch in batches]))[:, -TOP]
    found = collection.chroma.nearest(asked, TOP)
    hits = [
        stored.of(nearest)[1] @ vector >= least - 1e-3
        for nearest, vector, least in zip(found, asked, exact, strict=True)
    ]
    return float(np.mean(hits))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection")
    parser.add_argument("questions", type=Path)
    parser.add_argument("--passages", type=int, nargs="+", default=[40_000, 400_000])
    parser.add_argument("--ingest-into", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    source = Collection(options.collection)
    if options.ingest_into:
        return ingest(source, options.ingest_into)
    questions = questions_in(options.questions)
    print(
        "| Passages | Ingest, s | Processor time of text, vectors and Chroma, s | Peak, MB "
        "| Disk, MB | Chroma's share, MB | Search, s | Recall |"
    )
    print("| --- " * 8 + "|")
    for count in options.passages:
        with tempfile.TemporaryDirectory() as scratch:
            home = Path(scratch, "home")
            write_documents(source, home.with_name("docs"), count)
            done = run([sys.executable, *sys.argv, "--ingest-into", home], os.environ)
            with Collection(home=home) as collection:
                print(
                    f"| {collection.status().passages:,} | {done.seconds:.1f} | "
                    f"{done.output.strip()} | "
                    f"{done.peak_mb:,.0f} | {disk_mb(home):,.0f} | "
                    f"{disk_mb(collection.folder / 'chroma'):,.0f} | "
                    f"{search_seconds(collection, questions):.3f} | "
                    f"{recall(collection, questions):.3f} |",
                    flush=True,
                )
    return None


if __name__ == "__main__":
    main()
