"""What a turn costs early and late in a long chat, apart from the search and the model.

    python benchmarks/conversation.py [--turns 1000]

A real Assistant saves to a real store. Each figure is the median, in milliseconds, of the ten
turns that end at its column. The last row follows one long answer, paragraph by paragraph.
"""

import argparse
import io
import os
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import partial
from statistics import median

from assistant import Assistant, ConversationStore, Message, Passage, Provider, Settings
from assistant.cli.terminal.markdown import MarkdownStream
from assistant.cli.terminal.output import out
from assistant.providers import Reply, Request
from assistant.turn import checking, prompts
from assistant.turn.budget import Budget, PromptParts, fit
from assistant.util import tokens

SAMPLE = 10
WORDS = prompts.CONDUCT.replace("-", "").split()

checking.entailment_model = lambda: None  # Its time does not grow with a chat; see check_delay.py.
rng = random.Random(0)
timings: dict[str, dict[int, float]] = defaultdict(dict)


def prose(words: int) -> str:
    return " ".join(rng.choices(WORDS, k=words))


class Generated(Provider):
    """Both the retriever and the model. No text comes twice, so no cache flatters a figure."""

    name = "generated"

    def retrieve(self, *arguments: object, limit: int = 10, **options: object) -> list[Passage]:
        return [Passage(f"/docs/{n}.md", prose(150)) for n in range(limit)]

    async def reply(self, request: Request) -> AsyncGenerator[Reply, None]:
        cited = [f"{prose(50)} [{number}]." for number in list(request.passages)[:3]]
        yield Reply(Message("assistant", "\n\n".join(cited) or prose(300)))


@contextmanager
def timed(row: str, number: int | None = None) -> Iterator[None]:
    started = time.perf_counter()
    yield
    timings[row][number or len(timings[row]) + 1] = 1000 * (time.perf_counter() - started)


def feed(stream: MarkdownStream, text: str) -> None:
    for at in range(0, len(text), 16):
        stream.add(text[at : at + 16])


def chat(turns: int, marks: Sequence[int], count: tokens.Count) -> None:
    generated, store, settings = (
        Generated(),
        ConversationStore(),
        Settings(download_vocabulary=False),
    )
    conversation = store.new()
    conversation.append = timed("Saving a turn")(conversation.append)
    assistant = Assistant(generated, model=generated, conversation=conversation, settings=settings)
    room = Budget.of(settings.context_tokens, settings.reply_tokens).prompt
    for number in range(1, turns + 1):
        with timed("A whole turn"):
            turn = assistant.ask(prose(15))
        if not any(mark - SAMPLE < number <= mark for mark in marks):
            continue
        material = PromptParts(
            instructions=prompts.CONDUCT,
            question=prose(15),
            passages=dict(enumerate(generated.retrieve(), 1)),
            summary=conversation.summary.text,
            turns=partial(conversation.newest_first, conversation.summary.turns),
        )
        with timed("Counting and fitting a request", number):
            fit(material, [], room, count)
        with timed("Rendering an answer", number):
            feed(stream := MarkdownStream(out), turn.answer)
            stream.close()
    store.close()


def long_answer(paragraphs: int) -> None:
    stream = MarkdownStream(out)
    for _ in range(paragraphs):
        text = f"{prose(50)}\n\n"
        with timed("Rendering the next paragraph of one answer"):
            feed(stream, text)
    stream.close()


def print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=1000)
    turns = max(parser.parse_args().turns, SAMPLE)
    marks = sorted({SAMPLE, min(100, turns), turns})
    count = tokens.counter(download=False)
    with tempfile.TemporaryDirectory() as home, redirect_stdout(io.StringIO()):
        os.environ["IBID_HOME"] = home
        chat(turns, marks, count)
        long_answer(turns)

    print(f"Tokens counted by {'the estimate' if count is tokens.estimate else 'tiktoken'}.\n")
    print_row(["Milliseconds at turn", *(f"{mark:,}" for mark in marks)])
    print_row(["---"] * (len(marks) + 1))
    for row, times in timings.items():
        medians = (median(times[mark - back] for back in range(SAMPLE)) for mark in marks)
        print_row([row, *(f"{each:.2f}" for each in medians)])


if __name__ == "__main__":
    main()
