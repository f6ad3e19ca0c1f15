"""`grep_documents` beside ripgrep, on the same 200 MB of text.

    python -m benchmarks.grep COLLECTION [MEGABYTES]

The documents of the collection, with their pages and tables, are copied into a scratch catalog
until there is as much text. ripgrep gets that text as one file for each document, and only counts.
The tool also places its first 200 hits. Each time is the median of five, with warm disk caches.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

from assistant import Collection, CollectionRetriever
from assistant.tools.documents import DocumentTools
from ingest.chunking import chunk

CASES = [
    ("Literal", "Deloitte", False),
    ("Literal, any case", "goodwill", True),
    ("Phrase, any case", r"going\s+concern", True),
    ("No hits", "zqxjkv", True),
    ("Many hits", "revenue", True),
    ("Hits on most lines", "the", True),
    ("Regex", r"\$\d+\.\d+ billion", True),
    ("Regex, alternatives", "lawsuit|litigation|arbitration", True),
    ("Regex, no literal", r"\b[A-Z]{3}-\d{4}\b", False),
    ("Regex, look-ahead", "goodwill(?= impairment)", True),
]


def fill(original: Collection, copy: Collection, scratch: Path, size: int) -> None:
    """Small stand-ins are ingested and then given the text, which saves indexing it."""
    texts = []
    for document in original.documents():
        texts.append([chunk(section) for section in original.sections(document.source)])
    chosen = []
    for folder in ("files", "text"):
        (scratch / folder).mkdir()
    for number, chunks in enumerate(cycle(texts)):
        if size <= 0:
            break
        (scratch / "files" / f"{number:06}.txt").write_text(f"Document {number}")
        text = "".join(each.section.text.rstrip("\n") + "\n" for each in chunks)
        size -= (scratch / "text" / f"{number:06}.txt").write_bytes(text.encode())
        chosen.append(chunks)
    copy.ingest(scratch / "files", quick=True)
    for document, chunks in zip(copy.documents(), chosen, strict=True):
        content = copy.catalog.texts.find(document.digest)
        assert content
        copy.catalog.texts.write(content, chunks)
    copy.catalog.database.scrub()


def timed(work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(5):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return median(seconds)


def compare(collection: Collection, text: Path) -> None:
    tools = DocumentTools(CollectionRetriever(collection))
    print("| Pattern | Lines | ibid, s | ripgrep, s | Ratio |\n" + "| --- " * 5 + "|")
    for name, pattern, ignore_case in CASES:
        ours = partial(tools.grep_documents, pattern, ignore_case=ignore_case)
        command = ["rg", "--engine=auto", "-c", "-i" if ignore_case else "-s", pattern, str(text)]
        own, peer = timed(ours), timed(partial(subprocess.run, command, capture_output=True))
        lines = ours()[0].partition(".")[0].partition(": ")[2] or 0
        print(f"| {name} | {int(lines):,} | {own:.3f} | {peer:.3f} | {own / peer:.1f} |")


def main(name: str, megabytes: str = "200") -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        Collection(name) as original,
        Collection(home=Path(scratch, "home")) as copy,
    ):
        fill(original, copy, Path(scratch), int(megabytes) * 10**6)
        compare(copy, Path(scratch, "text"))


if __name__ == "__main__":
    main(*sys.argv[1:])
