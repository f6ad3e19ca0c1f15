"""`ibid list`."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Annotated, Any

import typer

from assistant.cli.options import AsJson, ScopeOptions, with_options
from assistant.cli.startup import load_settings, nothing_in, open_collection, visit
from assistant.cli.terminal.labels import count, file_link
from assistant.cli.terminal.output import Styled, note, one_line, out
from assistant.cli.terminal.summaries import warn_of_missing
from ingest import DocumentIdentity, DocumentInfo, IbidError


@with_options
def list_documents(
    options: ScopeOptions,
    with_parts: Annotated[
        bool, typer.Option("--parts", help="Also list messages, attachments and archived files.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List the documents, each with its title, date, authors and tags.

    With a filter, the messages of a mailbox that pass it are listed under the mailbox.

    \b
    Examples:
      ibid list
      ibid list --by Ines --since 2024-03 --until 2024-03
      ibid list --from ~/contracts --type pdf --json
    """
    with open_collection(load_settings(collection=options.collection)) as collection:
        scope = options.scope_in(collection)
        if scope.paths:
            visit(collection, scope)
        if not collection.exists():
            raise IbidError(nothing_in(collection))
        documents = collection.current_documents(scope)
        view = collection.view(scope)
        warn_of_missing(view.missing())
        if not documents:
            note(nothing_in(collection, scope))
        records = []
        for document in documents:
            parts = view.identities(document.source) if with_parts or scope.filters else {}
            parts.pop("", None)
            if as_json:
                records.append(_record(document, parts))
            else:
                _print(document, parts)
        if as_json:
            out.json({"documents": records})


def _record(document: DocumentInfo, parts: Mapping[str, DocumentIdentity]) -> dict[str, Any]:
    record = {"source": document.source, **_fields(document.identity), "pages": document.pages}
    inner = [{"part": part, **_fields(identity)} for part, identity in parts.items()]
    return record | {"parts": inner} if inner else record


def _fields(identity: DocumentIdentity) -> dict[str, Any]:
    return asdict(identity) | {"title": identity.title or None, "date": identity.date or None}


def _print(document: DocumentInfo, parts: Mapping[str, DocumentIdentity]) -> None:
    length = f", {count(document.pages, 'page')}" if document.pages else ""
    out.line(file_link(document.source), Styled(length, "dim"))
    if identity := str(document.identity):
        out.line(one_line(identity), indent=4)
    for part, each in parts.items():
        out.line(Styled(f"{one_line(part)}  ", "dim"), one_line(str(each)), indent=4)
