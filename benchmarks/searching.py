"""The questions of a file, and the time that a search for one takes in this process."""

import time
from pathlib import Path
from statistics import median

from assistant import Collection, CollectionRetriever
from assistant.evaluation import read_questions


def questions_in(file: Path) -> list[str]:
    return [each.question for each in read_questions(file)]


def search_seconds(collection: Collection, questions: list[str]) -> float:
    retriever, seconds = CollectionRetriever(collection), []
    for question in questions:
        started = time.perf_counter()
        retriever.retrieve(question)
        seconds.append(time.perf_counter() - started)
    return median(seconds)
