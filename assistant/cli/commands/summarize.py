"""`ibid summarize`."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.jobs import JobOptions, job_settings, showing_progress
from assistant.cli.opening import new_conversation
from assistant.cli.options import AsJson, with_options
from assistant.cli.startup import download_checker, nothing_in, open_collection, visit
from assistant.cli.terminal.answers import AnswerText, answer_record, note_usage, print_findings
from assistant.cli.terminal.errors import FAILED, WrongUse
from assistant.cli.terminal.labels import source_label
from assistant.cli.terminal.output import Styled, out
from assistant.cli.terminal.progress import Activity
from assistant.conversation.store import ConversationStore
from ingest import Collection, IbidError, Scope

if TYPE_CHECKING:
    from assistant.messages import Turn


@with_options
def summarize(
    options: JobOptions,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="A file or folder, or the name of an ingested one."),
    ] = None,
    focus: Annotated[
        str, typer.Option(metavar="TEXT", help="Summarise only what bears on this.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Summarise all of a file or folder, with sources.

    With no key set, it gives the outline with each part's key sentences. `ibid ask --continue`
    goes on from the summary.

    \b
    Examples:
      ibid summarize annual-report.pdf
      ibid summarize ~/contracts --focus "termination and notice periods"
      ibid summarize --by Ana --since 2026-12
    """
    paths = [*(paths or ()), *(options.from_paths or ())]
    if not (paths or options.collection or options.filter):
        raise WrongUse("Give a file or folder, as in `ibid summarize report.pdf`.")
    settings = job_settings(options)

    from assistant.assistant import Assistant
    from assistant.jobs.summarize.condensing import KEPT
    from assistant.retrieval import CollectionRetriever

    with open_collection(settings) as collection, ConversationStore() as store:
        scope = _read_in(collection, paths).filtered(options.filter)
        if collection.is_empty(scope):
            raise IbidError(nothing_in(collection, scope))
        with Activity() as activity:
            collection.read_scans(scope, activity.on_progress)
        download_checker(settings.chosen_model)
        retriever = CollectionRetriever(collection, scope=scope)
        conversation = new_conversation(store)
        with (
            Assistant(
                retriever, conversation=conversation, builtin_tools=False, settings=settings
            ) as assistant,
            showing_progress() as on_event,
        ):
            turn = assistant.summarize(focus=focus, on_event=on_event)
    if as_json:
        out.json(answer_record(turn, conversation.name if conversation.is_saved else None))
    else:
        _print(turn)
    if KEPT in turn.notices:
        raise typer.Exit(FAILED)


def _read_in(collection: Collection, paths: list[Path]) -> Scope:
    """The scope of the paths, as with `--from`, once they have been read."""
    if not paths:
        return collection.scope()
    meant: list[str | Path] = []
    for path in paths:
        meant += [path] if path.expanduser().exists() else collection.find(str(path)) or [path]
    scope = collection.scope(meant)
    visit(collection, scope)
    return scope


def _print(turn: "Turn") -> None:
    text = AnswerText()
    text.add(turn.answer)
    text.end()
    if turn.model != "quote" or not turn.citations:
        print_findings(turn)
        note_usage(turn)
        return
    # The quotations would only repeat the summary.
    out.line()
    out.line(Styled("Sources", "bold"))
    for _, run in groupby(
        turn.citations, lambda each: (each.passage.source, str(each.passage.place))
    ):
        cited = list(run)
        numbers = "-".join(dict.fromkeys(str(each.number) for each in (cited[0], cited[-1])))
        out.line(*source_label(cited[0].passage), label=Styled(f"[{numbers}] ", "bold"))
