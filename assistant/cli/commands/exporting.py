"""Write a conversation in the format that the user chose, for `export` and `/export`."""

import json
from pathlib import Path
from typing import Literal

from assistant.cli.startup import open_collection
from assistant.cli.terminal.consent import confirm_replacing
from assistant.cli.terminal.errors import WrongUse
from assistant.conversation.conversation import Conversation
from assistant.conversation.export.json import to_json
from assistant.conversation.export.markdown import to_markdown
from assistant.settings import Settings
from assistant.util.sanitise import safe
from ingest import Collection, IbidError
from ingest.system.writing import write_whole

Format = Literal["markdown", "md", "json", "html"]

_FORMATS: dict[str, Format] = {
    ".json": "json",
    **dict.fromkeys([".html", ".htm"], "html"),
    **dict.fromkeys([".md", ".markdown", ".txt", ""], "markdown"),
}


def export_to(
    conversation: Conversation, path: Path, format_: Format | None = None, *, replace: bool = False
) -> None:
    if not (format_ := format_ or _FORMATS.get(path.suffix.lower())):
        raise WrongUse(
            f"A conversation cannot be written as {path.suffix}. Use .md, .html or .json."
        )
    write_output(path, safe(exported(conversation, format_)).encode(), replace=replace)


def write_output(path: Path, content: bytes, *, replace: bool) -> None:
    """A new file is for the user's eyes alone."""
    if path.exists() and not path.is_file():  # A device or a pipe, which holds nothing to lose.
        path.write_bytes(content)
        return
    if path.exists() and not replace:
        confirm_replacing(path)
    try:
        write_whole(path.resolve(), content, mode=0o600)
    except OSError as error:
        raise IbidError(f"Could not write {path}: {error.strerror}. Nothing was changed.") from None


def exported(conversation: Conversation, format_: Format | None) -> str:
    """JSON and HTML are ASCII, which no terminal or encoding can change on its way out."""
    if format_ == "json":
        return json.dumps(json.loads(to_json(conversation)), indent=2) + "\n"
    if format_ == "html":
        from assistant.conversation.export.html import to_html

        with collection_of(conversation) as collection:
            return to_html(conversation, collection)
    return to_markdown(conversation)


def collection_of(conversation: Conversation) -> Collection:
    """The one that its latest turn searched, or else the usual one."""
    scope = conversation.setup and conversation.setup.scope
    return open_collection(Settings.load(), scope.collection if scope else None)
