"""The line editor: history, pasting and completion."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import PurePath
from typing import TYPE_CHECKING

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import completion_is_selected
from prompt_toolkit.history import History
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import create_output

from assistant.cli.chat.mentions import mention
from assistant.cli.chat.slash_commands import COMMANDS
from assistant.cli.options import complete_model
from assistant.cli.terminal.labels import short_path
from assistant.cli.terminal.output import note
from assistant.conversation.store import ConversationStore
from assistant.util.sanitise import safe
from ingest import IbidError

if TYPE_CHECKING:
    from assistant.retrieval import CollectionRetriever

Searched = Callable[[], "CollectionRetriever | None"]
"""Gives what the chat searches now, which /load can change."""

_HISTORY_LENGTH = 200
_MOST_COMPLETIONS = 200
_OPEN_MENTION = re.compile(r'(?<![^\s(])@(?:"([^"\n]*)|([^\s"]*))$')


def typed_lines(
    store: ConversationStore, retriever: Searched, load: Callable[[], None]
) -> Iterator[str]:
    """`load` is called once the first prompt is on its way, so that it cannot delay it."""
    session = PromptSession[str](
        [("bold ansicyan", "> ")],
        history=SavedQuestions(store),
        completer=ChatCompleter(store, retriever),
        complete_in_thread=True,
        key_bindings=_key_bindings(),
        prompt_continuation="  ",
        reserve_space_for_menu=5,
        output=create_output(sys.stderr),
    )

    def load_once(_: object) -> None:
        session.app.after_render -= load_once
        load()

    session.app.after_render += load_once
    while True:
        try:
            yield session.prompt()
        except KeyboardInterrupt:
            if not session.default_buffer.text:
                note("Ctrl-D or /exit leaves.")
        except EOFError:
            return


def _key_bindings() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    @keys.add("enter", filter=completion_is_selected)
    def accept_completion(event: KeyPressEvent) -> None:
        """A file's name is seldom the whole question, so Enter keeps it and does not send."""
        buffer = event.current_buffer
        if buffer.text.startswith("/") and not buffer.text.startswith("/search"):
            buffer.validate_and_handle()
        else:
            buffer.insert_text(" ")

    return keys


class SavedQuestions(History):
    """Earlier questions come from the conversations, so deleting one leaves no copy of it."""

    def __init__(self, store: ConversationStore) -> None:
        super().__init__()
        self._store = store

    def load_history_strings(self) -> Iterable[str]:
        with suppress(IbidError):  # A damaged store has been reported, and the chat goes on.
            conversations = (self._store.open(info.name) for info in self._store.list())
            turns = (turn for each in conversations for turn in each.newest_first())
            return dict.fromkeys(safe(turn.question) for turn in islice(turns, _HISTORY_LENGTH))
        return ()

    def store_string(self, string: str) -> None:
        """The turn is saved with its conversation."""


class ChatCompleter(Completer):
    def __init__(self, store: ConversationStore, retriever: Searched) -> None:
        self._store = store
        self._retriever = retriever

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        if text.startswith("/") and not text.startswith("/search "):
            yield from self._command(text)
        elif typed := _OPEN_MENTION.search(document.current_line_before_cursor):
            for name in islice(self._files(typed[1] or typed[2] or ""), _MOST_COMPLETIONS):
                yield Completion(mention(name), -len(typed[0]), display=name)

    def _command(self, text: str) -> Iterator[Completion]:
        name, space, argument = text.partition(" ")
        if not space:
            for command, (_, about) in COMMANDS.items():
                if command.startswith(name.lower()):
                    yield Completion(command, -len(name), display_meta=about)
            return
        choices = []
        if name == "/load":
            choices = [info.name for info in self._store.list()]
        elif name == "/model":
            choices = complete_model()
        for choice in choices:
            if choice.startswith(argument):
                yield Completion(choice, -len(argument))

    def _files(self, typed: str) -> Iterator[str]:
        """Each file by its name, or by its path if others share the name."""
        if not (retriever := self._retriever()):
            return
        documents = retriever.collection.documents(retriever.scope)
        paths = [PurePath(document.source) for document in documents]
        uses = Counter(path.name.casefold() for path in paths)
        for path in paths:
            name = path.name if uses[path.name.casefold()] == 1 else short_path(str(path))
            if typed.casefold() in name.casefold() and name == safe(name):
                yield name
