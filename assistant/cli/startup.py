"""From flags to the settings, collection and retriever that a command works with."""

import gc
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from assistant.cli.options import AssistantOptions
from assistant.cli.terminal.errors import WrongUse
from assistant.cli.terminal.labels import short_path
from assistant.cli.terminal.output import err, note, warn
from assistant.cli.terminal.progress import Activity
from assistant.cli.terminal.summaries import pending, skipped_reasons, warn_of_problems
from assistant.settings import Settings
from ingest import RERANKER, Collection, IbidError, list_collections
from ingest.system.paths import resolved_paths

if TYPE_CHECKING:
    from assistant.evaluation.questions import Question
    from assistant.retrieval import CollectionRetriever


def load_settings(**flags: Any) -> Settings:
    settings = Settings.load(**flags)
    for notice in settings.notices:
        warn(notice)
    return settings


def settings_for(options: AssistantOptions) -> Settings:
    if options.resume and options.conversation is not None:
        raise WrongUse("Give --continue or --conversation, not both.")
    if options.no_documents and options.from_paths:
        raise WrongUse("Give --from or --no-documents, not both.")
    names = {setting.name for setting in fields(Settings)}
    settings = load_settings(**{k: value for k, value in vars(options).items() if k in names})
    if options.from_paths:  # Tell of a mistyped model now, and not after a long ingest.
        from assistant.providers.services import make_provider

        make_provider(settings.chosen_model, settings)
    return settings


def read_batch(file: Path) -> "list[Question]":
    from assistant.evaluation.questions import read_questions

    return read_questions(file)


def open_collection(settings: Settings, name: str | None = None) -> Collection:
    return Collection(name or settings.collection, options=settings.index_options)


def open_retriever(
    collection: Collection,
    from_paths: Sequence[Path] | None,
    *,
    required: bool = True,
    finish: bool = False,
) -> "CollectionRetriever":
    """Start loading the models, sync `--from`, and say what the collection still lacks.

    With `finish`, what the sync left undone goes on in the background.
    """
    from assistant.retrieval import CollectionRetriever

    if required and not from_paths and not collection.exists():
        raise IbidError(nothing_in(collection))
    retriever = CollectionRetriever(collection, within=resolved_paths(from_paths or ()))
    retriever.warm_up()
    if from_paths:
        sync(collection, from_paths)
        retriever.warm_up()  # A collection that was empty had no Chroma to load.
    if collection.is_empty():
        warn(nothing_in(collection))
        return retriever
    download_models(collection)
    if work := pending(collection.status()):
        rest = "`ibid ingest` adds the rest."
        if finish and from_paths:
            collection.finish_in_background()
            rest = "They are added meanwhile."
        note(f"Searching without {' and '.join(work)}. {rest}")
    return retriever


def sync(collection: Collection, paths: Sequence[Path], *, quick: bool = True) -> None:
    download_models(collection, paths)
    with Activity() as activity:
        report = collection.ingest(paths, quick=quick, on_progress=activity.on_progress)
    warn_of_problems(report)
    if not collection.documents(paths):
        named = " or ".join(map(short_path, resolved_paths(paths)))
        skipped = f" Skipped: {skipped_reasons(report)}." if report.skipped else ""
        raise IbidError(f"There is nothing to read in {named}.{skipped}")


def download_models(collection: Collection, paths: Sequence[Path] = ()) -> None:
    """On first use, let the download's progress bars have the terminal before ours do."""
    if not (err.is_terminal and all(path.expanduser().exists() for path in paths)):
        return
    from ingest.encoders.model_cache import canonical, is_downloaded, prepared

    embedder = canonical(collection.options.embedder or collection.status().embedder)
    with suppress(IbidError):  # If the work turns out to need the model, that will say so.
        for name in filterfalse(is_downloaded, (embedder, RERANKER)):
            note(f"Fetching {name}, on first use only.")
            prepared(name)
            gc.collect()  # The hub's bars stay open, and redraw over later lines, until collected.


def nothing_in(collection: Collection) -> str:
    name = collection.name
    if not collection.exists() and (others := list_collections()):
        return f"There is no collection named {name}; --collection takes {', '.join(others)}."
    return f"The collection {name} is empty: run `ibid ingest PATH` first, or pass --from PATH."
