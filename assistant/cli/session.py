"""An Assistant made from the options of `ask` or `chat`, and the loop that it runs on."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import asdict
from typing import TYPE_CHECKING, Self

from assistant import events
from assistant.assistant import Assistant
from assistant.cli.options import AssistantOptions
from assistant.cli.terminal.answers import Show, TurnView
from assistant.cli.terminal.consent import ConsentPrompt
from assistant.conversation.conversation import Conversation
from assistant.messages import Turn
from assistant.retrieval import Retriever
from assistant.settings import Settings

if TYPE_CHECKING:
    from assistant.evaluation.questions import Question


class Session:
    """The loop runs on the main thread, where Ctrl-C cancels a turn even at a consent prompt."""

    def __init__(
        self,
        options: AssistantOptions,
        settings: Settings,
        documents: Retriever | None,
        conversation: Conversation | None = None,
        show: Show = "everything",
    ) -> None:
        self.runner = asyncio.Runner()
        self._view = TurnView(show, verbose=options.verbose)
        self._turn: asyncio.Task[object] | None = None
        self.assistant = Assistant(
            documents,
            conversation=conversation,
            workspace=options.workspace,
            consent=ConsentPrompt(options.yes, self._view.pause, self._cancel),
            settings=settings,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.runner:
            self.runner.run(self.assistant.close_async())

    def ask(self, question: str, within: Sequence[str] = ()) -> Turn:
        """Show a turn as it happens. Raises KeyboardInterrupt if it is cancelled."""
        try:
            return self.runner.run(self._show_turn(question, within))
        except asyncio.CancelledError:
            raise KeyboardInterrupt from None
        finally:
            self._view.pause()

    def ask_apart(self, question: "Question") -> Turn:
        """Answer after the question's own history, in a conversation that is not saved."""
        self.assistant.conversation = Conversation.from_messages(map(asdict, question.history))
        return self.ask(question.question)

    async def _show_turn(self, question: str, within: Sequence[str]) -> Turn:
        self._turn = asyncio.current_task()
        async with aclosing(self.assistant.stream_async(question, within=within)) as stream:
            async for event in stream:
                self._view.show(event)
        assert isinstance(event, events.Finished)
        return event.turn

    def _cancel(self) -> None:
        if self._turn:
            self._turn.cancel()
