"""From the options of a job over whole files to an Assistant that can run it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from assistant.cli.options import BaseUrl, MaxCost, Model, ScopeOptions
from assistant.cli.startup import download_checker, open_collection, open_retriever, settled
from assistant.cli.terminal.output import note, warn
from assistant.cli.terminal.progress import Activity
from assistant.settings import Settings

if TYPE_CHECKING:
    from assistant.assistant import Assistant
    from assistant.jobs.job import JobEvent, OnJobEvent


@dataclass(frozen=True, kw_only=True)
class JobOptions(ScopeOptions):
    model: Model = None
    base_url: BaseUrl = None
    max_cost: MaxCost = None


def job_settings(options: JobOptions, *, yes: bool = False) -> Settings:
    """A wrong model or a missing key fails here, before a long ingest."""
    from assistant.providers.services import make_provider, start_loading

    flags = {name: getattr(options, name) for name in ("collection", "model", "base_url")}
    settings = settled(Settings.load(**flags, max_cost=options.max_cost), answers=True, yes=yes)
    make_provider(settings.chosen_model, settings)
    start_loading(settings)
    return settings


@contextmanager
def job_assistant(
    options: JobOptions, *, yes: bool = False, searches: bool = False
) -> Iterator["Assistant"]:
    """For a job that `searches` when it quotes, the paths of `--from` first get all vectors."""
    settings = job_settings(options, yes=yes)
    with open_collection(settings) as collection:
        quick = not searches or settings.chosen_model != "quote"
        retriever = open_retriever(collection, options.scope_in(collection), quick=quick)
        download_checker(settings.chosen_model)

        from assistant.assistant import Assistant

        with Assistant(retriever, builtin_tools=False, settings=settings) as assistant:
            yield assistant


@contextmanager
def showing_progress() -> Iterator["OnJobEvent"]:
    """Gives a listener that shows a job's estimate, notices and progress on stderr."""
    from assistant.jobs.job import Estimate, JobProgress

    def show(event: "JobEvent") -> None:
        if isinstance(event, JobProgress):
            activity.show(event.label, event.done, event.total)
            return
        activity.stop()
        if isinstance(event, Estimate):
            note(f"Sending {event}.")
        else:
            warn(event.text)

    with Activity() as activity:
        yield show
