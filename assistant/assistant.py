"""The Assistant: documents, a model, tools and a conversation, put together."""

from collections.abc import AsyncGenerator, Generator, Iterable, Mapping, Sequence
from contextlib import aclosing
from functools import cache
from pathlib import Path
from typing import Any, Self

from assistant.conversation.conversation import Conversation
from assistant.conversation.export import handoff
from assistant.conversation.setup import Setup
from assistant.events import Event, Finished, Notice
from assistant.jobs.job import Allowance, Job, JobEvent, OnJobEvent
from assistant.jobs.review.table import Review
from assistant.jobs.tools import JobTools
from assistant.messages import Message, Turn, Usage
from assistant.providers import Provider
from assistant.providers.services import make_provider
from assistant.retrieval import CollectionRetriever, Retriever
from assistant.settings import Settings
from assistant.tools import Consent, Tool, ToolSet
from assistant.tools.hand_off import hand_off
from assistant.tools.workspace import Workspace
from assistant.turn import toolbox
from assistant.turn.model import Model
from assistant.turn.orchestrator import Orchestrator
from assistant.turn.passage_finder import PassageFinder
from assistant.turn.spending import Spending
from assistant.util.threads import in_thread, iterate_blocking, run_blocking, start_thread
from ingest import Collection, IbidError, Problem
from ingest.system.paths import Paths, listed_paths

LONGEST_QUESTION = 100_000
_CONNECTING = (
    "Set OPENAI_API_KEY, ANTHROPIC_API_KEY or OPENROUTER_API_KEY, or use --model ollama/NAME."
)
_QUOTING = f"No language model is connected, so this quotes the documents. {_CONNECTING}"


class Assistant:
    """Answers questions from documents, with checked citations.

    Args:
        documents: A collection or any retriever. With None it chats without retrieval.
        within: Files and folders to which every question is confined.
        model: A name such as `ollama/qwen3`, or a provider of your own. The default is the
            conversation's, and then that of the settings.
        instructions: The assistant's role, in place of the built-in one.
        history: Earlier messages, from which a conversation in memory is made.
        conversation: One to continue, such as a ConversationStore gives.
        tools: Functions, tools and tool sets to add.
        builtin_tools: Whether to offer the document, note, calculator, handoff and MCP tools.
        workspace: A folder or Workspace for the file tools.
        consent: Asked before a tool changes anything. Without it, the answer is no.
        max_rounds: Rounds of tool calls in one turn.
        settings: Everything else. The default is `Settings.load()`.
    """

    def __init__(
        self,
        documents: Collection | Retriever | None = None,
        *,
        within: Paths = (),
        model: str | Provider | None = None,
        instructions: str | None = None,
        history: Iterable[Message | Mapping[str, Any]] = (),
        conversation: Conversation | None = None,
        tools: Iterable[object] = (),
        builtin_tools: bool = True,
        workspace: str | Path | Workspace | None = None,
        consent: Consent | None = None,
        max_rounds: int | None = None,
        settings: Settings | None = None,
    ) -> None:
        if history and conversation:
            raise ValueError("Give either history or a conversation, not both.")
        named = model if isinstance(model, str) else None
        self._unsaid: list[str] = []
        if settings is None:
            settings = Settings.load(model=named)
            self._unsaid += settings.notices
        settings = settings.choosing(named)
        self.conversation = conversation or Conversation.from_messages(history)
        if model is None and (setup := self.conversation.setup):
            settings = setup.applied_to(settings)
        self.settings = settings
        self.instructions = instructions or settings.system
        self.consent = consent
        self.max_rounds = settings.max_rounds if max_rounds is None else max(max_rounds, 0)
        self._spending = Spending(settings.max_turns, settings.max_cost)
        self._models: dict[str | Provider, Model] = {}
        self._missing: set[Problem] = set()
        self.model = model or settings.chosen_model
        if self.model == "quote" and not (model or settings.model):
            self._unsaid.append(_QUOTING)

        self._within = listed_paths(within)
        self._has_builtin_tools = builtin_tools
        # A small context has room for only the first of the tools.
        self._document_tools, self._note_tools, self._whole_file_tools = (
            ToolSet(),
            ToolSet(),
            ToolSet(),
        )
        self._allowance = Allowance(consent)
        self.tools = ToolSet([self._document_tools])
        self.documents = documents
        self.tools.add(*([tools] if isinstance(tools, ToolSet) else tools))
        if isinstance(workspace, str | Path):
            workspace = Workspace(workspace, getattr(self.documents, "collection", None))
        if workspace is not None:
            self.tools.add(workspace)
        if builtin_tools:
            self.tools.add(*toolbox.general_tools(settings), self._note_tools, hand_off)
            self.tools.add(self._whole_file_tools)

    def ask(self, question: str, *, within: Paths = ()) -> Turn:
        """Answer, and add the turn to the conversation. `within` narrows this question's scope."""
        return run_blocking(self.ask_async(question, within=within))

    def stream(self, question: str, *, within: Paths = ()) -> Generator[Event, None, None]:
        """The turn's events, ending in Finished. Stopping before that cancels the turn."""
        return iterate_blocking(self.stream_async(question, within=within))

    async def ask_async(self, question: str, *, within: Paths = ()) -> Turn:
        """As `ask`, on the caller's event loop."""
        stream = self.stream_async(question, within=within)
        [turn] = [event.turn async for event in stream if isinstance(event, Finished)]
        return turn

    async def stream_async(
        self, question: str, *, within: Paths = ()
    ) -> AsyncGenerator[Event, None]:
        """As `stream`, on the caller's event loop."""
        if not (question := question.strip()):
            raise IbidError("The question is empty.")
        if len(question) > LONGEST_QUESTION:
            raise IbidError(
                f"A question may have {LONGEST_QUESTION:,} characters. Pipe long text in, or put "
                "it in a file and give --from."
            )
        self._spending.check()
        retriever = self._finder.retriever
        if retriever is None and not self._model.provider.is_language_model:
            raise IbidError(f"Chatting without documents needs a language model. {_CONNECTING}")
        paths = listed_paths(within)
        if not isinstance(retriever, CollectionRetriever):
            paths = paths or self._within
        conversation = await in_thread(lambda: self._conversation_in_scope(paths))
        while self._unsaid:
            yield Notice(self._unsaid.pop(0))
        tools, self._allowance = self.tools, Allowance(self.consent)
        if paths:
            tools = tools.with_replaced(
                self._document_tools, toolbox.document_tools(retriever, paths)
            ).with_replaced(self._whole_file_tools, self._tools_for_whole_files(paths))
        orchestrator = Orchestrator(
            model=self._model,
            conversation=conversation,
            finder=self._finder,
            tools=tools,
            consent=self.consent,
            role=self.instructions,
            max_rounds=self.max_rounds,
            usage_of_tools=lambda: self._allowance.used,
            notices_of_tools=self._allowance.notices,
        )
        async with aclosing(orchestrator.run(question, paths)) as events:
            async for event in events:
                while self._unsaid:
                    yield Notice(self._unsaid.pop(0))
                self._spending.turns += isinstance(event, Finished)
                yield event

    def summarize(
        self, name: str | Path | None = None, *, focus: str = "", on_event: OnJobEvent | None = None
    ) -> Turn:
        """Summarise all of a file, folder or glob in scope, or with no name all that is in scope.

        The summary is cited, checked and added to the conversation, as an answer is.
        """
        return run_blocking(self.summarize_async(name, focus=focus, on_event=on_event))

    async def summarize_async(
        self, name: str | Path | None = None, *, focus: str = "", on_event: OnJobEvent | None = None
    ) -> Turn:
        """As `summarize`, on the caller's event loop."""
        from assistant.jobs.summarize.summary_turn import summarize

        self._spending.check()
        async with self.job(on_event=on_event) as job:
            conversation = await in_thread(lambda: self._conversation_in_scope(()))
            while self._unsaid:
                job.note(self._unsaid.pop(0))
            turn = await summarize(job, conversation, str(name or ""), focus.strip())
        self._spending.turns += 1
        return turn

    def review(
        self,
        questions: str | Iterable[str],
        *,
        within: Paths = (),
        on_event: OnJobEvent | None = None,
    ) -> Review:
        """Put each question to each document. `on_event` hears the estimate and the progress."""
        return run_blocking(self.review_async(questions, within=within, on_event=on_event))

    async def review_async(
        self,
        questions: str | Iterable[str],
        *,
        within: Paths = (),
        on_event: OnJobEvent | None = None,
    ) -> Review:
        from assistant.jobs.review.run import review

        async with self.job(within, on_event) as job:
            return await review(job, questions)

    def job(self, within: Paths = (), on_event: OnJobEvent | None = None) -> Job:
        """What a job over whole files works with. It shares this Assistant's scope and limits."""
        return Job(self._collection_retriever().narrowed(within), self._model, on_event)

    def _tools_for_whole_files(self, within: Paths = ()) -> ToolSet:
        if not isinstance(self.documents, CollectionRetriever):
            return ToolSet()
        retriever = self.documents.narrowed(within)
        jobs = JobTools(retriever, lambda: Job(retriever, self._model, self._hear, self._allowance))
        return ToolSet([*toolbox.page_tools(retriever, self.settings), jobs])

    def _hear(self, event: JobEvent) -> None:
        if isinstance(event, Notice):
            self._unsaid.append(event.text)

    def _collection_retriever(self) -> CollectionRetriever:
        if not isinstance(self.documents, CollectionRetriever):
            raise IbidError("Work over whole files needs a collection.")
        return self.documents

    def _conversation_in_scope(self, within: Sequence[str]) -> Conversation:
        """What the model may see of it. Any change since the last turn is noted for the user."""
        retriever, conversation = self._finder.retriever, self.conversation
        searched = retriever if isinstance(retriever, CollectionRetriever) else None
        setup = Setup.of(self.model, self.settings, searched.scope if searched else None)
        if earlier := conversation.setup:
            self._unsaid += setup.changes_from(earlier)
        conversation.next_setup = setup
        if not (searched and searched.collection.exists()):
            return conversation
        if within and searched.collection.is_empty(searched.scope.narrowed(within)):
            raise IbidError(f"There is no document to ask about in {', '.join(within)}.")
        view = searched.collection.view(searched.scope)
        missing = set(view.missing())
        self._unsaid += [f"{each.source} {each.reason}." for each in missing - self._missing]
        self._missing = missing
        return conversation.withholding(cache(view.has_lost))

    @property
    def documents(self) -> Collection | Retriever | None:
        """What is searched. Assign a collection, a retriever or None to switch."""
        return self._finder.retriever

    @documents.setter
    def documents(self, documents: Collection | Retriever | None) -> None:
        if isinstance(documents, Collection):
            documents = CollectionRetriever(documents)
        if isinstance(documents, CollectionRetriever):
            documents = documents.narrowed(self._within)
            documents.warm_up()
        notes = toolbox.notes_for(documents, self.settings) if self._has_builtin_tools else None
        self._finder = PassageFinder(documents, notes, self.settings.passages)
        if self._has_builtin_tools:
            self._document_tools.replace_all(toolbox.document_tools(documents))
            self._note_tools.replace_all(notes or ToolSet())
            self._whole_file_tools.replace_all(self._tools_for_whole_files())

    @property
    def model(self) -> str:
        """The model's name. Assign a name or a provider to switch in mid-conversation."""
        return self._model.provider.name

    @model.setter
    def model(self, model: str | Provider) -> None:
        if model not in self._models:
            provider = make_provider(model, self.settings) if isinstance(model, str) else model
            self._models[model] = Model(provider, self.settings, self._spending)
        self._model = self._models[model]
        self._unsaid = [notice for notice in self._unsaid if notice != _QUOTING]

    def choose(self, settings: Settings) -> None:
        """Switch to the model that other settings choose, at the server that they give it."""
        self._models[settings.chosen_model] = Model(
            make_provider(settings.chosen_model, settings), settings, self._spending
        )
        self.settings, self.model = settings, settings.chosen_model

    @property
    def spent(self) -> Usage:
        """All that this Assistant has used, in failed turns too."""
        return self._spending.usage

    @property
    def limit_reached(self) -> str | None:
        """Why the next question would raise LimitReached, if it would."""
        return self._spending.limit_reached

    def handoff(self, note: str = "") -> Path:
        """Write a Markdown brief of the conversation for a person, and return its path."""
        return handoff.write(self.conversation.name, self.conversation.turns, note)

    def warm_up(self) -> None:
        """Return at once, and load what the first question will need meanwhile."""
        start_thread(self._model.warm_up)

    def list_tools(self) -> list[Tool]:
        """The tools on offer, once any MCP servers have started."""
        return run_blocking(self.list_tools_async())

    async def list_tools_async(self) -> list[Tool]:
        self._unsaid += await self.tools.start()
        return list(self.tools)

    def close(self) -> None:
        """End connections and MCP servers. A collection stays open for its owner to close."""
        run_blocking(self.close_async())

    async def close_async(self) -> None:
        await in_thread(self.tools.close)
        for model in self._models.values():
            await model.provider.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close_async()
