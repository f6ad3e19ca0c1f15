"""`ibid review`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from assistant.cli.jobs import JobOptions, job_assistant, showing_progress
from assistant.cli.options import AsJson, with_options
from assistant.cli.terminal.consent import confirm_replacing
from assistant.cli.terminal.errors import FAILED, WrongUse
from assistant.cli.terminal.output import note, out, warn
from assistant.cli.terminal.review_table import print_review
from ingest import IbidError


@with_options
def review(
    options: JobOptions,
    given: Annotated[
        list[str] | None,
        typer.Option("--question", "-q", metavar="QUESTION", help="A column. Repeatable."),
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option("--questions", metavar="FILE", help="One question a line. - is stdin."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write a .csv, .xlsx or .html file."),
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Replace that file, and trust .env, without asking.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Put each question to each document, and show a table.

    A cell holds an answer with its quotation, place and verdict, or is empty if the document does
    not say. A model's cells are kept, so a second run pays only for what is new or unfinished.
    With no key set, the cells quote the documents. The exit status is 1 if a cell failed.

    \b
    Examples:
      ibid review --from ~/contracts -q "When does it end?" -q "Which law governs it?"
      ibid review --questions checklist.txt --type pdf --max-cost 2 -o review.xlsx
    """
    from assistant.jobs.review.export import check_destination, write_review
    from assistant.jobs.review.table import tidied

    questions = [*(given or ()), *(_lines_of(file) if file else ())]
    if not "".join(questions).strip():
        raise WrongUse('Give a question, as in `ibid review -q "When does it end?"`.')
    try:
        tidied(questions)
        if output:
            check_destination(output)
    except IbidError as error:
        raise WrongUse(str(error)) from None
    if output and output.exists() and not yes:
        confirm_replacing(output)

    with job_assistant(options, yes=yes, searches=True) as assistant, showing_progress() as show:
        table = assistant.review(questions, on_event=show)
    if as_json:
        out.json(table.to_dict())
    elif not output:
        print_review(table)
    if output:
        write_review(table, output)
        note(f"Wrote {output}.")
    note(f"{table.tally} {table.caveat}".strip())
    if table.usage.input_tokens or table.usage.output_tokens:
        note(f"{table.model}: {table.usage}")
    if not table.is_finished:
        warn("The review is not finished. Run it again to ask for the missing cells alone.")
        raise typer.Exit(FAILED)


def _lines_of(file: Path) -> list[str]:
    from ingest.text.decoding import decode

    try:
        content = sys.stdin.buffer.read() if file == Path("-") else file.read_bytes()
    except OSError as error:
        raise IbidError(f"Could not read {file}: {error.strerror}.") from None
    return decode(content).splitlines()
