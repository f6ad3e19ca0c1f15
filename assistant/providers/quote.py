"""The answerer that needs no language model: it quotes the documents' best sentences."""

import asyncio
import re
from collections.abc import AsyncGenerator, Mapping, Sequence
from itertools import groupby

from assistant.conversation.messages import Message, Usage
from assistant.events import Notice, Text
from assistant.providers import Provider, Reply, Request
from assistant.quoting.candidates import Candidate
from assistant.quoting.choosing import choose
from assistant.quoting.confidence import looks_weak
from assistant.retrieval import Utterance
from ingest.document import Passage

__all__ = ["NO_ANSWER", "QuoteProvider", "looks_weak", "quote_answer"]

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
        answer = await asyncio.to_thread(quote_answer, request.question, history, request.passages)
        yield Text(answer)
        yield Reply(Message("assistant", answer), Usage())


def quote_answer(
    question: str, history: Sequence[Utterance], sources: Mapping[int, Passage]
) -> str:
    """Markdown, in which every sentence is cited. `sources` are numbered, and best first."""
    chosen = choose(question, [said for said in history if said.content != NO_ANSWER], sources)
    paragraphs = [_paragraph(list(run)) for _, run in groupby(chosen, lambda c: c.number)]
    return "\n\n".join(paragraphs) or NO_ANSWER


def _paragraph(run: list[Candidate]) -> str:
    text = heading = ""
    for before, candidate in zip([None, *run], run, strict=False):
        if before:
            flows = before.position + 1 == candidate.position and not candidate.heading
            text += " " if flows and before.text[-1] in ".!?。！？" else "\n\n"
        if candidate.heading not in ("", heading):
            heading = candidate.heading
            text += f"{_as_text(heading)}\n\n"
        text += f"{_as_text(candidate.text)} [{candidate.number}]"
    return text


def _as_text(words: str) -> str:
    """A document's own brackets and stars must not turn into citations, links or emphasis."""
    return _MARKUP.sub(r"\\\g<0>", words)
