"""What a model has said of one document, stored so that nothing is paid for twice."""

from collections.abc import Iterable
from dataclasses import asdict

from assistant.citations.wording import NO_MODEL
from assistant.jobs.job import Job
from assistant.jobs.results import result_key
from assistant.jobs.review import prompts
from assistant.jobs.review.documents import DocumentText
from assistant.jobs.review.table import Cell
from assistant.messages import Citation, Verdict
from assistant.providers import Request


class KeptCells:
    """Cells go by the text, the model and the question, so a moved file keeps them."""

    def __init__(self, job: Job, text: DocumentText) -> None:
        self._job = job
        self._text = text
        provider = job.model.provider
        self._model = provider.name, getattr(getattr(provider, "endpoint", None), "url", "")
        texts = [passage.text for passage in text.passages]
        self._document = result_key(*self._model, prompts.INSTRUCTIONS, texts)
        self._replies: list[str] = []

    def finished(self, questions: Iterable[str]) -> dict[str, Cell]:
        cells = {}
        for question in questions:
            if stored := self._job.results.get(result_key(self._document, question)):
                citations = (
                    Citation(n, self._text.passages[n - 1], q) for n, q in stored["quotes"]
                )
                verdicts = tuple(Verdict(**each) for each in stored["verdicts"])
                cells[question] = (
                    Cell.answered(question, stored["answer"], tuple(citations), verdicts)
                    if verdicts
                    else Cell(question, "absent")
                )
        return cells

    def keep(self, cell: Cell) -> Cell:
        """One that the check could not judge, for want of its model, is judged again next time."""
        if not (cell.is_missing or NO_MODEL in cell.reason):
            stored = {
                "answer": cell.answer,
                "quotes": [(each.number, each.quote) for each in cell.citations],
                "verdicts": [asdict(each) for each in cell.verdicts],
            }
            self._put(result_key(self._document, cell.question), stored)
        return cell

    async def reply_to(self, request: Request) -> str:
        """A reply is stored as it comes, in case the run ends before its cells are finished."""
        said = [message.content for message in request.messages]
        self._replies.append(key := result_key(*self._model, request.system, said))
        if (text := self._job.results.get(key)) is None:
            reply = await self._job.send(request)
            text = reply.message.content.strip()
            if reply.cut_short:  # Its last line may have lost a condition.
                self._job.note("A reply was cut short. Raise the reply_tokens setting.")
                text = text.rpartition("\n")[0]
            self._put(key, text)
        return str(text)

    def forget_replies(self) -> None:
        """They left a question unanswered, and would do so again."""
        for key in self._replies[-2:]:
            self._put(key, None)

    def _put(self, key: str, value: object) -> None:
        self._job.results.put(key, value, [self._text.info.digest])
