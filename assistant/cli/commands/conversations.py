"""`ibid conversations`."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from assistant.cli.commands.exporting import Format, export_to, exported
from assistant.cli.options import AsJson, Confirmed, complete_conversation
from assistant.cli.terminal.consent import confirm_deletion
from assistant.cli.terminal.labels import count, print_table
from assistant.cli.terminal.output import Styled, note, one_line, out
from assistant.conversation.conversation import Conversation
from assistant.conversation.export.json import to_json
from assistant.conversation.store import ConversationInfo, ConversationStore
from ingest import IbidError

Name = Annotated[str, typer.Argument(metavar="NAME", autocompletion=complete_conversation)]
NameOrLatest = Annotated[
    str | None,
    typer.Argument(
        metavar="[NAME]", autocompletion=complete_conversation, help="By default, the latest."
    ),
]

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def conversations(context: typer.Context, as_json: AsJson = False) -> None:
    """List, read, export and delete saved conversations.

    \b
    Examples:
      ibid conversations list
      ibid conversations export lease -o lease.html
    """
    if context.invoked_subcommand is None:
        list_conversations(as_json)


@app.command("list")
def list_conversations(as_json: AsJson = False) -> None:
    """List the conversations, latest first.

    \b
    Examples:
      ibid conversations list --json
    """
    with ConversationStore() as store:
        listed = store.list()
    if as_json:
        out.json({"conversations": [asdict(info) for info in listed]})
    else:
        print_conversations(listed)


@app.command()
def show(name: NameOrLatest = None, as_json: AsJson = False) -> None:
    """Show a conversation, with the sources of each answer.

    \b
    Examples:
      ibid conversations show lease
    """
    from assistant.cli.terminal.answers import print_transcript

    with ConversationStore() as store:
        conversation = named_or_latest(store, name)
        if as_json:
            out.json(json.loads(to_json(conversation)))
            return
        print_transcript(conversation.turns)
        note(f"\n{conversation.name}: {count(len(conversation), 'turn')}, {conversation.usage}")


@app.command()
def search(
    words: Annotated[list[str], typer.Argument(metavar="QUERY", help="Words that must all occur.")],
    as_json: AsJson = False,
) -> None:
    """Find the turns whose question or answer has some words.

    \b
    Examples:
      ibid conversations search notice period
    """
    with ConversationStore() as store:
        found = store.search(" ".join(words))
    if as_json:
        records = [
            {"name": m.name, "turn": m.number, "question": m.turn.question, "answer": m.turn.answer}
            for m in found
        ]
        out.json({"matches": records})
        return
    if not found:
        note("No conversation has those words.")
    for match in found:
        out.line(Styled(match.name, "cyan"), f", turn {match.number}")
        out.line(Styled(one_line(match.turn.question, 200), "bold"), indent=4)
        out.line(Styled(one_line(match.turn.answer, 300)), indent=4)


@app.command()
def rename(name: Name, new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")]) -> None:
    """Give a conversation another name.

    \b
    Examples:
      ibid conversations rename 2027-01-02-9f3a lease
    """
    with ConversationStore() as store:
        store.rename(name, new_name)
    out.line(f"Renamed {name} to {new_name}.")


@app.command()
def export(
    name: NameOrLatest = None,
    format_: Annotated[
        Format | None,
        typer.Option(
            "--format",
            "-f",
            case_sensitive=False,
            help="By default it follows the file's extension, or else is Markdown.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write here, and not to stdout."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Replace FILE if it exists.")] = False,
) -> None:
    """Write a conversation as Markdown, JSON or one HTML page.

    JSON can be imported again without loss. In HTML, each citation opens its passage with the
    supporting sentence marked, and that part of a PDF's page stands beside it.

    \b
    Examples:
      ibid conversations export lease --format json > lease.json
      ibid conversations export lease -o lease.html
    """
    format_ = "json" if as_json else format_
    with ConversationStore() as store:
        conversation = named_or_latest(store, name)
        if output and output != Path("-"):
            export_to(conversation, output, format_, replace=yes)
            note(f"Exported {conversation.name} to {output}.")
        else:
            out.write(exported(conversation, format_))


@app.command("import")
def import_conversation(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A JSON export. - is stdin.")],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="In place of the exported name.")
    ] = None,
) -> None:
    """Add a conversation that was exported as JSON. Nothing is replaced.

    \b
    Examples:
      ibid conversations import lease.json
    """
    data = sys.stdin.buffer.read() if file == Path("-") else file.read_bytes()
    with ConversationStore() as store:
        conversation = store.import_json(data, name)
        out.line(f"Imported {conversation.name}, {count(len(conversation), 'turn')}.")


@app.command()
def delete(
    names: Annotated[
        list[str], typer.Argument(metavar="NAME...", autocompletion=complete_conversation)
    ],
    yes: Confirmed = False,
) -> None:
    """Delete conversations for good.

    \b
    Examples:
      ibid conversations delete lease
    """
    with ConversationStore() as store:
        known = dict.fromkeys(store.open(name).name for name in names)
        confirm_deletion(", ".join(known), yes)
        for name in known:
            store.delete(name)
            out.line(f"Deleted {name}.")


def print_conversations(listed: Sequence[ConversationInfo]) -> None:
    if not listed:
        note("There are no saved conversations yet. `ibid ask` and `ibid chat` make them.")
        return
    rows = [(info.name, _local_time(info.updated), str(info.turns), info.title) for info in listed]
    print_table([("NAME", "UPDATED", "TURNS", "FIRST QUESTION"), *rows], crop=True)


def named_or_latest(store: ConversationStore, name: str | None) -> Conversation:
    conversation = store.latest() if name is None else store.open(name)
    if conversation is None:
        raise IbidError("There are no saved conversations yet.")
    return conversation


def _local_time(moment: str) -> str:
    try:
        return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError):  # An imported conversation may say anything.
        return moment
