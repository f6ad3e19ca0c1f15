"""`ibid eval`."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.batch import read_batch
from assistant.cli.options import (
    AsJson,
    AssistantOptions,
    BaseUrl,
    FromPaths,
    complete_collection,
    complete_model,
)
from assistant.cli.startup import load_settings, nothing_in, open_collection, settled, visit
from assistant.cli.terminal.labels import count, print_table
from assistant.cli.terminal.output import Styled, one_line, out
from assistant.cli.terminal.progress import Activity
from assistant.settings import Settings
from ingest import IbidError
from ingest.system.paths import resolved_paths

if TYPE_CHECKING:
    from assistant.evaluation import Scores


def evaluate(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Labelled questions: JSON Lines.")],
    compare: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VARIANT",
            help="Score no-rerank, keywords or vectors beside the default. Repeatable.",
        ),
    ] = None,
    collection_names: Annotated[
        list[str] | None,
        typer.Option(
            "--collection",
            metavar="NAME",
            autocompletion=complete_collection,
            help="Which collection. Repeat it to compare them.",
        ),
    ] = None,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            "-m",
            metavar="MODEL",
            autocompletion=complete_model,
            help="Also score this model's answers and citations. Repeat it to compare them.",
        ),
    ] = None,
    base_url: BaseUrl = None,
    from_paths: FromPaths = None,
    as_json: AsJson = False,
) -> None:
    """Score your own labelled questions, and list the misses.

    \b
    Each line of FILE is like:
      {"question": "When does it end?", "relevant": [{"source": "lease.pdf", "page": 2}]}

    \b
    Examples:
      ibid eval questions.jsonl
      ibid eval questions.jsonl --compare keywords --compare no-rerank
      ibid eval questions.jsonl --model quote --model ollama/llama3.2
    """
    from assistant.cli.session import Session
    from assistant.evaluation import score_answers, score_retrieval, settings_to_compare

    questions = read_batch(file, labelled=True)
    settings = load_settings()
    retrieval: dict[str, Scores] = {}
    answers: dict[str, Scores] = {}
    with ExitStack() as stack:
        collections = []
        for name in dict.fromkeys(collection_names or [settings.collection]):
            collection = stack.enter_context(open_collection(settings, name))
            if from_paths:
                visit(collection, collection.scope(from_paths), quick=False)
            elif collection.is_empty():
                raise IbidError(nothing_in(collection))
            collections.append(collection)
        variants = list(dict.fromkeys(["default", *(compare or ())]))
        retrievers = settings_to_compare(collections, variants, resolved_paths(from_paths or ()))
        activity = stack.enter_context(Activity())
        for label, retriever in retrievers.items():
            retrieval[label] = score_retrieval(questions, retriever, partial(activity.show, label))
            for model in models or ():
                column = f"{model}, {label}" if len(retrievers) > 1 else model
                chosen = settled(Settings.load(model=model, base_url=base_url), answers=True)
                with Session(AssistantOptions(), chosen, retriever, show="nothing") as session:
                    progress = partial(activity.show, column)
                    answers[column] = score_answers(questions, session.ask_apart, progress)
    groups = {"retrieval": retrieval, "answers": answers}
    if as_json:
        out.json(
            {
                kind: {label: scores.to_dict() for label, scores in columns.items()}
                for kind, columns in groups.items()
            }
        )
        return
    for kind, columns in groups.items():
        for label, scores in columns.items():
            _print_misses(f"{kind}, {label}", scores)
    out.line(f"{count(len(questions), 'question')}")
    for kind, columns in groups.items():
        if columns:
            _print_figures(kind, columns)


def _print_misses(heading: str, scores: "Scores") -> None:
    if scores.misses:
        out.line(Styled(f"Missed ({heading})", "bold"))
    for miss in scores.misses:
        out.line(Styled(one_line(str(miss.id)), "cyan"), f"  {one_line(miss.question)}")
        out.line(Styled(f"expected: {one_line(miss.expected, 300)}", "dim"), indent=4)
        out.line(Styled(f"got:      {one_line(miss.got, 300)}", "dim"), indent=4)
    if scores.misses:
        out.line()


def _print_figures(kind: str, columns: "dict[str, Scores]") -> None:
    names = dict.fromkeys(name for scores in columns.values() for name in scores.figures)
    rows = [
        [name, *(f"{s.figures[name]:.3f}" if name in s.figures else "-" for s in columns.values())]
        for name in names
    ]
    out.line()
    print_table([[kind.upper(), *columns], *rows])
