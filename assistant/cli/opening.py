"""Open the conversation, the model and the documents of `ask` and `chat`.

A conversation goes on with the model and the scope of its last turn. Only a flag changes either.
"""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import fields, replace
from typing import TYPE_CHECKING

from assistant.cli.options import AssistantOptions
from assistant.cli.startup import download_checker, open_collection, open_retriever, settled
from assistant.cli.terminal.answers import Show
from assistant.cli.terminal.errors import WrongUse
from assistant.cli.terminal.output import note, warn
from assistant.conversation.conversation import Conversation
from assistant.conversation.setup import Setup
from assistant.conversation.store import ConversationStore
from assistant.settings import Settings
from ingest import IbidError, Scope
from ingest.system.database import DamagedDatabase
from ingest.system.paths import resolved_paths

if TYPE_CHECKING:
    from assistant.cli.session import Session
    from assistant.retrieval import Retriever


def new_conversation(store: ConversationStore) -> Conversation:
    try:
        store.check()
    except DamagedDatabase as damage:
        warn(f"{damage} Until then, answers are not saved.")
        return Conversation()
    return store.new()


class Opener:
    """It keeps the conversations and the collections open until its block ends."""

    def __init__(self, options: AssistantOptions, *, is_chat: bool) -> None:
        if options.resume and options.conversation is not None:
            raise WrongUse("Give --continue or --conversation, not both.")
        if options.no_documents and options.from_paths:
            raise WrongUse("Give --from or --no-documents, not both.")
        if options.filter and options.no_documents:
            raise WrongUse("A filter chooses among documents, so it cannot go with --no-documents.")
        self._options = options
        self._is_chat = is_chat
        self._stack = ExitStack()
        self.store = self._stack.enter_context(ConversationStore())
        names = {setting.name for setting in fields(Settings)}
        self._settings = Settings.load(**{k: v for k, v in vars(options).items() if k in names})

    @contextmanager
    def session(self, show: Show = "everything", piped: str = "") -> Iterator["Session"]:
        with self._stack:
            conversation = self._continued()
            setup = conversation.setup if conversation else None
            settings = self._settings_for(setup)
            documents = self._documents(settings, setup, piped)

            if documents:
                download_checker(settings.chosen_model)

            from assistant.cli.session import Session  # Only now: the models load meanwhile.

            conversation = conversation or self.new_conversation()
            with Session(self._options, settings, documents, conversation, show) as session:
                yield session

    def take_up(self, session: "Session", conversation: Conversation) -> None:
        """Switch a running chat to another conversation."""
        if setup := conversation.setup:
            settings = self._settings_for(setup)
            documents = self._documents(settings, setup)
            session.assistant.choose(settings)
            session.assistant.documents = documents
        session.assistant.conversation = conversation

    def new_conversation(self) -> Conversation:
        return new_conversation(self.store)

    def _continued(self) -> Conversation | None:
        if self._options.conversation is not None:
            return self.store.open(self._options.conversation, create=True)
        latest = self.store.latest() if self._options.resume else None
        if self._options.resume and not latest:
            note("There is no conversation to continue, so this begins one.")
        return latest

    def _settings_for(self, setup: Setup | None) -> Settings:
        from assistant.providers.services import make_provider, start_loading

        settings = setup.applied_to(self._settings) if setup else self._settings
        is_remembered = settings.chosen_model != self._settings.chosen_model
        if setup and setup.scope and not self._options.collection:
            settings = replace(settings, collection=setup.scope.collection)
        settings = settled(settings, answers=True, yes=self._options.yes)
        try:
            make_provider(settings.chosen_model, settings)  # To fail before a long ingest.
        except IbidError as error:
            if not is_remembered:
                raise
            raise IbidError(
                f"The conversation was held with {settings.model}. {error} --model names another."
            ) from None
        if is_remembered:
            note(f"Going on with {settings.model}, as before. --model changes that.")
        start_loading(settings)
        return settings

    def _documents(
        self, settings: Settings, setup: Setup | None, piped: str = ""
    ) -> "Retriever | None":
        options = self._options
        if piped and options.filter:
            raise WrongUse("A filter chooses among documents, so it cannot go with piped text.")
        if piped:
            from assistant.retrieval import TextRetriever

            return self._stack.enter_context(closing(TextRetriever(piped)))
        if options.no_documents:
            return None
        earlier = setup and setup.scope
        scope = Scope(settings.collection, tuple(resolved_paths(options.from_paths or ())))
        is_remembered = not (options.collection or options.from_paths)
        if setup and is_remembered:
            if setup.without_collection and not options.filter:
                note("Going on without a collection, as before. --collection or --from gives one.")
                return None
            scope = earlier or scope
            if options.filter:
                scope = replace(scope, filters=())
            elif scope != Scope(self._settings.collection):
                note(f"Going on with {setup.documents_in_words()}, as before.")
        return open_retriever(
            self._stack.enter_context(open_collection(settings)),
            scope.filtered(options.filter),
            remembered=is_remembered,
            required=not (self._is_chat or options.workspace),
            finish=self._is_chat,
        )
