"""How long a review, a summary and a checked answer take through the command, Python and MCP.

    python -m benchmarks.jobs FOLDER...

Each folder is ingested first. A review puts ten questions to all of it, and the summary is of its
longest file. The language model is a scripted server that copies sentences and replies at once, so
those rows are ibid's own time, most of it the citation check. Nothing is kept from run to run.
Python and MCP are timed in a running process, on a second call.
"""

import asyncio
import os
import re
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from itertools import cycle
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters

from assistant import Assistant, Collection
from benchmarks.measure import IBID, run
from tests.support.note_taker import take_notes
from tests.support.servers.server import ScriptedServer

QUESTIONS = [
    "Who wrote or signed it?",
    "When does it take effect?",
    "What must be paid, and when?",
    "How can it be cancelled?",
    "Who is responsible for safety?",
    "Is there a limit on liability?",
    "What records must be kept?",
    "Is anything confidential?",
    "Where are notices sent?",
    "Does it require insurance?",
]
_PASSAGE = re.compile(r"<passage>\n\[(\d+)\][^\n]*\n(.*?)</passage>", re.DOTALL)
_SENTENCE = re.compile(r"[A-Z][a-z][^.|]{40,200}(?=\.)")


def copy_sentences(seen: Any) -> str:
    if re.search(r"at most \d+ words", seen.system):
        return str(take_notes(seen))
    found = [
        f"{sentence[0]} [{number}]."
        for number, text in _PASSAGE.findall(seen.system)
        if (sentence := _SENTENCE.search(" ".join(text.split())))
    ] or ["NOT STATED"]
    if numbers := re.findall(r"^(\d+)\. ", seen.question, re.MULTILINE):
        return "\n".join(f"{n}. {line}" for n, line in zip(numbers, cycle(found)))
    return " ".join(found[:5])


async def seconds(collection: Collection, work: Callable[[], Awaitable[object]], runs: int) -> str:
    for _ in range(runs):
        (collection.folder / "results.sqlite").unlink(missing_ok=True)
        started = time.perf_counter()
        await work()
    return f"{time.perf_counter() - started:.2f}"


async def print_rows(collection: Collection, label: str, model: str) -> None:
    longest = max(collection.documents(), key=lambda each: each.passages).source
    flags = ["--collection", collection.name, "--model", model]
    arguments = [*IBID[1:], "mcp", *flags, "--max-cost", "1000"]
    server = StdioServerParameters(command=IBID[0], args=arguments, env=dict(os.environ))
    assistant = Assistant(collection, model=model)
    jobs: dict[str, tuple[list[str], Callable[[], Awaitable[object]], dict[str, Any] | None]] = {
        "review": (
            [f"--question={each}" for each in QUESTIONS],
            lambda: assistant.review_async(QUESTIONS),
            {"questions": QUESTIONS},
        ),
        "summarize": ([longest], lambda: assistant.summarize_async(longest), {"file": longest}),
        "ask": ([QUESTIONS[3]], lambda: assistant.ask_async(QUESTIONS[3]), None),
    }
    async with assistant, Client(server) as client:

        async def call(tool: str, arguments: dict[str, Any]) -> None:
            reply = await client.call_tool(tool, arguments)
            assert not reply.is_error, reply

        for job, (words, in_python, over_mcp) in jobs.items():
            command = [*IBID, job, *words, *flags, "--json"]
            cells = [
                await seconds(collection, lambda c=command: asyncio.to_thread(run, c), 1),
                await seconds(collection, in_python, 2),
                over_mcp
                and await seconds(
                    collection, lambda j=job, a=over_mcp: call(f"{j}_documents", a), 2
                ),
            ]
            with_model = "no key" if model == "quote" else "a model"
            row = [label, f"`{job}`, {with_model}", *(cell or "" for cell in cells)]
            print(f"| {' | '.join(row)} |", flush=True)


def main(folders: list[Path]) -> None:
    server = ScriptedServer("openai")
    server.default = copy_sentences
    print("| Folder | Job | Command, s | Python, s | MCP, s |\n" + "| --- " * 5 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(server.environment, IBID_HOME=scratch, IBID_CONFIG=f"{scratch}/none.toml")
        for number, folder in enumerate(folders):
            with Collection(f"folder{number}") as collection:
                collection.ingest(folder)
                for model in ("quote", server.model):
                    asyncio.run(print_rows(collection, str(folder), model))


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
