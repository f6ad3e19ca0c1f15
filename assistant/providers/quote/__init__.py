"""The answerer that needs no language model: it quotes the documents' best sentences."""

import re
from collections.abc import AsyncGenerator, Mapping, Sequence
from itertools import pairwise

from assistant.events import Notice, Text
from assistant.messages import Message, Usage
from assistant.providers.base import Provider, Reply, Request
from assistant.providers.quote.candidates import Candidate
from assistant.providers.quote.choosing import choose
from assistant.providers.quote.quotable import Statement
from assistant.retrieval import Utterance
from assistant.util.threads import in_thread
from ingest import Passage

NO_ANSWER = "I found no answer to that in the documents."

_LONGEST_LINE = 150
_STOPS = tuple(".!?。！？")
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
    return as_markdown(choose(question, history, sources), sources) or NO_ANSWER


def as_markdown(chosen: Sequence[Candidate], sources: Mapping[int, Passage]) -> str:
    quoted = [(candidate, statement) for candidate in chosen for statement in candidate.statements]
    gaps = [_gap(*one, *other, sources) for one, other in pairwise(quoted)]
    text, columns = "", ""
    for (candidate, statement), gap in zip(quoted, [*gaps, ""], strict=False):
        if statement.columns and statement.columns != columns:
            text += f"{as_text(statement.columns)}\n\n"
        columns = statement.columns
        if statement.is_code:
            text += f"{_as_code(statement.text)}\n[{candidate.number}]{gap}"
            continue
        leads_in = statement.leads_in and statement != candidate.statements[-1]
        is_cut = gap == " " and not statement.text.endswith(_STOPS)
        mark = "" if leads_in or is_cut else f" [{candidate.number}]"
        text += statement.marker + as_text(statement.text) + mark + gap
    return text


def _gap(
    previous: Candidate,
    last: Statement,
    candidate: Candidate,
    statement: Statement,
    sources: Mapping[int, Passage],
) -> str:
    """Only what runs on in the document runs on in the answer."""
    if previous.number != candidate.number or candidate.position > previous.position + 1:
        return "\n\n"
    if last.is_code or statement.is_code or last.is_row or statement.is_row:
        return "\n\n"
    if statement.marker:
        return "\n" if last.marker else "\n\n"
    breaks = sources[candidate.number].text.count("\n", last.span[1], statement.span[0])
    stands_apart = last.marker or statement.is_title or previous.paragraph != candidate.paragraph
    is_wrapped = last.text.endswith((*_STOPS, ":", ";", ",")) or statement.text[0].islower()
    is_wrapped = is_wrapped or len(last.text) > _LONGEST_LINE
    return " " if not breaks or (breaks == 1 and is_wrapped and not stands_apart) else "\n\n"


def _as_code(code: str) -> str:
    """The fence is longer than any in the code, which therefore cannot end it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{code}\n{fence}"


def as_text(words: str) -> str:
    """A document's own brackets and stars must not turn into citations, links or emphasis."""
    return _MARKUP.sub(r"\\\g<0>", words)
