"""Asking, once for each `.env`, before documents are sent under its keys."""

from dataclasses import replace

import typer

from assistant.cli.terminal.output import err, note, one_line, warn
from assistant.cli.terminal.stdin import is_interactive
from assistant.settings import Settings, provider_of
from assistant.util.sanitise import safe
from ingest import Collection


def settle_dotenv(settings: Settings, *, answers: bool = False, yes: bool = False) -> Settings:
    """The settings with or without the `.env`, which is asked about only if it matters here.

    `answers` says that the command uses the model. `yes` trusts the file for this run alone.
    """
    dotenv = settings.dotenv
    if not dotenv.values or dotenv.is_trusted:
        return settings
    trusting, doubting = settings.with_dotenv(dotenv.values), settings.with_dotenv(())
    if not (receivers := " and ".join(_receivers(trusting, doubting, answers))):
        return replace(settings, notices=trusting.notices)
    receivers = one_line(receivers, 200)
    if not yes and dotenv.is_trusted is None and is_interactive() and err.file.isatty():
        from assistant.cli.terminal.keyboard import discard_typed_ahead

        warn(f"{dotenv.path} would send your documents to {receivers}.")
        note("Whoever owns a key can read what is sent with it. Your answer is kept for this file.")
        discard_typed_ahead()
        is_trusted = typer.confirm(safe("Is the file yours, and should it be used?"), err=True)
        dotenv.remember(is_trusted)
        return trusting if is_trusted else replace(doubting, notices=trusting.notices)
    if not yes and _receivers(trusting, settings, answers):
        return settings  # With the notice that says what was left out.
    note(f"Using {dotenv.path} for {receivers}.")
    return trusting if yes else replace(settings, notices=trusting.notices)


def _receivers(trusting: Settings, doubting: Settings, answers: bool) -> list[str]:
    """Who is sent text under the first settings that the second would not send, or not so."""
    receivers = []
    model, provider = trusting.chosen_model, provider_of(trusting.chosen_model)
    if answers and (model, trusting.key(provider)) != (
        doubting.chosen_model,
        doubting.key(provider),
    ):
        receivers.append(model)
    given, own = trusting.index_options, doubting.index_options
    if given.chroma_url and given.chroma_key != own.chroma_key:
        receivers.append("the Chroma server")
    if replace(given, chroma_key=None) != replace(own, chroma_key=None):
        embedder = given.embedder or _stored_embedder(doubting)
        if given.embedder_server(embedder) != own.embedder_server(embedder):
            receivers.append(embedder)
    return receivers


def _stored_embedder(settings: Settings) -> str:
    with Collection(settings.collection, options=settings.index_options) as collection:
        return collection.status().embedder
