"""The commands that begin with a slash. None of them is sent to the model."""

import difflib
import re
from itertools import islice
from pathlib import Path

from assistant.cli.chat import clipboard
from assistant.cli.chat.asking import Asker
from assistant.cli.chat.mentions import resolve_mentions
from assistant.cli.commands.conversations import print_conversations
from assistant.cli.commands.exporting import export_to
from assistant.cli.commands.open_source import show_source
from assistant.cli.commands.search import find_passages, print_results
from assistant.cli.opening import Opener
from assistant.cli.session import Session
from assistant.cli.startup import download_checker
from assistant.cli.terminal.answers import print_sources, print_transcript
from assistant.cli.terminal.labels import count, file_link, print_passage, print_terms
from assistant.cli.terminal.output import one_line, out
from ingest import IbidError

PASSAGES_SHOWN = 5

# Each is carried out by the method of its name.
COMMANDS = {
    "/help": ("", "List the commands"),
    "/sources": ("[N]", "The last answer's sources, or source N in full"),
    "/open": ("[N]", "Show source N on its page, with the quoted words marked"),
    "/search": ("WORDS", "Find passages, without asking the model"),
    "/retry": ("", "Ask the last question again"),
    "/copy": ("", "Copy the last answer, with its sources"),
    "/history": ("", "Show this conversation"),
    "/new": ("[NAME]", "Begin another conversation"),
    "/clear": ("", "Clear the screen and begin afresh; what was said stays saved"),
    "/save": ("[NAME]", "Name this conversation; each answer is saved anyway"),
    "/load": ("NAME", "Take up a saved conversation"),
    "/conversations": ("", "List the saved conversations"),
    "/export": ("[FILE]", "Write this conversation as .md, .html or .json"),
    "/model": ("[MODEL]", "Show the model, or switch to another"),
    "/usage": ("", "Tokens and cost"),
    "/tools": ("", "What the model can use"),
    "/handoff": ("[NOTE]", "Write a brief for a person who takes over"),
    "/exit": ("", "Leave"),
    "/quit": ("", "Leave"),
}
KEYS = [
    ("@file", "Confine a question to a file or folder"),
    ("Tab", "Complete a command or a file's name"),
    ("Alt-Enter", "Start a new line"),
    ("Ctrl-C", "Cancel the answer"),
    ("Ctrl-D", "Leave"),
]


class Commands:
    def __init__(self, session: Session, opener: Opener, asker: Asker) -> None:
        self._asker = asker
        self._session = session
        self._assistant = session.assistant
        self._opener = opener
        self._store = opener.store
        self.leaving = False

    def run(self, line: str) -> None:
        name, *arguments = line.split(maxsplit=1)
        name = name.lower()
        if name not in COMMANDS:
            near = difflib.get_close_matches(name, COMMANDS, n=1)
            hint = f"Did you mean {near[0]}?" if near else "/help lists them."
            raise IbidError(f"Unknown command {one_line(name, 40)}. {hint}")
        takes, _ = COMMANDS[name]
        if (arguments and not takes) or (not arguments and takes[:1].isalpha()):
            raise IbidError(f"Usage: {name} {takes}")
        getattr(self, name[1:])(*arguments)

    def help(self) -> None:
        rows = [(f"{name} {takes}", about) for name, (takes, about) in COMMANDS.items()]
        print_terms(rows)
        out.line()
        print_terms(KEYS)

    def sources(self, number: str = "") -> None:
        conversation = self._assistant.conversation
        if not number:
            turn = conversation.last_turn
            if turn and turn.citations:
                print_sources(turn)
            else:
                out.line(
                    "The last answer cites nothing." if turn else "Nothing has been asked yet."
                )
            return
        wanted = int(match[1]) if (match := re.fullmatch(r"\[?(\d{1,9})]?", number)) else 0
        if not (passage := conversation.source(wanted)):
            raise IbidError(f"This conversation has no source {one_line(number, 20)}.")
        spans = (
            citation.span
            for turn in conversation.newest_first()
            for citation in turn.citations
            if citation.number == wanted
        )
        print_passage(out, f"[{wanted}]", passage, islice(spans, 1))

    def open(self, number: str = "") -> None:
        show_source(self._assistant.conversation, number)

    def search(self, words: str) -> None:
        if not (retriever := self._asker.retriever()):
            raise IbidError("This chat has no documents to search.")
        query, files = resolve_mentions(words, retriever)
        print_results(query, find_passages(retriever, query, PASSAGES_SHOWN, files))

    def retry(self) -> None:
        self._asker.retry()

    def copy(self) -> None:
        if not (turn := self._assistant.conversation.last_turn):
            raise IbidError("Nothing has been answered yet, so there is nothing to copy.")
        out.line(clipboard.copy(clipboard.with_sources(turn)))

    def history(self) -> None:
        if turns := self._assistant.conversation.turns:
            print_transcript(turns)
        else:
            out.line("Nothing has been asked yet.")

    def new(self, name: str = "") -> None:
        earlier, fresh = self._assistant.conversation, self._opener.new_conversation()
        if name:
            fresh.rename(name)
        self._assistant.conversation = fresh
        saved = f" The last one is saved as {earlier.name}." if len(earlier) else ""
        out.line(f"Began a new conversation.{saved}")

    def clear(self) -> None:
        if out.is_terminal:
            out.console.clear()
        self.new()

    def save(self, name: str = "") -> None:
        conversation = self._assistant.conversation
        if name:
            conversation.rename(name)
        state = "Saved" if len(conversation) else "The first answer will be saved"
        out.line(f"{state} as {conversation.name}.")

    def load(self, name: str) -> None:
        self._opener.take_up(self._session, conversation := self._store.open(name))
        out.line(f"Loaded {conversation.name}, {count(len(conversation), 'turn')}; see /history.")

    def conversations(self) -> None:
        print_conversations(self._store.list())

    def export(self, file: str = "") -> None:
        conversation = self._assistant.conversation
        if not len(conversation):
            raise IbidError("Nothing has been asked yet, so there is nothing to export.")
        name = re.sub(r"[^\w-]+", "-", conversation.name)
        path = Path(file.strip("\"'") or f"{name}.md").expanduser().absolute()
        if path.exists():
            raise IbidError(f"{path} exists already. Give another name: /export FILE")
        export_to(conversation, path)
        out.line("Exported to ", file_link(str(path)))

    def model(self, name: str = "") -> None:
        if name:
            self._assistant.model = name
            if self._assistant.documents:
                download_checker(self._assistant.model)
            self._assistant.warm_up()
        out.line(f"The model is {'now ' if name else ''}{self._assistant.model}.")

    def usage(self) -> None:
        conversation = self._assistant.conversation
        rows = [("Last turn", turn.usage)] if (turn := conversation.last_turn) else []
        rows += [("This conversation", conversation.usage), ("This run", self._assistant.spent)]
        print_terms([(label, str(usage)) for label, usage in rows])

    def tools(self) -> None:
        tools = self._session.runner.run(self._assistant.list_tools_async())
        print_terms([(t.name, one_line(t.description).split(". ")[0].rstrip(".")) for t in tools])

    def handoff(self, note: str = "") -> None:
        out.line("Wrote a brief to ", file_link(str(self._assistant.handoff(note))))

    def exit(self) -> None:
        self.leaving = True

    quit = exit
