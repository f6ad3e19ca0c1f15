"""Check an answer while it streams, and give the model one chance to mend it."""

import re
import threading
import time
from collections.abc import AsyncGenerator, Mapping
from concurrent.futures import Future
from contextlib import aclosing
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from assistant import events
from assistant.citations import find_marks
from assistant.messages import Citation, Correction, Turn, Verdict
from assistant.turn import prompts
from assistant.turn.exchange import Exchange
from assistant.turn.sources import Sources
from assistant.util.threads import in_thread, start_thread
from ingest import Passage

if TYPE_CHECKING:
    from assistant.citations.checker import Checked, Checker
    from ingest.encoders.entailment import EntailmentModel

_NEXT_SENTENCE = re.compile(r"[.!?]\s+\w|[。\n]\s*\S")
_OF_TODAY = re.compile(r"\btoday\b|current date|\bas of\b", re.IGNORECASE)


@cache
def entailment_model() -> "EntailmentModel | None":
    """None if it cannot be had, as when offline. That is found out once, not in every turn."""
    from ingest.encoders import load_entailment_model

    try:
        return load_entailment_model()
    except Exception:  # Each verdict that it would have settled says that it is missing.
        return None


class AnswerCheck:
    """One turn's check. Whatever goes wrong in it, the answer is kept."""

    def __init__(
        self,
        exchange: Exchange,
        sources: Sources,
        question: str,
        *,
        role: str | None,
        is_verbatim: bool,
        has_documents: bool,
    ) -> None:
        self.turn = Turn(question=question, answer="")
        """The checked turn, once `finish` has run."""
        self._exchange = exchange
        self._sources = sources
        self._role = role or ""
        self._is_verbatim = is_verbatim
        self._has_documents = has_documents
        self._streamed = ""
        self._checked_to = 0
        self._job: Future[object] | None = None
        self._lock = threading.Lock()
        self._checker: tuple[object, Checker] | None = None

    def follow(self, event: events.Event) -> None:
        """Load the model and check each sentence in the background, as the answer streams."""
        if isinstance(event, events.Thinking):
            self._streamed, self._checked_to = "", 0
        elif isinstance(event, events.Text):
            self._streamed += event.text
        else:
            return
        if self._is_verbatim or not self._has_documents or (self._job and not self._job.done()):
            return
        if not self._streamed or _NEXT_SENTENCE.search(self._streamed, self._checked_to):
            text, shown = self._streamed.lstrip(), self._shown()
            self._checked_to = max(len(self._streamed.rstrip()) - 1, 0)
            self._job = start_thread(lambda: self._check(text, "", shown, is_partial=True))

    async def finish(self) -> AsyncGenerator[events.Event, None]:
        self.turn, errors = await self._checked(self._exchange.turn())
        if errors:
            async with aclosing(self._mend(errors)) as happenings:
                async for event in happenings:
                    yield event
        for notice in self.turn.notices:
            yield events.Notice(notice)

    async def _mend(self, errors: tuple[Verdict, ...]) -> AsyncGenerator[events.Event, None]:
        """The new answer is held back until it is whole, and known to be no worse."""
        yield events.Correcting()
        first, notices = self.turn, []
        try:
            async with aclosing(self._exchange.ask_again(prompts.objection(errors))) as reply:
                async for event in reply:
                    self.follow(event)
                    notices += [event.text] if isinstance(event, events.Notice) else []
            second, left = await self._checked(self._exchange.turn())
        except Exception as error:  # Such as the cost limit. The first answer is paid for.
            self.turn = replace(first, notices=(f"The answer could not be corrected. {error}",))
        else:
            if second.answer != first.answer and len(left) <= len(errors) and not second.notices:
                correction = Correction(first.answer, errors)
                self.turn = replace(second, correction=correction, notices=tuple(notices))
                yield events.Corrected(correction)
                yield events.Text(second.answer)
        self.turn = replace(self.turn, usage=self._exchange.usage)

    async def _checked(self, turn: Turn) -> tuple[Turn, tuple[Verdict, ...]]:
        """The turn with its verdicts and citations, and the errors that the model could mend."""
        said = [step.content for step in turn.steps if step.role == "assistant"]
        remarks = "\n\n".join(remark for remark in said if remark.strip() != turn.answer)
        shown = self._shown()
        try:
            checked = await in_thread(lambda: self._check(turn.answer, remarks, shown))
            citations, verdicts, errors = checked.citations, checked.verdicts, checked.errors
        except Exception as error:  # The answer is paid for, whatever is wrong with the check.
            known = self._sources.passages(shown, turn.answer)
            numbers = dict.fromkeys(n for mark in find_marks(turn.answer) for n in mark.numbers)
            citations = tuple(Citation(n, known[n], "") for n in numbers if n in known)
            verdicts, errors = (Verdict(turn.answer, "unchecked", "the check failed"),), ()
            turn = replace(turn, notices=(f"The citation check failed: {error!r}.",))
        sources = self._sources.from_tools | {each.number: each.passage for each in citations}
        return replace(turn, citations=citations, verdicts=verdicts, sources=sources), errors

    def _shown(self) -> dict[int, Passage]:
        return {**self._exchange.retrieved, **self._exchange.prompt.passages}

    def _check(
        self, answer: str, remarks: str, shown: Mapping[int, Passage], *, is_partial: bool = False
    ) -> "Checked":
        from assistant.citations.checker import Checker

        passages = self._sources.passages(shown, f"{remarks}\n{answer}")
        if self._is_verbatim:
            return Checker(passages).accept(answer)
        told = [*self._sources.tool_outputs(), self._exchange.summary.text, self._role]
        today = time.strftime("Today is %Y-%m-%d, in %B.\n") if _OF_TODAY.search(answer) else ""
        with self._lock:
            grounds = (passages.keys(), told, today)
            if not self._checker or self._checker[0] != grounds:
                checker = Checker(
                    passages,
                    question=today + self._sources.questions(self.turn.question),
                    tool_outputs=told,
                    model=entailment_model() if passages or self._has_documents else None,
                    needs_sources=self._has_documents,
                )
                self._checker = grounds, checker
            return self._checker[1].check(answer, remarks, is_partial=is_partial)
