"""Put a typed question to the assistant, or the last one again."""

from dataclasses import dataclass

from assistant.cli.chat.mentions import resolve_mentions
from assistant.cli.hints import note_better_command
from assistant.cli.session import Session
from assistant.cli.terminal.answers import note_usage
from assistant.cli.terminal.keyboard import without_echo
from assistant.cli.terminal.output import note, one_line
from assistant.conversation.conversation import Conversation
from assistant.retrieval import CollectionRetriever
from ingest import IbidError


@dataclass(frozen=True, slots=True)
class _Asked:
    line: str
    conversation: Conversation
    position: int
    """How many turns came before its first answer."""
    has_mentions: bool = True
    """A saved question has lost its @ signs, so any that it still has are plain text."""


class Asker:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._assistant = session.assistant
        self._last: _Asked | None = None
        self.has_failed = False
        """Whether the latest question went without an answer."""

    def retriever(self) -> CollectionRetriever | None:
        documents = self._assistant.documents
        return documents if isinstance(documents, CollectionRetriever) else None

    def ask(self, line: str) -> None:
        conversation = self._assistant.conversation
        self._last = _Asked(line, conversation, len(conversation))
        self._put(self._last)

    def retry(self) -> None:
        """The model does not see the earlier answers to it, and they stay saved."""
        conversation = self._assistant.conversation
        if not (self._last and self._last.conversation is conversation):
            if not (turn := conversation.last_turn):
                raise IbidError("Nothing has been asked yet.")
            self._last = _Asked(turn.question, conversation, len(conversation) - 1, False)
        note(f"Asking again: {one_line(self._last.line, 200)}")
        self._assistant.conversation = conversation.before(self._last.position)
        try:
            self._put(self._last)
        finally:
            self._assistant.conversation = conversation

    def _put(self, asked: _Asked) -> None:
        self.has_failed = True
        retriever = self.retriever() if asked.has_mentions else None
        question, files = resolve_mentions(asked.line, retriever) if retriever else (asked.line, [])
        with without_echo():
            turn = self._session.ask(question, files)
        note_usage(turn)
        note_better_command(turn)
        self.has_failed = False
