"""Cells by a language model: one request for a document's questions, checked and kept."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from assistant.citations import find_marks
from assistant.citations.markers import written
from assistant.errors import ContextOverflow, LimitReached, ProviderError
from assistant.jobs.job import Job
from assistant.jobs.review import prompts
from assistant.jobs.review.documents import DocumentText, Shelf
from assistant.jobs.review.kept_cells import KeptCells
from assistant.jobs.review.table import Cell
from assistant.messages import Message, Verdict
from assistant.providers import Request
from assistant.turn.exchange import MOST_OVERFLOWS
from assistant.util.threads import in_thread
from ingest import DocumentInfo, Passage
from ingest.system.paths import tail_of

TOKENS_FOR_ANSWER = 60
MOST_QUESTIONS_AT_ONCE = 25
SHARE_FOR_PASSAGES = 0.9
"""The rest is for the first reply and an objection to it."""


async def asked_cells(
    job: Job, shelf: Shelf, documents: Sequence[DocumentInfo]
) -> list[list[Cell]]:
    """Copies of a file are asked about once."""
    readings = {each.digest: Reading(job, shelf, each) for each in reversed(documents)}
    in_order = [readings[digest] for digest in dict.fromkeys(each.digest for each in documents)]
    sizes = []
    for done, reading in enumerate(in_order):
        job.progress("Measuring", done, len(in_order))
        sizes += await in_thread(reading.plan)
    expected = TOKENS_FOR_ANSWER * min(len(shelf.questions), MOST_QUESTIONS_AT_ONCE)
    await job.announce(sizes, expected)
    places = asyncio.Semaphore(2 * job.model.settings.concurrency)  # Each holds its text.
    await job.each("Reviewing", (each.run(places) for each in in_order))
    return [readings[each.digest].cells_for(each.source) for each in documents]


class Reading:
    """One document's cells.

    One that is too long for a request is sent in parts, with the likeliest passages first. A
    question stops at the part that answers it, so only an empty cell needs all of them.
    """

    def __init__(self, job: Job, shelf: Shelf, document: DocumentInfo) -> None:
        self._job = job
        self._shelf = shelf
        self._document = document
        self._cells: dict[str, Cell] = {}

    def plan(self) -> list[int]:
        """Blocks. Take the kept cells, and give the sizes of the requests for the rest."""
        text = self._shelf.text_of(self._document)
        self._cells = KeptCells(self._job, text).finished(self._shelf.questions)
        sizes = []
        for questions in self._batches():
            left = self._in_order(text, questions)
            while left:
                request, _, left = self._request(text, questions, left)
                sizes.append(self._job.size(request))
        return sizes

    async def run(self, places: asyncio.Semaphore) -> None:
        for questions in list(self._batches()):
            try:
                async with places:
                    await self._read(questions)
            except (LimitReached, ProviderError) as error:
                self._job.note(str(error))
                reason = "the limit was reached" if isinstance(error, LimitReached) else str(error)
                for question in questions:
                    self._cells.setdefault(question, Cell(question, "failed", reason=reason))

    def cells_for(self, source: str) -> list[Cell]:
        cells = []
        for cell in map(self._cells.__getitem__, self._shelf.questions):
            own = (
                replace(each, number=number, passage=replace(each.passage, source=source))
                for number, each in enumerate(cell.citations, 1)
            )
            cells.append(replace(cell, citations=tuple(own)))
        return cells

    def _batches(self) -> Iterator[list[str]]:
        """As many questions as a reply has room for, and as leave most room for the passages."""
        budget, count = self._job.model.budget, self._job.count
        most = min(MOST_QUESTIONS_AT_ONCE, max(budget.reply // (2 * TOKENS_FOR_ANSWER), 1))
        batch: list[str] = []
        for question in (each for each in self._shelf.questions if each not in self._cells):
            if batch and (len(batch) == most or sum(map(count, batch)) > budget.prompt // 5):
                yield batch
                batch = []
            batch.append(question)
        if batch:
            yield batch

    async def _read(self, questions: list[str]) -> None:
        job, overflows = self._job, 0
        text = await in_thread(lambda: self._shelf.text_of(self._document))
        if not text.passages:
            raise ProviderError(f"{tail_of(self._document.source)} changed during the review.")
        kept = KeptCells(job, text)
        left = await in_thread(lambda: self._in_order(text, questions))
        while questions and left:
            request, passages, rest = self._request(text, questions, left)
            try:
                found = await self._answers(request, questions, passages, kept)
            except ContextOverflow as overflow:
                if (overflows := overflows + 1) > MOST_OVERFLOWS:
                    raise
                if job.size(request) <= job.model.budget.prompt:  # No other has shrunk it yet.
                    job.model.shrink(overflow, job.size(request))
                continue
            for cell in found:
                if cell.state != "absent" or not rest:
                    self._cells[cell.question] = kept.keep(cell)
            questions, left = [each for each in questions if each not in self._cells], rest

    def _in_order(self, text: DocumentText, questions: Sequence[str]) -> list[int]:
        """The opening, then each question's best passage, then each one's next best."""
        if not self._request(text, questions, whole := list(range(len(text.passages))))[2]:
            return whole
        rankings = self._shelf.rankings(text)
        by_turns = zip(*(rankings[question] for question in questions), strict=True)
        return list(dict.fromkeys(chain([0], *by_turns)))

    def _request(
        self, text: DocumentText, questions: Sequence[str], left: list[int]
    ) -> tuple[Request, dict[int, Passage], list[int]]:
        """With the passages that it holds, by their numbers, and the positions of the others."""
        budget, count = self._job.model.budget, self._job.count
        about = ", ".join(filter(None, [tail_of(text.info.source), str(text.info.identity)]))
        asked = prompts.numbered(questions)
        room = budget.prompt * SHARE_FOR_PASSAGES - count(prompts.system(about, [asked]))
        shown: dict[int, str] = {}
        for position in left:
            passage = prompts.shown(position + 1, text.passages[position])
            if (room := room - count(passage) - 1) < 0 and shown:
                break
            shown[position] = passage
        request = Request(
            system=prompts.system(about, (shown[position] for position in sorted(shown))),
            messages=[Message("user", asked)],
            max_tokens=budget.reply,
        )
        return request, {at + 1: text.passages[at] for at in shown}, left[len(shown) :]

    async def _answers(
        self,
        request: Request,
        questions: Sequence[str],
        passages: Mapping[int, Passage],
        kept: KeptCells,
    ) -> list[Cell]:
        """The model gets one chance to mend the lines that are missing, uncited or wrong."""
        said = await kept.reply_to(request)
        answers = prompts.answers_in(said, questions)
        found = {
            n: await self._checked(q, answers.get(n), passages) for n, q in enumerate(questions, 1)
        }
        if faults := {number: errors for number, (_, errors) in found.items() if errors}:
            objection = [
                Message("assistant", said or "?"),
                Message("user", prompts.objection(faults)),
            ]
            try:
                said = await kept.reply_to(
                    replace(request, messages=[*request.messages, *objection])
                )
            except (LimitReached, ProviderError) as error:  # The first reply is paid for.
                self._job.note(f"Some answers could not be corrected. {error}")
                said = ""
            for number, answer in prompts.answers_in(said, questions).items():
                if number in faults:
                    second = await self._checked(questions[number - 1], answer, passages)
                    if len(second[1]) <= len(faults[number]) or found[number][0].is_missing:
                        found[number] = second
        if any(cell.is_missing for cell, _ in found.values()):
            kept.forget_replies()
        return [cell for cell, _ in found.values()]

    async def _checked(
        self, question: str, answer: str | None, passages: Mapping[int, Passage]
    ) -> tuple[Cell, Sequence[Verdict]]:
        """The cell, and the errors that the model could mend."""
        if answer == "":
            return Cell(question, "absent"), ()
        cited = {
            n: passages[n]
            for mark in find_marks(answer or "")
            for n in mark.numbers
            if n in passages
        }
        if answer is None or not cited:
            reason = (
                "the answer cites no passage of the document" if answer else "no line answers it"
            )
            failure = Cell(question, "failed", reason=f"in the model's reply, {reason}")
            return failure, [Verdict(answer or question, "unsupported", reason)]
        checked = await self._job.check(answer, cited, question)
        if not checked.verdicts:  # A bare yes or no. The question's words find its quotation.
            asked = await self._job.check(f"{question.rstrip('?')} {written(cited)}", cited)
            checked = replace(checked, citations=asked.citations)
        verdicts = (
            replace(v, sentence=prompts.without_marks(v.sentence)) for v in checked.verdicts
        )
        plain = prompts.without_marks(answer)
        return Cell.answered(question, plain, checked.citations, tuple(verdicts)), checked.errors
