"""The answerer that needs no language model: it quotes the documents' best sentences."""

import re
from collections.abc import AsyncGenerator, Mapping, Sequence

from assistant.events import Notice, Text
from assistant.messages import Message, Usage
from assistant.providers.base import Provider, Reply, Request
from assistant.providers.quote.candidates import Candidate, Statement
from assistant.providers.quote.choosing import choose
from assistant.retrieval import Utterance
from assistant.util.threads import in_thread
from ingest import Passage

NO_ANSWER = "I found no answer to that in the documents."

_MARKUP = re.compile(
    r"[\\`*\[~]|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z/!?])|&(?=#?\w+;)|^[#>+=|-]|(?<=^\d)[.)](?= )"
    r"|(?<=^\d\d)[.)](?= )"
)


class QuoteProvider(Provider):
    name = "quote"
    is_language_model = False

    async def reply(self, request: Request) -> AsyncGenerator[Text | Notice | Reply, None]:
        history = [
            Utterance(message.role, message.content)
            for message in request.messages[:-1]
            if message.role != "tool" and message.content
        ]
        answer = await in_thread(lambda: quote_answer(request.question, history, request.passages))
        yield Text(answer)
        yield Reply(Message("assistant", answer), Usage())


def quote_answer(
    question: str, history: Sequence[Utterance], sources: Mapping[int, Passage]
) -> str:
    """Markdown, in which every sentence is cited. `sources` are numbered, and best first."""
    text = ""
    last: tuple[Candidate, Statement] | None = None
    for candidate in choose(question, history, sources):
        for statement in candidate.statements:
            text += _gap(*last, candidate, statement) if last else ""
            if statement.columns and statement.columns != (last and last[1].columns):
                text += f"{_as_text(statement.columns)}\n\n"
            mark = "" if statement.leads_in and statement != candidate.statements[-1] else " [{}]"
            text += statement.marker + _as_text(statement.text) + mark.format(candidate.number)
            last = candidate, statement
    return text or NO_ANSWER


def _gap(previous: Candidate, last: Statement, candidate: Candidate, statement: Statement) -> str:
    """Only what runs on in the document runs on in the answer."""
    if previous.number != candidate.number or candidate.position > previous.position + 1:
        return "\n\n"
    if last.marker and statement.marker:
        return "\n"
    stands_apart = last.marker or statement.marker or statement.is_row or statement.is_title
    return " " if last.text[-1] in ".!?:。！？" and not stands_apart else "\n\n"


def _as_text(words: str) -> str:
    """A document's own brackets and stars must not turn into citations, links or emphasis."""
    return _MARKUP.sub(r"\\\g<0>", words)
