"""The passages behind a turn: finding them, numbering them, and checking the answer by them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from assistant import prompts
from assistant.citations import check, find_marks
from assistant.conversation.conversation import Conversation
from assistant.conversation.messages import Citation, Turn
from assistant.quoting.confidence import looks_weak
from assistant.quoting.overview import documents_meant, wants_overview
from assistant.retrieval import CollectionRetriever, Retriever, Utterance
from assistant.tools.excerpts import opening
from assistant.tools.notes import Notes
from ingest.document import Passage
from ingest.errors import IbidError

RECENT_TURNS = 6


@dataclass(frozen=True, slots=True)
class Library:
    """Where passages come from."""

    retriever: Retriever | None
    notes: Notes | None
    limit: int

    def search(
        self, question: str, conversation: Conversation, within: Sequence[str]
    ) -> list[Passage]:
        """Blocks. A failure fails the turn, since an answer without passages would be a guess."""
        notes = self.notes.find(question) if self.notes else []
        if self.retriever is None:
            return notes
        history = list(_utterances(conversation))
        try:
            found = self.retriever.retrieve(question, history, limit=self.limit, within=within)
            found = [*self._openings(question, found, within), *found][: self.limit]
        except IbidError:
            raise
        except Exception as error:
            raise IbidError(f"The search failed, so nothing was answered: {error!r}") from error
        return [*notes, *found]

    def _openings(
        self, question: str, found: Sequence[Passage], within: Sequence[str]
    ) -> list[Passage]:
        """No search finds what a document is about, but its first lines usually say."""
        if not isinstance(self.retriever, CollectionRetriever) or not wants_overview(question):
            return []
        collection = self.retriever.collection
        sources = [passage.source for passage in found]
        if not sources:
            allowed = {each.source for each in collection.documents(self.retriever.within)}
            sources = [d.source for d in collection.documents(within) if d.source in allowed]
        sources = documents_meant(question, sources)
        collection.refresh(sources)
        return [p for source in sources for p in opening(source, collection.sections(source))]

    def caveat(self, question: str, passages: Sequence[Passage]) -> str:
        if self.retriever is None:
            return ""
        if not passages:
            return prompts.NO_PASSAGES
        is_weak = not wants_overview(question) and looks_weak(question, passages)
        return prompts.WEAK if is_weak else ""


class Sources:
    """Every passage that the model has been shown in this turn."""

    def __init__(self, conversation: Conversation) -> None:
        self.facts: list[str] = []
        """What tools said in their own words."""
        self._conversation = conversation
        self._from_tools: dict[int, Passage] = {}

    def number(self, passages: Sequence[Passage]) -> dict[int, Passage]:
        return dict(zip(self._conversation.number(passages), passages, strict=True))

    def show(self, passage: Passage) -> str:
        """A passage that a tool returned, as the model reads it."""
        [number] = self._conversation.number([passage])
        self._from_tools[number] = passage
        return prompts.show_passage(number, passage)

    def checked(self, turn: Turn, retrieved: Mapping[int, Passage]) -> Turn:
        """The turn with its citations, which may also name what an earlier turn cited."""
        remarks = [step.content for step in turn.steps if step.role == "assistant"]
        said = "\n\n".join([*remarks, turn.answer])
        known = {**retrieved, **self._from_tools}
        for number in {n for mark in find_marks(said) for n in mark.numbers} - known.keys():
            if passage := self._conversation.source(number):
                known[number] = passage

        recent = _recent(self._conversation)
        earlier_facts = [
            prompts.without_passages(step.content)
            for earlier in recent
            for step in earlier.steps
            if step.role == "tool" and not step.is_error
        ]
        asked = "\n".join(each.question for each in [*recent, turn])
        result = check(said, known, question=asked, tool_outputs=[*self.facts, *earlier_facts])
        return replace(
            turn,
            citations=tuple(Citation(c.number, c.passage, c.quote) for c in result.citations),
            unsupported=tuple(each.sentence for each in result.unsupported),
            reasons=tuple(each.reason for each in result.unsupported),
            sources=self._from_tools | {c.number: c.passage for c in result.citations},
        )


def _recent(conversation: Conversation) -> list[Turn]:
    return list(islice(conversation.newest_first(), RECENT_TURNS))[::-1]


def _utterances(conversation: Conversation) -> Iterator[Utterance]:
    for turn in _recent(conversation):
        files = tuple(dict.fromkeys(citation.passage.source for citation in turn.citations))
        if turn.question:
            yield Utterance("user", turn.question)
        if turn.answer:
            yield Utterance("assistant", turn.answer, files)
