"""What `ibid summarize` sends, counted at a scripted server, and how long it takes.

    python -m benchmarks.summarizing REPORT.pdf PROSE_FOLDER

The small files are cut from the text files of PROSE_FOLDER. The scripted model copies sentences up
to the number of words that it is allowed, and replies at once.
"""

import os
import re
import sys
import tempfile
from pathlib import Path

from assistant import Collection
from assistant.util.tokens import counter
from benchmarks.measure import IBID, run
from tests.support.note_taker import take_notes
from tests.support.servers.server import ScriptedServer

WINDOWS = (200_000, 48_000, 8_192, 4_096)
FILES, WORDS_IN_A_FILE = 300, 100


def write_small_files(prose: Path, folder: Path) -> Path:
    text = " ".join(file.read_text("utf-8") for file in sorted(prose.iterdir())[:200])
    sentences = iter(re.split(r"(?<=\.) ", " ".join(text.split())))
    folder.mkdir()
    for number in range(FILES):
        note = ""
        while len(note.split()) < WORDS_IN_A_FILE * 0.9:
            note += next(sentences) + " "
        (folder / f"note-{number}.txt").write_text(note, "utf-8")
    return folder


def main(report: Path, prose: Path) -> None:
    count, server = counter(download=True), ScriptedServer("chat")
    server.default = take_notes
    print("| Text | Its tokens | Window | Requests | Tokens sent | Ratio | Seconds |")
    print("| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        places = {"IBID_HOME": str(home), "IBID_CONFIG": f"{scratch}/none.toml"}
        environment = os.environ | server.environment | places
        for path in (report, write_small_files(prose, Path(scratch, "notes"))):
            with Collection(home=home) as collection:
                collection.visit(path)
                documents = collection.documents(collection.scope(path))
                own = sum(count(s.text) for d in documents for s in collection.sections(d.source))
            for window in WINDOWS:
                server.requests.clear()
                (collection.folder / "results.sqlite").unlink(missing_ok=True)
                limited = environment | {"IBID_CONTEXT_TOKENS": str(window)}
                seconds = run([*IBID, "summarize", path], limited).seconds
                sent = sum(count(seen.text) for seen in server.requests)
                print(
                    f"| {path.name} | {own:,} | {window:,} | {len(server.requests)} | {sent:,} "
                    f"| {sent / own:.2f} | {seconds:.1f} |"
                )
            seconds = run([*IBID, "summarize", path, "--model", "quote"], environment).seconds
            print(f"| {path.name} | {own:,} | no model | 0 | 0 | | {seconds:.1f} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
