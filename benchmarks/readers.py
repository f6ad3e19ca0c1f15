"""Rates of the readers and of listing files, as Markdown tables.

    python benchmarks/readers.py [FOLDER...]

The readers are timed on the files in the folders. All other inputs are generated.
"""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from processor_time import cpu_seconds

from ingest.collection import Collection
from ingest.discovery.file_filter import FileFilter
from ingest.discovery.rules import Rules
from ingest.discovery.scan import scan
from ingest.errors import Unreadable
from ingest.pipeline.reader_pool import ReaderPool
from ingest.readers.formats import reader_of
from ingest.readers.source import Source
from ingest.system.cores import usable_cores
from tests.support.files import FILES, pdf, read, stacked

DATA = Path(__file__).parents[1] / "data"
WORDS = sorted(set(filter(str.isalpha, (DATA / "handbook.md").read_text("utf-8").split())))
PDF_PAGES = 3000
LINES_ON_A_PAGE = 45
SMALL_FILES = 50_000

Row = tuple[str, float, str]
"""A job, its seconds and its rate."""

chance = random.Random(0)


def files_in(path: Path) -> dict[str, str]:
    return scan(str(path.resolve()), FileFilter(Rules(()))).files


def words(count: int) -> str:
    return " ".join(chance.choices(WORDS, k=count))


def write_pdf(path: Path, pages: int) -> Path:
    path.write_bytes(pdf(stacked(words(12) for _ in range(LINES_ON_A_PAGE)) for _ in range(pages)))
    return path


def seconds_of(job: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    started = clock()
    job()
    return clock() - started


def print_reader_rates(folders: list[Path]) -> None:
    """In one process, by CPU time, after a first reading that loads the libraries."""
    families = defaultdict(list)
    for path in (Path(file) for folder in folders for file in files_in(folder)):
        with suppress(Unreadable):
            if length := sum(len(section.text) for section in read(path).sections):
                seconds = seconds_of(partial(read, path), time.process_time)
                family = reader_of(Source(path.name, path))
                families[family].append((1, path.stat().st_size, length, seconds))
    print("| Reader | Files | MB | MB a second | Million characters a second |")
    print("| --- | --- | --- | --- | --- |")
    for family, files in sorted(families.items()):
        count, size, length, seconds = map(sum, zip(*files, strict=True))
        rates = f"{size / 1e6 / seconds:.1f} | {length / 1e6 / seconds:.1f}"
        print(f"| `{family}` | {count} | {size / 1e6:.2f} | {rates} |")


def long_pdf(scratch: Path) -> Iterator[Row]:
    path = write_pdf(scratch / "long.pdf", PDF_PAGES)
    with ReaderPool() as pool:
        before = cpu_seconds()
        seconds = seconds_of(lambda: list(pool.read(files_in(path), lambda digest: False)))
        cpu = cpu_seconds() - before
    busy = f"{cpu:.1f} s of CPU: {cpu / seconds:.1f} of {usable_cores()} cores"
    job = f"Read one PDF of {PDF_PAGES:,} pages"
    yield job, seconds, f"{PDF_PAGES / seconds:,.0f} pages a second, {busy}"


def long_line(scratch: Path) -> Iterator[Row]:
    (path := scratch / "line.txt").write_text(words(2_000_000)[:5_000_000], "utf-8")
    with Collection("line", home=scratch / "home") as collection:
        seconds = seconds_of(lambda: collection.ingest(path, quick=True))
    yield "Make one line of 5 MB searchable", seconds, f"{5 / seconds:.1f} MB a second"


def many_files(scratch: Path) -> Iterator[Row]:
    for number in range(SMALL_FILES):
        (folder := scratch / "notes" / str(number // 100)).mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.txt").write_text(words(5), "utf-8")
    seconds = seconds_of(lambda: files_in(scratch / "notes"))
    job = f"List {SMALL_FILES:,} files to see what has changed"
    yield job, seconds, f"{SMALL_FILES / seconds:,.0f} files a second"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[DATA, FILES])
    options = parser.parse_args()
    print_reader_rates(options.folders)
    print("\n| Job | Seconds | Rate |\n| --- | --- | --- |")
    for benchmark in (long_pdf, long_line, many_files):
        with tempfile.TemporaryDirectory() as scratch:
            for job, seconds, rate in benchmark(Path(scratch).resolve()):
                print(f"| {job} | {seconds:.1f} | {rate} |", flush=True)


if __name__ == "__main__":
    main()
