"""Check the set-up from the settings to the indexes, and say what to do about each fault."""

import asyncio
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from assistant.conversation.store import ConversationStore
from assistant.settings import Settings
from assistant.settings.config_files import config_path
from ingest import RERANKER, Collection, IbidError, list_collections
from ingest.encoders import (
    ENTAILMENT_MODEL,
    is_downloaded,
    load_embedder,
    load_entailment_model,
    load_reranker,
)
from ingest.system.paths import cache_folder, data_folder, make_private

State = Literal["ok", "warning", "failed"]
Verdicts = Iterator[tuple[State, str]]

_LITTLE_SPACE = 500_000_000
_MODEL_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    state: State
    detail: str


def examine(*, offline: bool = False, **flags: str | None) -> Iterator[Finding]:
    """Unless `offline`, the model is asked for one word, since only that proves a key."""
    try:
        settings = Settings.load(**flags)
    except IbidError as error:
        yield Finding("Settings", "failed", str(error))
        return
    checks: dict[str, Callable[[], Verdicts]] = {
        "Settings": partial(_settings, settings),
        "Model": partial(_model, settings, offline),
        "Encoders": partial(_encoders, settings, offline),
        "Data folder": _data_folder,
        "Conversations": _conversations,
    }
    names = [settings.collection] if flags.get("collection") else list_collections()
    for name in names or [settings.collection]:
        checks[f"Collection {name}"] = partial(_collection, name, settings)
    if settings.mcp_servers and not offline:
        checks["MCP servers"] = partial(_mcp_servers, settings)
    for subject, check in checks.items():
        try:
            for state, detail in check():
                yield Finding(subject, state, detail)
        except Exception as error:  # One fault must not hide the next.
            yield Finding(subject, "failed", str(error) or type(error).__name__)


def _settings(settings: Settings) -> Verdicts:
    path = config_path()
    yield "ok", f"Read {path}." if path.exists() else f"No config file; it would be {path}."
    for notice in settings.notices:
        yield "warning", notice


def _model(settings: Settings, offline: bool) -> Verdicts:
    from assistant.assistant import Assistant

    if settings.chosen_model == "quote":
        advice = "Set OPENAI_API_KEY or ANTHROPIC_API_KEY, or use --model ollama/ID."
        if settings.model:
            yield "ok", "quote, which needs no key."
        else:
            yield "warning", f"No key is set, so answers are quoted from the documents. {advice}"
        return
    brief = replace(settings, retries=0, timeout=_MODEL_SECONDS, max_cost=None)
    with Assistant(settings=brief, builtin_tools=False) as assistant:
        if not offline:
            assistant.ask("Reply with the one word OK.")
        yield "ok", f"{assistant.model} {'was not tried' if offline else 'answers'}."


def _encoders(settings: Settings, offline: bool) -> Verdicts:
    with Collection(settings.collection, options=settings.index_options) as collection:
        embedder = collection.embedder_name
    trials: dict[str, Callable[[], object]] = {
        embedder: lambda: load_embedder(embedder, settings.index_options).embed(["test"]),
        RERANKER: lambda: load_reranker().score("test", ["test"]),
    }
    if settings.chosen_model != "quote":
        trials[ENTAILMENT_MODEL] = load_entailment_model
    for name, trial in trials.items():
        if not is_downloaded(name):
            yield "warning", f"{name} is not here yet. It is downloaded on first use."
        elif offline:
            yield "ok", f"{name} was not tried."
        else:
            try:
                trial()
            except IbidError:
                raise
            except Exception as error:
                folder = cache_folder() / "models"
                raise IbidError(
                    f"{name} does not load. Delete {folder} to fetch it anew."
                ) from error
            yield "ok", f"{name} works."


def _data_folder() -> Verdicts:
    folder = data_folder()
    try:
        tempfile.TemporaryFile(dir=make_private(folder)).close()
    except OSError as error:
        raise IbidError(
            f"Cannot write to {folder}: {error.strerror}. IBID_HOME moves it."
        ) from None
    free = shutil.disk_usage(folder).free
    if free < _LITTLE_SPACE:
        yield "warning", f"{folder} has only {free / 1e6:,.0f} MB free. Free some space."
    else:
        yield "ok", f"{folder}, with {free / 1e9:,.1f} GB free."


def _conversations() -> Verdicts:
    with ConversationStore() as store:
        store.check()
        yield "ok", f"{len(store.list()):,} saved."


def _collection(name: str, settings: Settings) -> Verdicts:
    with Collection(name, options=settings.index_options) as collection:
        if not (collection.exists() and collection.catalog.files.any_document()):
            yield "warning", "It is empty. Add to it with `ibid ingest PATH`."
            return
        for repair in collection.check_indexes():
            yield "warning", repair
        status = collection.status()
    yield "ok", f"The indexes match the catalog. Documents: {status.documents:,}."
    if status.awaiting_vectors or status.awaiting_ocr:
        yield "warning", f"Vectors or OCR are pending. Run `ibid ingest --collection {name}`."
    if status.failed:
        yield "warning", f"Some files could not be read. See `ibid status --collection {name}`."
    for each in status.missing:
        yield "warning", f"{each.source} {each.reason}."


def _mcp_servers(settings: Settings) -> Verdicts:
    from assistant.mcp.client import McpTools

    for name, table in settings.mcp_servers.items():
        with closing(McpTools(name, table)) as tools:
            faults = asyncio.run(tools.start())
        yield ("failed", " ".join(faults)) if faults else ("ok", f"{name} starts.")
