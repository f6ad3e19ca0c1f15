"""`ibid collections`."""

from dataclasses import asdict
from typing import Annotated

import typer

from assistant.cli.options import AsJson, Confirmed, complete_collection
from assistant.cli.startup import load_settings, open_collection
from assistant.cli.terminal.consent import confirm_deletion
from assistant.cli.terminal.labels import print_table, short_path
from assistant.cli.terminal.output import note, out
from ingest import list_collections

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def collections(context: typer.Context, as_json: AsJson = False) -> None:
    """List and delete collections.

    \b
    Examples:
      ibid collections
      ibid collections delete work
    """
    if context.invoked_subcommand is None:
        list_all(as_json)


@app.command("list")
def list_all(as_json: AsJson = False) -> None:
    """List the collections.

    \b
    Examples:
      ibid collections list
    """
    settings = load_settings()
    states = []
    for name in list_collections():
        with open_collection(settings, name) as collection:
            states.append(collection.status())
    if as_json:
        out.json({"collections": [asdict(state) for state in states]})
    elif states:
        rows = [
            (state.name, f"{state.documents:,}", ", ".join(map(short_path, state.paths)))
            for state in states
        ]
        print_table([("NAME", "DOCUMENTS", "PATHS"), *rows])
    else:
        note("There are no collections yet. `ibid ingest PATH` makes one.")


@app.command()
def delete(
    name: Annotated[str, typer.Argument(metavar="NAME", autocompletion=complete_collection)],
    yes: Confirmed = False,
) -> None:
    """Delete a collection. The files that it was made from stay.

    \b
    Examples:
      ibid collections delete work
    """
    with open_collection(load_settings(), name) as collection:
        if collection.exists():
            confirm_deletion(f"the collection {name}", yes)
        collection.delete()
    out.line(f"Deleted the collection {name}.")
