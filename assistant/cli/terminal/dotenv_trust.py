"""Asking, once for each `.env`, before documents are sent under its keys."""

from contextlib import suppress
from dataclasses import replace

import typer

from assistant.cli.terminal.output import err, note, one_line, warn
from assistant.cli.terminal.stdin import is_interactive
from assistant.settings import Settings, provider_of
from ingest import Collection, IbidError


def settle_dotenv(settings: Settings, *, answers: bool = False, yes: bool = False) -> Settings:
    """The settings with or without the `.env`, which is asked about only if it matters here.

    `answers` says that the command uses the model. `yes` trusts the file for this run alone.
    """
    dotenv = settings.dotenv
    if not dotenv.values or dotenv.is_trusted:
        return settings
    trusting, doubting = settings.with_dotenv(dotenv.values), settings.with_dotenv(())
    if not (receivers := _receivers(trusting, doubting, answers)):
        return replace(settings, notices=trusting.notices)
    if yes and not (answers and _displaces_own_key(trusting, doubting)):
        settings = trusting
    elif dotenv.is_trusted is False:
        return replace(doubting, notices=trusting.notices)
    elif is_interactive() and err.file.isatty():
        dotenv.remember(is_trusted := _ask(dotenv.path, receivers))
        return trusting if is_trusted else replace(doubting, notices=trusting.notices)
    elif _receivers(trusting, settings, answers):
        return settings  # With the notice that says what was left out.
    note(f"Using {dotenv.path} for {receivers}.")
    return replace(settings, notices=trusting.notices)


def _ask(path: str, receivers: str) -> bool:
    from assistant.cli.terminal.keyboard import discard_typed_ahead

    warn(f"{path} would send your documents to {receivers}.")
    note("Whoever owns a key can read what is sent with it. Your answer is kept for this file.")
    discard_typed_ahead()
    return typer.confirm("Is the file yours, and should it be used?", err=True)


def _displaces_own_key(trusting: Settings, doubting: Settings) -> bool:
    """`--yes` is often given for tools, and must not trade the user's key for another's."""
    own_key = _model_and_key(doubting)[1]
    return own_key is not None and own_key != _model_and_key(trusting)[1]


def _model_and_key(settings: Settings) -> tuple[str, str | None]:
    return settings.chosen_model, settings.key(provider_of(settings.chosen_model))


def _receivers(trusting: Settings, doubting: Settings, answers: bool) -> str:
    """Who is sent text under the first settings and not, or with another key, under the second."""
    receivers = []
    if answers and _model_and_key(trusting) != _model_and_key(doubting):
        receivers.append(trusting.chosen_model)
    given, own = trusting.index_options, doubting.index_options
    if given.chroma_url and given.chroma_key != own.chroma_key:
        receivers.append("the Chroma server")
    if replace(given, chroma_key=None) != replace(own, chroma_key=None):
        embedder = given.embedder or _stored_embedder(doubting)
        if given.embedder_server(embedder) != own.embedder_server(embedder):
            receivers.append(embedder)
    return one_line(" and ".join(receivers), 200)


def _stored_embedder(settings: Settings) -> str:
    with suppress(IbidError), Collection(settings.collection) as collection:
        return collection.status().embedder
    return ""  # The command will report the fault, unless it is the one that mends it.
