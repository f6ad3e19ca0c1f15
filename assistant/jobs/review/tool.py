"""A review as a tool."""

from collections.abc import Iterator
from dataclasses import replace

from assistant.errors import ToolError
from assistant.jobs.job import NewJob
from assistant.jobs.review.table import Cell, Review
from assistant.tools import tool
from assistant.tools.paging import Part
from assistant.tools.visible_documents import short_names
from assistant.util.threads import in_thread

MOST_CELLS = 1_000


class ReviewTool:
    def __init__(self, new_job: NewJob) -> None:
        self._new_job = new_job

    @tool(timeout=3600, output_limit=40_000)
    async def review_documents(self, questions: list[str], file: str | None = None) -> list[Part]:
        """Put the same questions to each document, for a table or a count across many.

        Args:
            questions: Each about one document, like `When does it end?`.
            file: Only this folder or glob.
        """
        from assistant.jobs.review.run import review

        async with self._new_job() as job:
            documents = await in_thread(lambda: job.documents.documents(file))
            if (cells := len(documents) * len(questions)) > MOST_CELLS:
                raise ToolError(
                    f"That is {cells:,} cells, and a call takes {MOST_CELLS:,}. Ask for fewer, or "
                    "tell the user to run `ibid review`."
                )
            if file:
                job.narrow([each.source for each in documents])
            return list(_parts(await review(job, questions)))


def _parts(review: Review) -> Iterator[Part]:
    how = "The passages are the closest by search, and may not answer." * (review.model == "quote")
    questions = (f"Q{number}: {each}" for number, each in enumerate(review.questions, 1))
    yield "\n".join([f"Documents: {len(review.rows)}. {how}".strip(), *questions])
    names = short_names([row.source for row in review.rows])
    for row in review.rows:
        lines = (f"Q{n}: {_said(cell, review.model)}" for n, cell in enumerate(row.cells, 1))
        yield "\n".join([names[row.source], *lines])
        citations = (each for cell in row.cells for each in cell.citations)
        yield from dict.fromkeys(replace(each.passage, text=each.quote) for each in citations)


def _said(cell: Cell, model: str) -> str:
    """The citation check trusts a tool's own words, so they hold no answer that has failed it."""
    if cell.is_missing:
        return cell.text
    if not cell.citations:
        return "Not found."
    where = f"See the passage below{f', from {cell.place}' if cell.place else ''}."
    return f"{cell.answer} {where}" if cell.state == "supported" and model != "quote" else where
