"""How long after an answer's last word its verdicts come. Run it on a quiet machine.

    python benchmarks/check_delay.py [--words-per-second N]

Each answer is the faithful sentences of one held-out case of claim_pairs.toml, streamed by a
stand-in model with ten passages at hand. Each is timed in a process of its own, which has to load
the entailment model while it waits, as `ibid ask` does.
"""

import argparse
import asyncio
import re
import time
from collections.abc import AsyncGenerator
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from statistics import median

from claim_pairs import examples

from assistant import Assistant, Message, Passage, Provider, Settings
from assistant.events import Correcting, Finished, Text
from assistant.providers import Reply, Request
from ingest.encoders import ENTAILMENT_MODEL
from ingest.encoders.model_cache import prepared

FIRST_WORD_SECONDS = 0.5
PASSAGES = 10


class Replay(Provider):
    """Both the retriever and the model."""

    name = "replay"

    def __init__(self, answer: str, passages: list[Passage], words_per_second: float) -> None:
        self.answer, self.passages, self.pause = answer, passages, 1 / words_per_second
        self.ended = 0.0

    def retrieve(self, *_: object, **__: object) -> list[Passage]:
        return self.passages

    async def reply(self, request: Request) -> AsyncGenerator[Text | Reply, None]:
        await asyncio.sleep(FIRST_WORD_SECONDS)
        for word in re.findall(r"\s*\S+", self.answer):
            await asyncio.sleep(self.pause)
            yield Text(word)
        self.ended = time.perf_counter()
        yield Reply(Message("assistant", self.answer))


def delay(question: str, replay: Replay) -> float:
    with Assistant(replay, model=replay, builtin_tools=False, settings=Settings()) as assistant:
        next(e for e in assistant.stream(question) if isinstance(e, Correcting | Finished))
        return time.perf_counter() - replay.ended


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words-per-second", type=float, default=60)
    speed = parser.parse_args().words_per_second
    prepared(ENTAILMENT_MODEL)
    faithful = [example for example in examples(tuning=False) if not example.is_wrong]
    others = list({p.text: p for e in examples(tuning=True) for p in e.sources.values()}.values())
    delays = []
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        for question, group in groupby(faithful, lambda example: example.question):
            case = list(group)
            passages = [*case[0].sources.values(), *others][:PASSAGES]
            replay = Replay("\n\n".join(example.answer for example in case), passages, speed)
            delays.append(processes.submit(delay, question, replay).result())
    print(f"{len(delays)} answers: median {median(delays):.3f} s, longest {max(delays):.3f} s")


if __name__ == "__main__":
    main()
