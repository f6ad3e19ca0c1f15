"""`ibid search`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from assistant.cli.batch import read_batch
from assistant.cli.options import AsJson, Batch, ScopeOptions, with_options
from assistant.cli.startup import load_settings, open_collection, open_retriever
from assistant.cli.terminal.errors import WrongUse
from assistant.cli.terminal.labels import print_passage
from assistant.cli.terminal.output import Styled, note, out
from assistant.cli.terminal.progress import Activity
from assistant.cli.terminal.summaries import warn_of_missing
from ingest import Passage

if TYPE_CHECKING:
    from assistant.evaluation.questions import Question
    from assistant.retrieval import CollectionRetriever

SEARCHES_AT_ONCE = 3


@with_options
def search(
    options: ScopeOptions,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="QUERY", help="A question or some words.")
    ] = None,
    limit: Annotated[
        int, typer.Option("--passages", "-k", min=1, metavar="N", help="How many passages.")
    ] = 10,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the terms that add up to each score.")
    ] = False,
    batch: Batch = None,
    as_json: AsJson = False,
) -> None:
    """Find passages, with no language model.

    \b
    Examples:
      ibid search "notice period"
      ibid search --from ~/manuals ERR-4012 -k 3 --explain
      ibid search --batch questions.jsonl --json > results.jsonl
    """
    query = " ".join(words or ()).strip()
    if bool(query) == bool(batch):
        raise WrongUse("Give either a query or --batch FILE.")
    questions = read_batch(batch) if batch else []
    with open_collection(load_settings(collection=options.collection)) as collection:
        retriever = open_retriever(collection, options.scope_in(collection))
        warn_of_missing(collection.view(retriever.scope).missing())
        if batch:
            _search_all(retriever, questions, limit, explain)
            return
        passages = find_passages(retriever, query, limit)
        if as_json:
            out.json(_results(passages, explain))
        else:
            print_results(query, passages, explain)


def find_passages(
    retriever: "CollectionRetriever", query: str, limit: int, within: Sequence[str] = ()
) -> list[Passage]:
    """Search, and say on stderr what was made of the query."""
    with Activity() as activity:
        activity.show("Searching")
        found = retriever.search(query, limit=limit, within=within)
    if found.understood:
        note(found.understood)
    if found.passages and (names := found.passages[0].unknown_names):
        note(f"None of these documents mentions {' or '.join(names)}.")
    return found.passages


def _search_all(
    retriever: "CollectionRetriever", questions: "list[Question]", limit: int, explain: bool
) -> None:
    """Side by side, since much of one search uses a single core. They are printed in order."""
    from concurrent.futures import ThreadPoolExecutor

    retriever.collection.current_documents(retriever.scope)  # So that none waits for a reading.
    threads = ThreadPoolExecutor(SEARCHES_AT_ONCE)
    try:
        found = threads.map(
            lambda each: retriever.retrieve(each.question, each.history, limit=limit), questions
        )
        for done, each in enumerate(questions):
            with Activity() as activity:
                activity.show("Searching", done, len(questions))
                passages = next(found)
            out.json({"id": each.id} | _results(passages, explain))
    finally:
        threads.shutdown(cancel_futures=True)


def _results(passages: Sequence[Passage], explain: bool) -> dict[str, Any]:
    return {"passages": [_record(passage, explain) for passage in passages]}


def _record(passage: Passage, explain: bool) -> dict[str, Any]:
    record = {
        "source": passage.source,
        "page": passage.page,
        "text": passage.text,
        "score": float(passage.score),
        "place": passage.place.to_dict(),
        "document": asdict(passage.identity),
        "out_of_reach": passage.out_of_reach,
    }
    return record | {"explanation": passage.explanation} if explain else record


def print_results(query: str, passages: Sequence[Passage], explain: bool = False) -> None:
    from ingest.text.terms import matches

    if not passages:
        note("No passage matches.")
    for rank, passage in enumerate(passages, 1):
        marked = matches(query, passage.text) if out.is_terminal else []
        print_passage(out, f"{rank}.", passage, marked)
        if explain:
            terms = " + ".join(f"{name} {value:.3f}" for name, value in passage.explanation.items())
            out.line(Styled(f"score {passage.score:.3f} = {terms}", "dim"), indent=4)
        if rank < len(passages):
            out.line()
