"""The table of commands. Their modules import nothing heavy until a command runs."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from assistant.cli import chat
from assistant.cli.commands import admin, ask, collections, conversations, evaluate, ingest, search
from assistant.cli.commands.compare import compare
from assistant.cli.commands.list_documents import list_documents
from assistant.cli.commands.open_source import open_source
from assistant.cli.commands.review import review
from assistant.cli.commands.summarize import summarize
from assistant.cli.terminal.errors import FAILED, report_failure
from assistant.cli.terminal.output import out

# Without markup, Typer prints help without importing rich.
app = typer.Typer(
    name="ibid",
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        out.line(f"ibid {version('ibid-assistant')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def ibid(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Ask questions of your documents, and get answers with sources you can check.

    \b
    Examples:
      ibid ask --from ~/contracts "When does the lease end?"
      ibid ingest ~/contracts
      ibid chat
    """
    if context.invoked_subcommand is None:
        out.line(context.get_help())


for command in (ingest.ingest, search.search, ask.ask, chat.chat, review, summarize, compare):
    app.command()(command)
app.command("open")(open_source)
app.command("list")(list_documents)
for command in (ingest.status, ingest.show, ingest.remove):
    app.command()(command)
app.command("eval")(evaluate.evaluate)
for command in (admin.mcp, admin.doctor, admin.config):
    app.command()(command)
app.add_typer(conversations.app, name="conversations")
app.add_typer(collections.app, name="collections")


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    command = typer.main.get_command(app)
    try:
        status = command.main(arguments, prog_name="ibid", standalone_mode=False)
        sys.stdout.flush()
    except typer.Abort:
        return FAILED
    except SystemExit as ending:  # Typer ends so after shell completion.
        return FAILED if ending.code else 0
    except Exception as error:
        # A compiled module that is interrupted while loading raises ImportError in its place.
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        return report_failure(error)
    return status or 0
