"""A summary as a turn of a conversation: gather, condense or quote, check, number and save."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from assistant.citations import find_marks
from assistant.citations.markers import written
from assistant.conversation.conversation import Conversation
from assistant.jobs.job import Job
from assistant.jobs.summarize.composing import composed
from assistant.jobs.summarize.condensing import within_window
from assistant.jobs.summarize.material import gather
from assistant.jobs.summarize.pieces import with_marks
from assistant.jobs.summarize.quoted_outline import quoted
from assistant.messages import Correction, Turn, Verdict
from assistant.providers.quote import as_text
from assistant.util.threads import in_thread
from ingest.system.paths import tail_of


async def summarize(job: Job, conversation: Conversation, name: str, focus: str) -> Turn:
    """`name` is a file, folder or glob in the job's scope. With none, all of that is read."""
    job.progress("Reading")
    material = await in_thread(lambda: gather(job.documents, name))
    if job.quotes:
        turn = await in_thread(lambda: quoted(job, material, focus))
    else:
        turn = await within_window(job, material, focus, composed)
    left_out = [*material.left_out, *turn.notices]
    paths = [name] if name else job.retriever.scope.bounds or ()
    subject = tail_of(paths[0]) if len(paths) == 1 else "the documents"
    turn = _numbered_in(conversation, turn)
    turn = replace(
        turn,
        question=f"Summarise {subject}." + f" Focus: {focus}" * bool(focus),
        # In the text itself, so that no copy of it passes for complete.
        answer="\n\n".join([turn.answer, *map(as_text, left_out)]),
        model=job.model.provider.name,
        notices=(*job.notices, *left_out),
        usage=job.usage,
        uncited=bool(turn.sources) and not turn.citations,
        sources={citation.number: citation.passage for citation in turn.citations},
    )
    conversation.append(turn)
    return turn


def _numbered_in(conversation: Conversation, turn: Turn) -> Turn:
    """With the conversation's numbers, given in the order in which the summary cites."""
    draft = turn.correction.draft if turn.correction else ""
    marks = [*find_marks(turn.answer), *find_marks(draft)]
    cited = [*dict.fromkeys(number for mark in marks for number in mark.numbers)]
    known = [number for number in cited if number in turn.sources]
    new = dict(zip(known, conversation.number([turn.sources[n] for n in known]), strict=True))
    # A number that the model made up must not become that of a real source.
    free = (n for n in count(max(new.values(), default=0) + 1) if not conversation.source(n))
    new |= {number: next(free) for number in cited if number not in new}
    citations = {new[each.number]: each for each in turn.citations if each.number in new}
    return replace(
        turn,
        answer=_renumbered(turn.answer, new),
        citations=tuple(replace(citations[n], number=n) for n in sorted(citations)),
        verdicts=_verdicts(turn.verdicts, new),
        correction=turn.correction
        and Correction(_renumbered(draft, new), _verdicts(turn.correction.faults, new)),
    )


def _verdicts(verdicts: tuple[Verdict, ...], new: Mapping[int, int]) -> tuple[Verdict, ...]:
    return tuple(
        Verdict(_renumbered(each.sentence, new), each.state, _renumbered(each.reason, new))
        for each in verdicts
    )


def _renumbered(text: str, new: Mapping[int, int]) -> str:
    return with_marks(text, lambda numbers: written(new.get(n, n) for n in numbers))
