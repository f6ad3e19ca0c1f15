"""Read a line, run the command or ask the question, and go on whatever happens."""

from collections.abc import Iterator

from assistant.cli.chat.asking import Asker
from assistant.cli.chat.slash_commands import Commands
from assistant.cli.opening import Opener
from assistant.cli.session import Session
from assistant.cli.terminal.answers import print_question
from assistant.cli.terminal.errors import report_failure
from assistant.cli.terminal.labels import count, short_path
from assistant.cli.terminal.output import ReaderLeft, Styled, err, note, out
from assistant.cli.terminal.stdin import is_interactive, piped_lines
from assistant.errors import LimitReached


class Chat:
    def __init__(self, session: Session, opener: Opener) -> None:
        self._assistant = session.assistant
        self._store = opener.store
        self._asker = Asker(session)
        self._commands = Commands(session, opener, self._asker)
        self._interactive = is_interactive()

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
        return self._interactive or not self._asker.has_failed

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
        if not self._interactive and out.is_terminal:
            print_question(err, line)
        self._asker.ask(line)

    def _typed(self) -> Iterator[str]:
        from assistant.cli.chat.line_editor import typed_lines

        self._greet()
        return typed_lines(self._store, self._asker.retriever, self._assistant.warm_up)

    def _greet(self) -> None:
        if not (retriever := self._asker.retriever()):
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
