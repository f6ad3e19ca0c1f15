"""What the tool returns. The model that called it writes the summary, so this stops at notes."""

import re
from collections.abc import Iterator
from dataclasses import fields
from functools import partial

from assistant.jobs.job import Job
from assistant.jobs.summarize.condensing import Condenser, within_window
from assistant.jobs.summarize.cutting import PASSAGE_BYTES, passages_of
from assistant.jobs.summarize.material import Material, gather
from assistant.jobs.summarize.pieces import MARK
from assistant.jobs.summarize.quoted_outline import key_points
from assistant.tools.paging import Part, Retold
from assistant.tools.tool import OUTPUT_LIMIT
from assistant.util.threads import in_thread
from ingest import Passage

NOTES_SHARE = 0.15
"""Of the prompt. Each note is shown under a label of about its own length."""
_IN_BRIEF = "These are notes on all of the text. For its own words, use read_document."
_KEY_SENTENCES = "This is the outline, with key sentences. For all the text, use read_document."


async def main_points(job: Job, name: str | None, focus: str) -> list[Part]:
    material = await in_thread(lambda: gather(job.documents, name))
    for sentence in material.left_out:
        job.note(sentence)
    if job.quotes:
        parts = await in_thread(partial(_quoted, job, material, focus))
    else:
        parts = await within_window(job, material, focus, _noted)
    return [*material.left_out, *(parts or ["Nothing in the text bears on that."])]


def _quoted(job: Job, material: Material, focus: str) -> list[Part]:
    size = sum(len(section.text) for _, sections in material.texts for section in sections)
    if size < OUTPUT_LIMIT * 2 // 3:
        whole = (passages_of(each.source, text, PASSAGE_BYTES) for each, text in material.texts)
        return [*job.documents.marked(passage for run in whole for passage, _ in run)]
    parts: list[Part] = []
    for title, sentences in key_points(job, material, focus):
        parts += [f"## {title or 'All'}", *job.documents.marked(each.passage for each in sentences)]
    return [_KEY_SENTENCES, *parts] if parts else []


async def _noted(condenser: Condenser) -> list[Part]:
    job = condenser.job
    await condenser.condense(int(job.model.budget.prompt * NOTES_SHARE))
    if condenser.is_original:
        return [*job.documents.marked(condenser.passages)]
    for sentence in condenser.left_out:
        job.note(sentence)
    if not (retold := job.documents.marked(_retold(condenser))):
        return [*condenser.left_out]
    return [*condenser.left_out, _IN_BRIEF, *retold]


def _retold(condenser: Condenser) -> Iterator[Passage]:
    """Each line of the notes goes with the passages that it cites, or else with the last cited."""
    notes: dict[int, list[str]] = {}
    for piece in condenser.pieces:
        cites, last = iter(piece.cites), piece.covers.start
        for line in filter(str.strip, piece.text.splitlines()):
            positions = [next(cites) for _ in range(line.count(MARK))] or [last]
            for last in dict.fromkeys(positions):
                notes.setdefault(last, []).append(re.sub(f" ?{MARK}", "", line).strip("-*• "))
    for position, lines in sorted(notes.items()):
        passage = condenser.passages[position]
        own = {field.name: getattr(passage, field.name) for field in fields(passage)}
        yield Retold(**own, note=" ".join(lines))
