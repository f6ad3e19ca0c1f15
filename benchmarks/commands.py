"""How long users wait for each command and interface, on a collection that is already ingested.

    python benchmarks/commands.py COLLECTION QUESTIONS.jsonl [--files 50000]

Each figure is a median, in seconds. Models are the tests' scripted servers, which reply at once.
"""

import argparse
import asyncio
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import pexpect
from mcp import Client, StdioServerParameters
from measure import IBID, median_seconds, run
from searching import questions_in, search_seconds

from assistant import Collection

sys.path.append(str(Path(__file__).parents[1]))
from tests.support.servers.server import PROTOCOLS, ScriptedServer

TIMES = 7
Figures = Iterator[tuple[str, float]]


def light_commands() -> Figures:
    yield "A bare interpreter", median_seconds([sys.executable, "-c", ""])
    for command in ("--help", "status", "conversations list"):
        yield f"`{command}`", median_seconds([*IBID, *command.split()])
    yield "`ingest`, nothing changed", median_seconds([*IBID, "ingest"])


def until_request(protocol: str, question: str) -> float:
    server, arrivals = ScriptedServer(protocol), []
    server.default = lambda request: arrivals.append(time.perf_counter()) or "Noted."
    started = time.perf_counter()
    run([*IBID, "ask", question], os.environ | server.environment)
    server.stop()
    return arrivals[0] - started


def until_prompt() -> float:
    started = time.perf_counter()
    chat = pexpect.spawn(IBID[0], [*IBID[1:], "chat"], env=os.environ | {"TERM": "xterm"})
    chat.expect_exact("\x1b[?2004h")  # The prompt turns bracketed paste on.
    seconds = time.perf_counter() - started
    chat.close()
    time.sleep(2)  # Its Chroma process is still loading.
    return seconds


def whole_processes(questions: list[str]) -> Figures:
    few = questions[:TIMES]
    yield "`search`", median(run([*IBID, "search", each]).seconds for each in few)
    quote = [*IBID, "ask", "--model", "quote"]
    yield "`ask` with `quote`", median(run([*quote, each]).seconds for each in few)
    for protocol in PROTOCOLS:
        seconds = median(until_request(protocol, each) for each in few)
        yield f"`ask`, until its request ({protocol})", seconds
    yield "`chat`, until its prompt", median(until_prompt() for _ in range(3))


async def running_processes(name: str, questions: list[str]) -> dict[str, float]:
    served = []
    with Collection(name) as collection:
        direct = search_seconds(collection, questions)
    server = StdioServerParameters(command=IBID[0], args=[*IBID[1:], "mcp"], env=dict(os.environ))
    async with Client(server) as client:
        for question in questions:
            started = time.perf_counter()
            await client.call_tool("search_documents", {"query": question})
            served.append(time.perf_counter() - started)
    return {"A search from Python": direct, "A search over MCP": median(served)}


def small_files(count: int) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        docs = Path(scratch, "docs")
        for number in range(count):
            folder = docs / str(number % 100)
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{number}.txt").write_text(f"Ticket {number} was closed.\n")
        env = os.environ | {"IBID_HOME": str(Path(scratch, "home"))}
        first = run([*IBID, "search", "--from", docs, "ticket 7"], env)
        yield f"{count:,} small files, until searchable", first.seconds
        run([*IBID, "ingest", docs], env)
        yield f"{count:,} small files, nothing changed", median_seconds([*IBID, "ingest"], env)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection")
    parser.add_argument("questions", type=Path)
    parser.add_argument("--files", type=int, default=50_000, help="0 leaves that part out")
    options = parser.parse_args()
    os.environ["IBID_COLLECTION"] = options.collection
    questions = questions_in(options.questions)

    def figures() -> Figures:
        yield from light_commands()
        yield from whole_processes(questions)
        yield from asyncio.run(running_processes(options.collection, questions[:40])).items()
        if options.files:
            yield from small_files(options.files)

    print("| | Seconds |\n| --- | --- |")
    for label, seconds in figures():
        print(f"| {label} | {seconds:.2f} |", flush=True)


if __name__ == "__main__":
    main()
