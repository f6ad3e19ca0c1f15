"""A review from end to end: list the documents, fill the cells, and mark what was not read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from assistant.jobs.job import Job
from assistant.jobs.review.asking import asked_cells
from assistant.jobs.review.documents import Shelf
from assistant.jobs.review.quoting.cells import quoted_cells
from assistant.jobs.review.table import Cell, Review, Row, tidied
from assistant.util.threads import in_thread
from ingest import DocumentInfo, IbidError, Problem


async def review(job: Job, questions: str | Iterable[str]) -> Review:
    asked = tidied(questions)
    collection, scope = job.retriever.collection, job.retriever.scope
    await in_thread(
        lambda: collection.read_scans(
            scope, lambda each: job.progress("Reading scans", each.done, each.total)
        )
    )
    if not (documents := await in_thread(job.documents.documents)):
        raise IbidError("There is no document to review.")
    shelf = Shelf(job.retriever, asked)
    unreadable = _unreadable(job, shelf, documents)

    readable = [each for each in documents if each.passages]
    fill = quoted_cells if job.quotes else asked_cells
    cells = dict(
        zip((each.source for each in readable), await fill(job, shelf, readable), strict=True)
    )

    scans = Counter(scan.content for scan in shelf.view.awaiting_ocr())
    rows = [Row(each.source, _unread(asked, each.reason)) for each in unreadable]
    for each in documents:
        found = cells.get(each.source) or _unread(asked, "no text was found in it")
        if count := scans[shelf.content_of(each)]:
            reason = f"{count} of its scans still await `ibid ingest`"
            found = [_unless_absent(cell, reason) for cell in found]
        rows.append(Row(each.source, tuple(found), each.title))
    return Review(
        questions=asked,
        rows=tuple(sorted(rows, key=lambda row: row.source.casefold())),
        model=job.model.provider.name,
        usage=job.usage,
        notices=tuple(job.notices),
    )


def _unreadable(job: Job, shelf: Shelf, documents: Sequence[DocumentInfo]) -> list[Problem]:
    """The files that get a row although they have no text. Other gaps are told as notices."""
    for each in shelf.view.missing():
        job.note(f"{each.source} {each.reason}.")
    listed = {each.source for each in documents}
    failures = [each for each in shelf.view.failures() if each.source not in listed]
    if failures and shelf.view.scope.filters:
        job.note(f"{len(failures):,} of the files could not be read, and so match no filter.")
        return []
    return failures


def _unread(questions: Sequence[str], reason: str) -> tuple[Cell, ...]:
    return tuple(Cell(question, "unread", reason=reason) for question in questions)


def _unless_absent(cell: Cell, reason: str) -> Cell:
    return replace(cell, state="unread", reason=reason) if cell.state == "absent" else cell
