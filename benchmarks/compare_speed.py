"""The time of a comparison through the command, Python and MCP, beside `git diff --word-diff`.

    python benchmarks/compare_speed.py LONG_DOCUMENT [--pages 200]

The document's paragraphs are set as PDFs of two widths, the second with planted edits. Git is given
the text that ibid extracts from them, and is not charged for the extraction.
"""

import argparse
import asyncio
import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import planted_edits as planting
from mcp import Client, StdioServerParameters
from measure import IBID, run

import assistant
from assistant.jobs.compare.comparing import compare_files
from ingest import Section, UnstoredFile, read_unstored

CHARACTERS_ON_A_PAGE = 6_000
RUNS = 3


def seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


async def over_mcp(folder: Path, env: dict[str, str]) -> float:
    arguments = [*IBID[1:], "mcp", "--from", str(folder)]
    run([*IBID, "ingest", folder], env)  # So that the server has nothing left to do meanwhile.
    times = []
    async with Client(StdioServerParameters(command=IBID[0], args=arguments, env=env)) as client:
        for _ in range(RUNS):
            started = time.perf_counter()
            reply = await client.call_tool(
                "compare_documents", {"old": "old.pdf", "new": "new.pdf"}
            )
            assert not reply.is_error, reply
            times.append(time.perf_counter() - started)
    return median(times)


def word_diff(texts: list[Path]) -> str:
    command = ["git", "diff", "--no-index", "--word-diff", *texts]
    return subprocess.run(command, capture_output=True, encoding="utf-8").stdout


def make_pdfs(source: Path, pages: int, work: Path) -> list[Path]:
    rng = random.Random(1)
    old, room = [], pages * CHARACTERS_ON_A_PAGE
    for each in planting.paragraphs_of(source, rng, most=10**6):
        if (room := room - len(each.text) - 100) > 0 and each.text:
            old.append(planting.Paragraph(each.key, each.text))
    new, _ = planting.edited(old, rng)
    drafts = [work / "old.fodt", work / "new.fodt"]
    planting.write_manuscript(drafts[0], old, 21)
    planting.write_manuscript(drafts[1], new, 19)
    planting.convert(drafts, "pdf")
    (work / "docs").mkdir()
    return [each.with_suffix(".pdf").rename(work / "docs" / f"{each.stem}.pdf") for each in drafts]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("document", type=Path)
    parser.add_argument("--pages", type=int, default=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch).resolve()
        env = {**os.environ, "IBID_HOME": str(work / "home"), "IBID_CONFIG": str(work / "none")}
        pdfs = make_pdfs(options.document, options.pages, work)
        files = read_unstored(list(map(str, pdfs)))
        extracted = ["\n".join(each.text for each in file.sections) for file in files]
        texts = [work / "old.txt", work / "new.txt"]
        for path, text in zip(texts, extracted, strict=True):
            path.write_text(text, "utf-8")

        command = [*IBID, "compare", "--json"]
        found = len(json.loads(run([*command, *pdfs], env).output)["changes"])
        marks = word_diff(texts)
        rows = [
            ("`ibid compare`, two PDFs", seconds(lambda: run([*command, *pdfs], env)), found),
            ("Python, two PDFs", seconds(lambda: assistant.compare(*pdfs)), found),
            ("MCP, two PDFs", asyncio.run(over_mcp(work / "docs", env)), found),
            ("The comparison alone", seconds(lambda: compare_files(*files)), found),
            (
                "`git diff --word-diff`, extracted text",
                seconds(lambda: word_diff(texts)),
                marks.count("[-") + marks.count("{+") - marks.count("-]{+"),
            ),
        ]
        half = len(extracted[0]) // 2
        notice = "This page is left blank on purpose.\n" * (half // 18)
        for label, pair in {
            "Two unrelated halves of it": (extracted[0][:half], extracted[0][half:]),
            "One line repeated to the same length": (
                notice,
                f"A {notice.replace('on', 'in', 9)} B",
            ),
        }.items():
            sides = [UnstoredFile("text", [Section(text)]) for text in pair]
            changes = len(compare_files(*sides).changes)
            rows.append((label, seconds(lambda sides=sides: compare_files(*sides)), changes))

    pages = [file.sections[-1].place.page for file in files]
    print(f"{pages[0]} and {pages[1]} pages, with 8 planted edits. Median of {RUNS}.\n")
    print("| Way | Seconds | Changes listed |\n| --- | --- | --- |")
    for label, taken, changes in rows:
        print(f"| {label} | {taken:.2f} | {changes:,} |")


if __name__ == "__main__":
    main()
