"""The options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from assistant.cli.terminal.errors import WrongUse
from assistant.settings.services import SERVICES
from ingest import IbidError

if TYPE_CHECKING:
    from ingest import Collection, Filter, Scope


def complete_collection() -> list[str]:
    from ingest import list_collections

    return list_collections()


def complete_conversation() -> list[str]:
    from assistant.conversation.store import ConversationStore

    with ConversationStore() as store:
        return [info.name for info in store.list()]


def complete_model() -> list[str]:
    return [*(f"{name}/{each.default_model}" for name, each in SERVICES.items()), "quote"]


AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Confirmed = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
CollectionName = Annotated[
    str | None,
    typer.Option(
        "--collection", metavar="NAME", autocompletion=complete_collection, help="Which collection."
    ),
]
FromPaths = Annotated[
    list[Path] | None,
    typer.Option(
        "--from",
        metavar="PATH",
        help="Use this file or folder alone, without adding it. Repeatable.",
    ),
]
Batch = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help='JSON Lines of {"id", "question", "history"?} in, one object a line out. - is stdin.',
    ),
]
Model = Annotated[
    str | None,
    typer.Option(
        "--model",
        "-m",
        metavar="MODEL",
        autocompletion=complete_model,
        help=", ".join(f"{name}/ID" for name in SERVICES) + " or quote.",
    ),
]
BaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="The URL of the model's server.")]
MaxCost = Annotated[
    float | None, typer.Option(min=0, metavar="USD", help="Stop once this much is spent.")
]


@dataclass(frozen=True, kw_only=True)
class ScopeOptions:
    """What every command takes that looks at documents."""

    from_paths: FromPaths = None
    collection: CollectionName = None
    since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Only documents dated from this day, month or year."),
    ] = None
    until: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Only documents dated up to the end of it."),
    ] = None
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only those of an author, sender or party. Repeatable."),
    ] = None
    tags: Annotated[
        list[str] | None,
        typer.Option("--tag", metavar="TAG", help="Only those with this tag. Repeatable."),
    ] = None
    types: Annotated[
        list[str] | None,
        typer.Option("--type", metavar="EXTENSION", help="Only files of this type. Repeatable."),
    ] = None

    @property
    def filter(self) -> "Filter":
        from ingest import Filter

        try:
            return Filter.of(self.since, self.until, self.by, self.tags, self.types)
        except IbidError as error:
            raise WrongUse(str(error)) from None

    def scope_in(self, collection: "Collection") -> "Scope":
        return collection.scope(self.from_paths or ()).filtered(self.filter)


@dataclass(frozen=True, kw_only=True)
class AssistantOptions(ScopeOptions):
    """What `ask` and `chat` both take."""

    no_documents: Annotated[
        bool, typer.Option("--no-documents", help="Answer without searching any documents.")
    ] = False
    resume: Annotated[
        bool,
        typer.Option(
            "--continue", "-c", help="Add to the latest conversation, with its model and scope."
        ),
    ] = False
    conversation: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            autocompletion=complete_conversation,
            help="Add to this conversation, which is made if it is new.",
        ),
    ] = None
    model: Model = None
    base_url: BaseUrl = None
    system: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Replace the assistant's role.")
    ] = None
    passages: Annotated[
        int | None,
        typer.Option("--passages", "-k", min=1, metavar="N", help="Passages for each question."),
    ] = None
    workspace: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Let the model read and change files in this folder."),
    ] = None
    yes: Annotated[
        bool,
        typer.Option("--yes", "-y", help="Allow every change, and trust .env, without asking."),
    ] = False
    max_rounds: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Most rounds of tool calls in a turn.")
    ] = None
    max_turns: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after this many answers.")
    ] = None
    max_cost: MaxCost = None
    stream: Annotated[
        bool | None,
        typer.Option("--stream/--no-stream", help="Have the reply sent as it is written."),
    ] = None
    verbose: Annotated[
        bool,
        typer.Option(
            "--verbose", "-v", help="Also show passages, and tools' arguments and results."
        ),
    ] = False


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Present a command's `options` parameter to Typer as one option for each field."""
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
    kind = command.__annotations__["options"]
    shared = inspect.signature(kind).parameters

    @functools.wraps(command)
    def gathering(**values: Any) -> None:
        options = kind(**{name: values.pop(name) for name in shared})
        command(options=options, **values)

    parameters = [*own, *shared.values()]
    gathering.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathering.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gathering
