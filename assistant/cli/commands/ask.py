"""`ibid ask`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.batch import read_batch
from assistant.cli.opening import Opener
from assistant.cli.options import AsJson, AssistantOptions, Batch, with_options
from assistant.cli.terminal.answers import answer_record, note_usage
from assistant.cli.terminal.errors import FAILED, WrongUse
from assistant.cli.terminal.labels import count
from assistant.cli.terminal.output import note, out, warn
from assistant.cli.terminal.stdin import piped_text, refuse_further_questions
from assistant.errors import LimitReached
from ingest import IbidError

if TYPE_CHECKING:
    from assistant.cli.session import Session
    from assistant.evaluation.questions import Question


@with_options
def ask(
    options: AssistantOptions,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUESTION", help="If there is none, it is read from stdin."),
    ] = None,
    batch: Batch = None,
    as_json: AsJson = False,
) -> None:
    """Answer one question, with its sources.

    Text that is piped in takes the place of the collection. `--from -` waits for it however
    long it takes. With no key set, the answer is quoted from the documents.

    \b
    Examples:
      ibid ask --from ~/contracts "When does the lease end?"
      ibid ask --continue "Can it be renewed?"
      ibid ask --model ollama/llama3.2 "Who are the parties?" --json
      git log -20 | ibid ask "What changed in the parser?"
    """
    question = " ".join(words or ()).strip()
    if batch and (words or options.resume or options.conversation):
        raise WrongUse("--batch takes no question, and uses no saved conversation.")
    opener = Opener(options, is_chat=False)
    questions = read_batch(batch) if batch else []
    if not words and not batch:
        question = piped_text().strip()
    if not question and not batch:
        raise WrongUse('Give a question, as in `ibid ask "When does the lease end?"`.')

    text = ""
    if options.from_paths == [Path("-")]:
        if not (text := piped_text(wait=True)).strip():
            raise IbidError("--from - reads stdin, which was empty.")
    elif words and not options.from_paths:
        refuse_further_questions(text := piped_text().rstrip())

    if text:
        lines = count(len(text.splitlines()), "line")
        note(f"Answering from the {lines} on stdin, and not from a collection.")

    with opener.session("progress" if as_json or batch else "everything", text) as session:
        if batch:
            _answer_all(session, questions)
        else:
            _answer(session, question, as_json)


def _answer(session: "Session", question: str, as_json: bool) -> None:
    turn = session.ask(question)
    if as_json:
        conversation = session.assistant.conversation
        out.json(answer_record(turn, conversation.name if conversation.is_saved else None))
    else:
        from assistant.cli.hints import note_better_command

        note_usage(turn)
        note_better_command(turn)


def _answer_all(session: "Session", questions: "list[Question]") -> None:
    """A question that fails gets a line with its `error`, and the rest are still asked."""
    failed = False
    for each in questions:
        try:
            out.json({"id": each.id} | answer_record(session.ask_apart(each), None))
        except LimitReached as limit:
            note(str(limit))
            break
        except IbidError as error:
            failed = True
            warn(f"Question {each.id}: {error}")
            out.json({"id": each.id, "error": str(error)})
    if failed:
        raise typer.Exit(FAILED)
