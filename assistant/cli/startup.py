"""From flags to the settings, collection and retriever that a command works with."""

import gc
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from assistant.cli.terminal.dotenv_trust import settle_dotenv
from assistant.cli.terminal.labels import short_path
from assistant.cli.terminal.output import err, note, warn
from assistant.cli.terminal.progress import Activity
from assistant.cli.terminal.summaries import pending, skipped_reasons, warn_of_problems
from assistant.settings import Settings
from ingest import RERANKER, Collection, IbidError, Scope, list_collections

if TYPE_CHECKING:
    from assistant.retrieval import CollectionRetriever


def load_settings(**flags: Any) -> Settings:
    return settled(Settings.load(**flags))


def settled(settings: Settings, *, answers: bool = False, yes: bool = False) -> Settings:
    """Ask about a `.env` if it matters to this command, and say what was passed over."""
    settings = settle_dotenv(settings, answers=answers, yes=yes)
    for notice in settings.notices:
        warn(notice)
    return settings


def open_collection(settings: Settings, name: str | None = None) -> Collection:
    """It first erases what should no longer be on disk, as there is no daemon to do that."""
    collection = Collection(name or settings.collection, options=settings.index_options)
    if (collection.home / "scratch").is_dir():
        from ingest.system.scratch import delete_abandoned

        delete_abandoned()
    with suppress(IbidError):  # A damaged collection must still be open to deleting.
        collection.forget_lapsed()
    return collection


def open_retriever(
    collection: Collection,
    scope: Scope,
    *,
    remembered: bool = False,
    required: bool = True,
    finish: bool = False,
    quick: bool = True,
) -> "CollectionRetriever":
    """Start loading the models, read the scope's paths, and say what it still lacks.

    With `finish`, what the reading left undone goes on in the background.
    """
    from assistant.retrieval import CollectionRetriever

    if required and not scope.paths and not collection.exists():
        raise IbidError(nothing_in(collection))
    retriever = CollectionRetriever(collection, scope=scope)
    retriever.warm_up()
    if scope.paths:
        visit(collection, scope, remembered=remembered, quick=quick)
        retriever.warm_up()  # A collection that was empty had no Chroma to load.
    if not collection.exists() or (view := collection.view(scope)).is_empty():
        warn(nothing_in(collection, scope))
        return retriever
    download_models(collection)
    if work := pending(
        len(view.awaiting_vectors()), view.count_passages(), len(view.awaiting_ocr())
    ):
        rest = "`ibid ingest` adds the rest."
        if scope.paths and finish:
            collection.finish_in_background(scope)
            rest = "They are added meanwhile."
        elif scope.paths:
            rest = "`ibid chat --from` adds the rest, and so does ingesting the path."
        note(f"Searching without {' and '.join(work)}. {rest}")
    return retriever


def visit(
    collection: Collection, scope: Scope, *, remembered: bool = False, quick: bool = True
) -> None:
    download_models(collection, [Path(path) for path in scope.paths])
    with Activity() as activity:
        report = collection.visit(
            scope.paths, remembered=remembered, quick=quick, on_progress=activity.on_progress
        )
    warn_of_problems(report)
    if collection.is_empty(replace(scope, filters=())):
        named = " or ".join(map(short_path, scope.paths))
        skipped = f" Skipped: {skipped_reasons(report)}." if report.skipped else ""
        raise IbidError(f"There is nothing to read in {named}.{skipped}")


def download_models(collection: Collection, paths: Sequence[Path] = ()) -> None:
    """On first use, let the download's progress bars have the terminal before ours do."""
    if err.is_terminal and all(path.expanduser().exists() for path in paths):
        from ingest.encoders.model_cache import canonical

        _download(canonical(collection.options.embedder or collection.embedder_name), RERANKER)


def download_checker(model: str) -> None:
    """A language model's answers are checked by a model of ours, which `quote` does not need."""
    if err.is_terminal and model != "quote":
        from ingest.encoders import ENTAILMENT_MODEL

        _download(ENTAILMENT_MODEL)


def _download(*models: str) -> None:
    from ingest.encoders.model_cache import is_downloaded, prepared

    with suppress(IbidError):  # If the work turns out to need the model, that will say so.
        for name in filterfalse(is_downloaded, models):
            note(f"Fetching {name}, on first use only.")
            prepared(name)
            gc.collect()  # The hub's bars stay open, and redraw over later lines, until collected.


def nothing_in(collection: Collection, scope: Scope | None = None) -> str:
    name = collection.name
    if scope and scope.filters and not collection.is_empty(replace(scope, filters=())):
        return f"No document is {scope.filters_in_words}. `ibid list` shows what each one is."
    if not collection.exists() and (others := list_collections()):
        return f"There is no collection named {name}; --collection takes {', '.join(others)}."
    return f"The collection {name} is empty: run `ibid ingest PATH` first, or pass --from PATH."
