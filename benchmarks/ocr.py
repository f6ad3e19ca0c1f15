"""Time OCR beside Tesseract, and count the words that each reads right, as a Markdown table.

    python benchmarks/ocr.py EVAL_FOLDER [--pages 24] [--condition clean]

The pages are rendered at 200 dpi from PDFs that OCR was not tuned on. Each engine gets one process
of one thread for each core, and its time includes starting. The ingest also embeds and indexes.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import IBID, run
from scanned_pages import CONDITIONS, DPI, pages, words

from ingest import Collection
from ingest.system.cores import usable_cores

OCR_ALONE = """
import json, sys
from pathlib import Path
from ingest import document, readers
print(json.dumps([readers.run_ocr(Path(file), document.Place()) for file in sys.argv[1:]]))
"""
ONE_THREAD = {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1"}

Texts = dict[Path, str]


def tesseract(files: Sequence[Path]) -> list[str]:
    listing = files[0].parent.with_name(f"{files[0].stem}.txt")
    listing.write_text("\n".join(map(str, files)))
    command = ["tesseract", listing, "-", "--dpi", DPI]
    return run(command, os.environ | ONE_THREAD).output.split("\f")[: len(files)]


def ocr_alone(files: Sequence[Path]) -> list[str]:
    return list(
        json.loads(run([sys.executable, "-c", OCR_ALONE, *files], os.environ | ONE_THREAD).output)
    )


def on_each_core(
    read: Callable[[Sequence[Path]], list[str]], files: list[Path]
) -> tuple[float, Texts]:
    cores = min(usable_cores(), len(files))
    by_size = sorted(files, key=lambda file: file.stat().st_size)  # So that the shares are even.
    shares = [by_size[core::cores] for core in range(cores)]
    started = time.perf_counter()
    with ThreadPoolExecutor(cores) as threads:
        read_in_shares = list(threads.map(read, shares))
    seconds = time.perf_counter() - started
    texts: Texts = {}
    for share, found in zip(shares, read_in_shares, strict=True):
        texts.update(zip(share, found, strict=True))
    return seconds, texts


def ingested(files: list[Path]) -> tuple[float, Texts]:
    seconds = run([*IBID, "ingest", files[0].parent]).seconds
    with Collection() as collection:
        return seconds, {
            file: "\n".join(section.text for section in collection.sections(file)) for file in files
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_folder", type=Path)
    parser.add_argument("--pages", type=int, default=24)
    parser.add_argument("--condition", choices=CONDITIONS, default="clean")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(IBID_HOME=f"{scratch}/home", IBID_CONFIG=f"{scratch}/config.toml")
        (folder := Path(scratch, "scans").resolve()).mkdir()
        truth = {}
        for page, text in pages(options.eval_folder, options.pages, tuning=False):
            CONDITIONS[options.condition](page).save(file := folder / f"{len(truth)}.png")
            truth[file] = words(text)
        files = list(truth)
        ocr_alone(files[:1])  # The first use prepares the models.
        results = {
            "Tesseract": on_each_core(tesseract, files),
            "ibid's OCR alone": on_each_core(ocr_alone, files),
            "`ibid ingest`": ingested(files),
        }
    total = sum(known.total() for known in truth.values())
    job = f"{len(files)} {options.condition} pages, {total:,} words"
    print(f"| {job} | Seconds | Times Tesseract's | Words right |\n| --- | --- | --- | --- |")
    for name, (seconds, texts) in results.items():
        right = sum((truth[file] & words(texts[file])).total() for file in files)
        ratio = seconds / results["Tesseract"][0]
        print(f"| {name} | {seconds:.1f} | {ratio:.2f} | {right / total:.2%} |")


if __name__ == "__main__":
    main()
