"""Find the passages for a question: those that a search gives, notes, and documents' openings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from assistant.analysis.confidence import looks_weak
from assistant.analysis.overview import documents_meant, wants_overview
from assistant.analysis.question_names import what_is_asked
from assistant.analysis.word_overlap import abridged
from assistant.conversation.conversation import Conversation
from assistant.messages import Turn
from assistant.retrieval import CollectionRetriever, Retriever, Utterance
from assistant.tools.excerpts import opening
from assistant.tools.notes import Notes
from assistant.turn import prompts
from ingest import IbidError, Passage

RECENT_TURNS = 6


@dataclass(frozen=True, slots=True)
class PassageFinder:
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
        scope, _ = self.retriever.scope_for(question, within)
        sources = [p.source for p in found] or [d.source for d in collection.documents(scope)]
        if not (meant := documents_meant(question, sources)):
            return []
        current = {each.source for each in collection.current_documents(scope.narrowed(meant))}
        sources = [source for source in meant if source in current]
        view = collection.view(scope)
        openings: list[Passage] = []
        for source in sources:
            shown = (s for s in collection.sections(source) if view.shows(source, s.place.part))
            openings += opening(source, shown)
        return view.identified(openings)

    def understood(self, question: str, within: Sequence[str]) -> str:
        """Blocks. A sentence on the sender or period to which the question held the search."""
        if not isinstance(self.retriever, CollectionRetriever):
            return ""
        return self.retriever.scope_for(question, within)[1]

    def caveat(self, question: str, passages: Sequence[Passage]) -> str:
        if self.retriever is None:
            return ""
        if not passages:
            return prompts.NO_PASSAGES
        if names := dict.fromkeys(name for each in passages for name in each.unknown_names):
            return prompts.UNKNOWN_NAMES.format(names=" and ".join(names))
        question = what_is_asked(abridged(question), [passage.identity for passage in passages[:1]])
        is_weak = not wants_overview(question) and looks_weak(question, passages)
        return prompts.WEAK if is_weak else ""


def recent_turns(conversation: Conversation) -> list[Turn]:
    return list(islice(conversation.newest_first(), RECENT_TURNS))[::-1]


def _utterances(conversation: Conversation) -> Iterator[Utterance]:
    for turn in recent_turns(conversation):
        files = tuple(dict.fromkeys(citation.passage.source for citation in turn.citations))
        if turn.question:
            yield Utterance("user", turn.question)
        if turn.answer:
            yield Utterance("assistant", turn.answer, files)
