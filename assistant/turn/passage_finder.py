"""Find the passages for a question: those that a search gives, notes, and documents' openings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from assistant.analysis.confidence import looks_weak
from assistant.analysis.overview import wants_overview, writings_meant
from assistant.analysis.question_names import what_is_asked
from assistant.analysis.word_overlap import abridged
from assistant.conversation.conversation import Conversation
from assistant.messages import Turn
from assistant.retrieval import CollectionRetriever, Retriever, SearchResult, Utterance
from assistant.tools.notes import Notes
from assistant.turn import prompts
from assistant.turn.openings import with_openings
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
    ) -> SearchResult:
        """Blocks. A failure fails the turn, since an answer without passages would be a guess."""
        notes = self.notes.find(question) if self.notes else []
        try:
            found = self._retrieve(question, list(_utterances(conversation)), within)
        except IbidError:
            raise
        except Exception as error:
            raise IbidError(f"The search failed, so nothing was answered: {error!r}") from error
        return replace(found, passages=[*notes, *found.passages[: self.limit]])

    def _retrieve(
        self, question: str, history: Sequence[Utterance], within: Sequence[str]
    ) -> SearchResult:
        retriever, limit = self.retriever, self.limit
        if retriever is None:
            return SearchResult([])
        if not isinstance(retriever, CollectionRetriever):
            return SearchResult(retriever.retrieve(question, history, limit=limit, within=within))
        found = retriever.search(question, history, limit=limit, within=within)
        return with_openings(question, retriever.collection, found)

    def caveat(self, question: str, passages: Sequence[Passage]) -> str:
        if self.retriever is None:
            return ""
        if not passages:
            return prompts.NO_PASSAGES
        if names := dict.fromkeys(name for each in passages for name in each.unknown_names):
            return prompts.UNKNOWN_NAMES.format(names=" and ".join(names))
        if wants_overview(question) or writings_meant(question):
            return ""
        question = what_is_asked(abridged(question), [passage.identity for passage in passages[:1]])
        return prompts.WEAK if looks_weak(question, passages) else ""


def recent_turns(conversation: Conversation) -> list[Turn]:
    return list(islice(conversation.newest_first(), RECENT_TURNS))[::-1]


def _utterances(conversation: Conversation) -> Iterator[Utterance]:
    for turn in recent_turns(conversation):
        files = tuple(dict.fromkeys(citation.passage.source for citation in turn.citations))
        if turn.question:
            yield Utterance("user", turn.question)
        if turn.answer:
            yield Utterance("assistant", turn.answer, files)
