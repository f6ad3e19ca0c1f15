"""`ibid ask`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.options import AsJson, AssistantOptions, Batch, with_assistant_options
from assistant.cli.startup import open_collection, open_retriever, read_batch, settings_for
from assistant.cli.terminal.answers import Show, answer_record, note_usage
from assistant.cli.terminal.errors import FAILED, WrongUse
from assistant.cli.terminal.output import note, out, warn
from assistant.cli.terminal.stdin import piped_text
from assistant.errors import LimitReached
from ingest import IbidError

if TYPE_CHECKING:
    from assistant.cli.session import Session
    from assistant.evaluation.questions import Question


@with_assistant_options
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
    from assistant.retrieval import Retriever, TextRetriever

    question = " ".join(words or ()).strip()
    if batch and (words or options.resume or options.conversation):
        raise WrongUse("--batch takes no question, and uses no saved conversation.")
    settings = settings_for(options)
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
        text = piped_text()

    with open_collection(settings) as collection:
        documents: Retriever | None = None
        if text.strip():
            documents = TextRetriever(text)
        elif not options.no_documents:
            required = not options.workspace
            documents = open_retriever(collection, options.from_paths, required=required)

        from assistant.cli.session import Session

        show: Show = "progress" if as_json or batch else "everything"
        with Session(options, settings, documents, show=show) as session:
            if batch:
                _answer_all(session, questions)
            else:
                _answer(session, question, as_json)


def _answer(session: "Session", question: str, as_json: bool) -> None:
    turn = session.ask(question)
    if as_json:
        out.json(answer_record(turn, session.assistant.conversation.name))
    else:
        note_usage(turn)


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
