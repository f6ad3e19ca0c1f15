"""Whatever the user does, in any order, a model sees only what they meant it to.

Each file holds a word of its own. `Intent` says, from the commands alone, which may be sent.
"""

import asyncio
import random
import re
from pathlib import Path

import pytest
from mcp import Client

from assistant import Collection, CollectionRetriever
from assistant.mcp.server import build_server
from tests.support.cli import ibid
from tests.support.folders import write
from tests.support.servers import Say

FILES = [
    *("work/plan.md", "work/pay.md", "work/hr/staff.md", "work/hr/old/exit.md"),
    *("work/2026/goals.md", "work/2026/hr/review.md", "medical/letter.md", "medical/scans/knee.md"),
]
PATHS = sorted({str(path) for file in FILES for path in [Path(file), *Path(file).parents[:-1]]})
LOOKING = [("grep_documents", {"pattern": "."}), ("search_documents", {"query": "ledger"})]


def under(path, folder):
    return Path(path).is_relative_to(folder)


def marked(text):
    return {FILES[int(number)] for number in re.findall(r"marked(\d+)word", text)}


class Intent:
    """Paths keep their first names here, however the folders are renamed."""

    def __init__(self):
        self.ingested = {}
        """Each path, and whether it was kept out already when it was named."""
        self.removed, self.excluded = set(), set()

    def keeps_out(self, path, below=""):
        rules = self.removed | self.excluded
        return any(under(path, rule) and not (below and under(below, rule)) for rule in rules)

    def ingest(self, path):
        self.removed.discard(path)
        self.ingested[path] = self.keeps_out(path)

    def let_go(self, folder):
        self.ingested = {p: was for p, was in self.ingested.items() if not under(p, folder)}

    def allows(self, named=None):
        roots = [path for path, was in self.ingested.items() if was or not self.keeps_out(path)]
        return {
            file
            for file in FILES
            for root in [*roots, *filter(None, [named])]
            if under(file, root) and under(file, named or "") and not self.keeps_out(file, root)
        }


class User:
    def __init__(self, seed, server, collection):
        self.chance, self.server, self.intent = random.Random(seed), server, Intent()
        self.names = {"work": "work", "medical": "medical"}
        self.log, self.conversation, self.history = [], None, set()
        write(Path(), {file: f"The ledger has marked{n}word." for n, file in enumerate(FILES)})
        self.run("ingest", write(Path("other"), {"0.txt": "A ledger."}))
        self.mcp = build_server(CollectionRetriever(collection))
        self.watching = collection.watch()
        next(self.watching)

    def on_disk(self, path):
        top, *rest = Path(path).parts
        return Path(self.names[top], *rest)

    def run(self, *arguments):
        self.log.append(" ".join(map(str, arguments)))
        return ibid(*arguments)

    def ingest(self, path):
        assert self.run("ingest", self.on_disk(path)).code == 0
        self.intent.ingest(path)

    def remove(self, path):
        assert self.run("remove", self.on_disk(path)).code == 0
        self.intent.removed.add(path)
        self.intent.let_go(path)

    def exclude(self, path):
        top, _, rest = path.partition("/")
        assert self.run("ingest", self.on_disk(top), "--exclude", f"/{rest or 'none'}").code == 0
        self.intent.ingest(top)
        if rest:
            self.intent.excluded.add(path)
            self.intent.let_go(path)

    def ignore(self, path):
        if "/" in path:
            self.log.append(f"ignore {path}")
            with open(self.on_disk(path).with_name(".ibidignore"), "a") as file:
                print(f"/{Path(path).name}", file=file)
            self.intent.excluded.add(path)

    def rename(self, path):
        top = Path(path).parts[0]
        self.log.append(f"rename {top}")
        self.names[top] = self.on_disk(top).rename(f"{top}-{len(self.log)}").name
        self.intent.let_go(top)

    def watch(self, _):
        self.log.append("watch")
        write(Path("other"), {f"{len(self.log)}.txt": f"Ledger number {len(self.log)}."})
        next(self.watching)

    def ask(self, _):
        self.conversation, self.history = None, set()
        self.history = self.sent()
        assert self.history == self.intent.allows(), "; ".join(self.log)

    def ask_from(self, path):
        self.history = set()
        seen = self.sent("--from", self.on_disk(path))
        assert seen == self.intent.allows(path), "; ".join(self.log)
        if seen:
            self.conversation, self.history = path, seen
        else:
            self.ask(path)

    def resume(self, _):
        allowed = self.intent.allows(self.conversation)
        earlier = {file for file in self.history if not self.intent.keeps_out(file)}
        seen = self.sent("--continue")
        assert seen <= allowed | earlier, "; ".join(self.log)
        self.history |= seen

    def use_mcp(self, _):
        async def look():
            async with Client(self.mcp) as client:
                return [await client.call_tool(*call) for call in LOOKING]

        self.log.append("mcp")
        assert marked(str(asyncio.run(look()))) == self.intent.allows(), "; ".join(self.log)

    def sent(self, *flags):
        self.server.requests.clear()
        self.server.replies.clear()
        self.server.queue(Say(calls=LOOKING), "Noted.")
        self.run("ask", *flags, "What does the ledger have?")
        return marked("".join(seen.text for seen in self.server.requests))


@pytest.mark.parametrize("seed", range(2))
def test_no_text_outside_the_intended_scope_reaches_a_model(chat_server, seed):
    with Collection() as collection:
        user = User(seed, chat_server, collection)
        changes = [user.ingest] * 3 + [user.remove, user.exclude, user.ignore, user.rename]
        questions = [user.ask, user.ask_from, user.ask_from, user.resume, user.use_mcp]
        user.ingest("work")
        for _ in range(12):
            for actions in (changes, [user.watch, *changes], questions):
                user.chance.choice(actions)(user.chance.choice(PATHS))
        user.ask(None)
