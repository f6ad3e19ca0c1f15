"""Read a line, run the command or ask the question, and go on whatever happens."""

from collections.abc import Iterator

from assistant.cli.chat.mentions import resolve_mentions
from assistant.cli.chat.slash_commands import Commands
from assistant.cli.opening import Opener
from assistant.cli.session import Session
from assistant.cli.terminal.answers import note_usage, print_question
from assistant.cli.terminal.errors import report_failure
from assistant.cli.terminal.keyboard import without_echo
from assistant.cli.terminal.labels import count, short_path
from assistant.cli.terminal.output import ReaderLeft, Styled, err, note, out
from assistant.cli.terminal.stdin import is_interactive, piped_lines
from assistant.errors import LimitReached
from assistant.retrieval import CollectionRetriever


class Chat:
    def __init__(self, session: Session, opener: Opener) -> None:
        self._session = session
        self._assistant = session.assistant
        self._store = opener.store
        self._commands = Commands(session, opener)
        self._interactive = is_interactive()
        self._last_answered = True

    def run(self) -> bool:
        """Return False if the last question of a piped script failed."""
        for line in self._typed() if self._interactive else piped_lines():
            if line := line.strip():
                self._take(line)
            if self._commands.leaving:
                break
            if limit := self._assistant.limit_reached:
                note(limit)
                break
        conversation = self._assistant.conversation
        if self._interactive and len(conversation):
            note(f"Saved as {conversation.name}. `ibid chat --continue` takes it up again.")
        return self._interactive or self._last_answered

    def _take(self, line: str) -> None:
        try:
            if line.startswith("/"):
                self._commands.run(line)
            else:
                self._ask(line)
        except ReaderLeft:
            raise
        except KeyboardInterrupt:
            if not self._interactive:
                raise
            note("Cancelled.")
        except LimitReached:
            pass  # `run` says so.
        except Exception as error:
            report_failure(error)
        (err if self._interactive else out).line()

    def _ask(self, line: str) -> None:
        self._last_answered = False
        if not self._interactive and out.is_terminal:
            print_question(err, line)
        retriever = self._retriever()
        question, files = resolve_mentions(line, retriever) if retriever else (line, [])
        with without_echo():
            note_usage(self._session.ask(question, files))
        self._last_answered = True

    def _typed(self) -> Iterator[str]:
        from assistant.cli.chat.line_editor import typed_lines

        self._greet()
        return typed_lines(self._store, self._retriever, self._assistant.warm_up)

    def _retriever(self) -> CollectionRetriever | None:
        documents = self._assistant.documents
        return documents if isinstance(documents, CollectionRetriever) else None

    def _greet(self) -> None:
        if not (retriever := self._retriever()):
            about = "no documents"
        elif paths := retriever.scope.bounds:
            about = ", ".join(map(short_path, paths))
        else:
            about = f"collection {retriever.collection.name}"
        err.line(Styled("ibid", "bold"), f" with {self._assistant.model}, on {about}")
        conversation = self._assistant.conversation
        if turns := len(conversation):
            note(f"Continuing {conversation.name} after {count(turns, 'turn')}; see /history.")
        note("/help lists commands, @file narrows a question, Ctrl-D leaves.")
        err.line()
