"""Have a model take notes on parts, and on its notes, until they fit in one request."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from itertools import groupby
from typing import TypeVar

from assistant.errors import ContextOverflow, LimitReached, ProviderError
from assistant.jobs.job import Job
from assistant.jobs.results import result_key
from assistant.jobs.summarize import summary_prompts
from assistant.jobs.summarize.cutting import PASSAGE_BYTES, passages_of
from assistant.jobs.summarize.material import Material, located, named
from assistant.jobs.summarize.pieces import Piece, in_parts, notes_on, piece_of, shown
from assistant.messages import Message
from assistant.providers import Request
from assistant.turn import prompts
from assistant.turn.exchange import MOST_OVERFLOWS
from assistant.util.threads import in_thread
from ingest import Passage, Problem

T = TypeVar("T")

PART_TOKENS = 12_000
"""Smaller parts are read more closely and side by side, and an edit costs less."""
LEAST_ROOM = 200
TOKENS_PER_WORD = 2
"""Of notes, with their citation marks."""
FEWEST_WORDS = 25
EXTRA_TOKENS = 0.28
"""As a share of the text: labels, instructions, and reading the notes again."""
NOTE_SHARES = 0.04, 0.1
MERGED_SHARE = 0.25
"""Of notes that are condensed again."""
KEPT = "Finished parts are kept, so asking again costs only the rest."


class Condenser:
    """One attempt, with the model's budget as it then stands."""

    def __init__(self, job: Job, material: Material, focus: str) -> None:
        """Blocks."""
        self.job = job
        self.focus = focus
        self.passages: list[Passage] = []
        self.pieces: list[Piece] = []
        self.is_original = True
        """The pieces are still the documents' own words."""
        self.refused = 0
        """The size of a request that proved too long."""
        self._failed: list[Problem] = []
        self._digests = {document.source: document.digest for document, _ in material.texts}
        self._room = min(self.room_beside(summary_prompts.NOTE), PART_TOKENS)
        if self._room < LEAST_ROOM:
            raise ProviderError(
                "The model's context is too small for a summary. Shorten the focus, or raise the "
                "context_tokens setting."
            )
        longest = min(PASSAGE_BYTES, self._room * 2 // 3)
        for document, sections in material.texts:
            for passage, header in passages_of(document.source, sections, longest):
                self.pieces.append(piece_of(passage, header, len(self.passages)))
                self.passages.append(passage)

    @property
    def left_out(self) -> list[str]:
        return [*named(self._failed), KEPT] if self._failed else []

    def room_beside(self, instructions: str) -> int:
        return self.job.model.budget.prompt - self.job.size(self.request(instructions, []))

    def request(self, instructions: str, pieces: Sequence[Piece]) -> Request:
        text = prompts.fence("passage" if self.is_original else "summary", shown(pieces))
        if self.focus:
            text += "\n" + summary_prompts.FOCUS.format(focus=self.focus)
        return self.request_of(instructions, [Message("user", text)])

    def request_of(self, instructions: str, messages: Sequence[Message]) -> Request:
        sent = self.job.size(Request(system=instructions, messages=messages, max_tokens=0))
        longest = self.job.model.budget.reply_after(sent)
        return Request(system=instructions, messages=messages, max_tokens=longest)

    async def condense(self, room: int) -> None:
        """Make `pieces` fit in so many tokens."""
        while (size := await in_thread(self._size)) > room:
            parts = await in_thread(lambda: in_parts(self.pieces, self._room, self.job.count))
            requests = await in_thread(lambda: [self._note_request(part) for part in parts])  # noqa: B023
            await self.announce(requests)
            label = "Summarising parts" if self.is_original else "Merging parts"
            results = await self.job.each(label, map(self._notes, parts, requests))
            if all(isinstance(result, ProviderError) for result in results):
                raise next(result for result in results if isinstance(result, ProviderError))
            self.pieces = [each for each in results if isinstance(each, Piece) and each.text]
            if not self.is_original and self._size() > size * 0.9:
                raise ProviderError(
                    f"{self.job.model.provider.name} does not shorten its notes, so they cannot be "
                    "merged. Raise the context_tokens setting, or use another model."
                )
            self.is_original = False

    async def announce(self, requests: Sequence[Request]) -> None:
        """The first requests are nearly all of the cost."""
        if self.is_original:
            new = [each for each in requests if self.job.results.get(self._key(each)) is None]
            await self.job.announce([self.job.size(each) for each in new])

    async def reply(self, request: Request, pieces: Sequence[Piece]) -> str:
        """The model's, or the one that it gave to the same request before."""
        key = self._key(request)
        if (kept := self.job.results.get(key)) is not None:
            return str(kept)
        try:
            reply = await self.job.send(request)
        except ContextOverflow:
            self.refused = self.job.size(request)
            raise
        except LimitReached as limit:
            raise LimitReached(f"{limit} {KEPT}") from None
        if reply.cut_short:
            raise ProviderError("The reply was cut short. Raise the reply_tokens setting.")
        if not (text := reply.message.content.strip()):
            raise ProviderError(f"{self.job.model.provider.name} gave an empty reply.")
        texts: dict[str, list[str]] = defaultdict(list)
        for passage in self._covered(pieces):
            texts[self._digests[passage.source]].append(passage.text)
        await in_thread(lambda: self.job.results.put(key, text, texts))
        return text

    def says_nothing(self, reply: str) -> bool:
        return bool(self.focus) and reply.strip("*. ").upper() == summary_prompts.NOTHING

    async def _notes(self, part: Sequence[Piece], request: Request) -> Piece | ProviderError:
        try:
            reply = await self.reply(request, part)
        except ContextOverflow:
            raise
        except ProviderError as error:
            for source, run in groupby(self._covered(part), lambda passage: passage.source):
                self._failed.append(Problem(located(source, [p.place for p in run]), str(error)))
            return error
        return notes_on(part, "" if self.says_nothing(reply) else reply)

    def _note_request(self, part: Sequence[Piece]) -> Request:
        """The notes may be as long as what the labels and the instructions leave of the extra."""
        text = sum(self.job.count(piece.text) for piece in part)
        spare = text * (1 + EXTRA_TOKENS) - self.job.size(self.request(summary_prompts.NOTE, part))
        least, most = (text * share for share in NOTE_SHARES)
        notes = min(max(spare / 2, least), most) if self.is_original else text * MERGED_SHARE
        words = max(
            int(min(notes, self.job.model.budget.reply / 2) / TOKENS_PER_WORD), FEWEST_WORDS
        )
        return self.request(summary_prompts.NOTE.format(words=words), part)

    def _size(self) -> int:
        return self.job.count(shown(self.pieces))

    def _covered(self, pieces: Sequence[Piece]) -> list[Passage]:
        return [self.passages[position] for piece in pieces for position in piece.covers]

    def _key(self, request: Request) -> str:
        said = [message.content for message in request.messages]
        return result_key(self.job.model.provider.name, request.system, said)


async def within_window(
    job: Job, material: Material, focus: str, attempt: Callable[[Condenser], Awaitable[T]]
) -> T:
    """Begin again with smaller parts each time that the server refuses a request's length."""
    overflows = 0
    while True:
        condenser = await in_thread(lambda: Condenser(job, material, focus))
        try:
            return await attempt(condenser)
        except ContextOverflow as overflow:
            if (overflows := overflows + 1) > MOST_OVERFLOWS:
                raise
            job.model.shrink(overflow, condenser.refused)
            job.note("That was more than the model can read. Trying with smaller parts.")
