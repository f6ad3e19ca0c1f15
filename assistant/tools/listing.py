"""A list of documents as a model reads it."""

import os
from collections.abc import Sequence

from assistant.tools.paging import Computed
from ingest import DocumentInfo, View


def listing(documents: Sequence[DocumentInfo], view: View | None) -> Computed:
    """With a view, the messages and files within each document are listed under it."""
    folder = _shared_folder([document.source for document in documents])
    lines = [f"Documents: {len(documents)}"]
    for document in documents:
        lines.append(_entry(document, folder))
        parts = view.identities(document.source) if view else {}
        lines += [f"  - {part} ({identity})" for part, identity in parts.items() if part]
    return Computed(folder or documents[0].source, "\n".join(lines))


def _shared_folder(sources: list[str]) -> str:
    try:
        return os.path.commonpath({source.rpartition(os.sep)[0] + os.sep for source in sources})
    except ValueError:  # They are on different drives.
        return ""


def _entry(document: DocumentInfo, folder: str) -> str:
    facts = [
        str(document.identity),
        f"pages: {document.pages}" if document.pages else f"{document.size:,} bytes",
        "tables for query_tables" if document.has_tables else "",
    ]
    name = document.source.removeprefix(folder).lstrip(os.sep)
    return f"- {name} ({', '.join(filter(None, facts))})"
