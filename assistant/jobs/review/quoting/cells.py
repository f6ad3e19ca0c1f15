"""From the rated statements of each document to its cells."""

import math
from collections.abc import Sequence
from functools import partial

from assistant.analysis.confidence import convinces
from assistant.analysis.word_overlap import asked_words
from assistant.jobs.job import Job
from assistant.jobs.review.documents import Shelf
from assistant.jobs.review.quoting import weights
from assistant.jobs.review.quoting.asked import Asked
from assistant.jobs.review.quoting.judging import add_likeness, judged
from assistant.jobs.review.quoting.rating import DocumentRating, Option
from assistant.jobs.review.table import Cell
from assistant.messages import Citation, Verdict
from assistant.turn.checking import entailment_model
from assistant.util.threads import in_thread
from ingest import DocumentInfo
from ingest.encoders import ENTAILMENT_MODEL, is_downloaded

WEAK = "the match is weak, so it may not answer the question"
DOCUMENTS_AT_ONCE = 100
"""Their statements are held in memory together, to be compared with each other."""


async def quoted_cells(
    job: Job, shelf: Shelf, documents: Sequence[DocumentInfo]
) -> list[list[Cell]]:
    questions = await in_thread(lambda: [Asked(each, shelf.lexicon) for each in shelf.questions])
    if any(each.claim for each in questions):
        if not is_downloaded(ENTAILMENT_MODEL):
            job.progress(f"Fetching {ENTAILMENT_MODEL}, on first use only")
        if not await in_thread(entailment_model):
            job.note(f"{ENTAILMENT_MODEL} could not be had, so more of the cells may be wrong.")
    size = math.ceil(len(documents) / math.ceil(len(documents) / DOCUMENTS_AT_ONCE or 1)) or 1
    rows: list[list[Cell]] = []
    for start in range(0, len(documents), size):
        batch = documents[start : start + size]
        which = f" {start + 1:,}-{start + len(batch):,}" if size < len(documents) else ""
        rating = (partial(options_in, shelf, each, questions) for each in batch)
        options = await job.each_in_thread(f"Reading documents{which}", rating)
        for asked, column in zip(questions, zip(*options, strict=True), strict=True):
            await in_thread(partial(add_likeness, asked, column))
        quoting = (partial(_row, questions, each) for each in options)
        rows += await job.each_in_thread(f"Quoting documents{which}", quoting)
    return rows


def options_in(
    shelf: Shelf, document: DocumentInfo, questions: Sequence[Asked]
) -> list[list[Option]]:
    text = shelf.text_of(document)
    rating, rankings = DocumentRating(text), shelf.rankings(text)
    return [rating.options(asked, rankings[asked.question]) for asked in questions]


def _row(questions: Sequence[Asked], options: Sequence[Sequence[Option]]) -> list[Cell]:
    return [cell_of(*pair) for pair in zip(questions, options, strict=True)]


def cell_of(asked: Asked, options: Sequence[Option]) -> Cell:
    if not (best := judged(asked, options)):
        return Cell(asked.question, "absent")
    if "reranker" in best[0].terms:
        # Among few statements, a good match is less likely to be chance.
        bar = weights.FOUND + weights.BREVITY * math.log(min(len(options) / weights.FEW, 1))
        is_found, is_weak = best[0].score >= bar, best[0].score < weights.CLEAR
    else:
        words = len(asked_words(asked.question, best[0].quotable.candidate.language))
        share = best[0].terms["share"]
        is_found, is_weak = (
            convinces(share, words, (), stands_out=False),
            share < weights.CLEAR_SHARE,
        )
        best = [each for each in best if each.terms["share"] >= weights.CLOSE_SHARE * share]
    if not is_found:
        return Cell(asked.question, "absent")
    runs = _that_fit(best, options)
    answer = " … ".join(" ".join(map(_wording, run)) for run in runs)
    verdict = Verdict(answer, "unchecked", WEAK) if is_weak else Verdict(answer, "supported")
    citations = tuple(_citation(number, run) for number, run in enumerate(runs, 1))
    return Cell.answered(asked.question, answer, citations, (verdict,))


def _that_fit(best: Sequence[Option], options: Sequence[Option]) -> list[list[Option]]:
    """The best and its close runners-up, each with the rest of its sentence."""
    runs: list[list[Option]] = []
    room = weights.ROOM
    least = min(max(best[0].score - weights.CLOSE, weights.LEAST_RUNNER_UP), best[0].score)
    for option in best[: weights.MOST_QUOTED]:
        if option.score < least or any(option in run for run in runs):
            continue
        sentence = _sentence_of(option, options)
        for run in (sentence, [option]):
            length = sum(len(_wording(each)) + 3 for each in run)
            is_new = not any(each in earlier for earlier in runs for each in run)
            if (length <= room and is_new) or not (runs or run[1:]):
                runs.append(run)
                room -= length
                break
    return runs


def _sentence_of(option: Option, options: Sequence[Option]) -> list[Option]:
    """A long sentence is rated in pieces."""
    own, run = option.quotable.candidate, list[Option]()
    for each in options:
        candidate = each.quotable.candidate
        if (candidate.number, candidate.paragraph) == (own.number, own.paragraph):
            run.append(each)
            if candidate.is_complete or len(candidate.text) < weights.SHORTEST_PIECE:
                if option in run:
                    return run
                run = []
    return run


def _wording(option: Option) -> str:
    """A heading is parted from what follows it, since a cell has no line breaks."""
    candidate = option.quotable.candidate
    first, *rest = candidate.statements
    is_headed = first.is_title and rest and rest[0].text[0].isupper()
    return candidate.text.replace(first.text, f"{first.text}:", 1) if is_headed else candidate.text


def _citation(number: int, run: Sequence[Option]) -> Citation:
    first, last = run[0].quotable, run[-1].quotable
    start, end = first.candidate.statements[0].span[0], last.candidate.statements[-1].span[1]
    return Citation(number, first.passage, first.passage.text[start:end])
