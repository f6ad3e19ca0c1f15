"""Have a model write the summary, check it against the original passages, and mend it once."""

from dataclasses import replace

from assistant.citations import find_marks
from assistant.jobs.summarize import summary_prompts
from assistant.jobs.summarize.condensing import TOKENS_PER_WORD, Condenser
from assistant.jobs.summarize.pieces import numbered
from assistant.messages import Citation, Correction, Message, Turn, Verdict
from assistant.turn import prompts
from ingest import IbidError, Passage

SHORTEST, LONGEST = 80, 600
"""Words."""
CHARACTERS_PER_WORD = 30
"""Of the text, for each word of its summary."""
NOTHING_FOUND = "I found nothing on that in the documents."


async def composed(condenser: Condenser) -> Turn:
    """Its `sources` are all the passages that the model could cite, by their numbers."""
    job = condenser.job
    words = sum(len(passage.text) for passage in condenser.passages) // CHARACTERS_PER_WORD
    words = min(max(words, SHORTEST), LONGEST, job.model.budget.reply // TOKENS_PER_WORD)
    await condenser.condense(condenser.room_beside(summary_prompts.WRITE))
    turn = Turn(question="", answer=NOTHING_FOUND, notices=tuple(condenser.left_out))
    if not (pieces := condenser.pieces):
        return turn
    material = "passages" if condenser.is_original else "notes on their parts"
    request = condenser.request(
        summary_prompts.WRITE.format(material=material, words=words), pieces
    )
    await condenser.announce([request])
    job.progress("Writing")
    if condenser.says_nothing(answer := await condenser.reply(request, pieces)):
        return turn
    cited = job.documents.marked(condenser.passages[at] for at in numbered(pieces).values())
    turn = replace(turn, sources=dict(enumerate(cited, 1)))
    turn, errors = await _checked(condenser, replace(turn, answer=answer))
    return await _mended(condenser, turn, errors) if errors else turn


async def _checked(condenser: Condenser, turn: Turn) -> tuple[Turn, tuple[Verdict, ...]]:
    condenser.job.progress("Checking")
    try:
        checked = await condenser.job.check(turn.answer, turn.sources, condenser.focus)
    except Exception as error:  # The summary is paid for, whatever is wrong with the check.
        condenser.job.note(f"The citation check failed: {error!r}.")
        citations = tuple(Citation(n, each, "") for n, each in _cited(turn.answer, turn).items())
        verdicts = (Verdict(turn.answer, "unchecked", "the check failed"),)
        return replace(turn, citations=citations, verdicts=verdicts), ()
    return replace(turn, citations=checked.citations, verdicts=checked.verdicts), checked.errors


async def _mended(condenser: Condenser, turn: Turn, errors: tuple[Verdict, ...]) -> Turn:
    """Only the doubted claims' passages are sent again, as many of them as there is room for."""
    job = condenser.job
    job.progress("Correcting")
    ending = [Message("assistant", turn.answer), Message("user", prompts.objection(errors))]
    doubted = _cited("\n\n".join(error.sentence for error in errors), turn)
    passages = [prompts.show_passage(number, passage) for number, passage in doubted.items()]
    while True:
        opening = Message("user", "\n\n".join([*passages, "Summarise the documents."]))
        request = condenser.request_of(summary_prompts.MEND, [opening, *ending])
        if job.size(request) <= job.model.budget.prompt:
            break
        if len(passages) <= 1:
            return turn
        passages.pop()
    try:
        answer = await condenser.reply(request, condenser.pieces)
    except IbidError as error:  # Such as the cost limit. The first summary is paid for.
        job.note(f"The summary could not be corrected. {error}")
        return turn
    second, left = await _checked(condenser, replace(turn, answer=answer))
    # One that has lost most of its claims may be only the corrected sentences.
    is_whole = 2 * len(second.verdicts) >= len(turn.verdicts) - len(errors) and second.citations
    if answer != turn.answer and len(left) <= len(errors) and is_whole:
        return replace(second, correction=Correction(turn.answer, errors))
    return turn


def _cited(text: str, turn: Turn) -> dict[int, Passage]:
    numbers = (number for mark in find_marks(text) for number in mark.numbers)
    return {number: turn.sources[number] for number in numbers if number in turn.sources}
