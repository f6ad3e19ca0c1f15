"""No search finds what a document is about, but its first lines usually say."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.analysis.overview import (
    MOST_WRITINGS,
    documents_meant,
    may_be_writing,
    wants_overview,
    writings_meant,
)
from assistant.retrieval import SearchResult
from assistant.tools.excerpts import opening
from ingest import Collection, Passage, View

Writing = tuple[str, str | None]
"""A file, and perhaps one message in it."""


def with_openings(question: str, collection: Collection, found: SearchResult) -> SearchResult:
    """Those of the documents or messages that the question asks about as a whole come first."""
    meant: list[Writing]
    if (view := found.view) is None:
        return found
    if any(reading in view.scope.filters for reading in writings_meant(question)):
        meant = _writings(question, view)
        if len(meant) > MOST_WRITINGS:
            more = f"There are {len(meant):,}, of which the latest {MOST_WRITINGS} were read."
            found = replace(found, understood=f"{found.understood} {more}")
    elif wants_overview(question):
        sources = [p.source for p in found.passages] or [d.source for d in view.documents()]
        meant = [(source, None) for source in documents_meant(question, sources)]
    else:
        return found
    first = _openings(collection, view, meant[:MOST_WRITINGS])
    return replace(found, passages=[*first, *found.passages])


def _writings(question: str, view: View) -> list[Writing]:
    """Each note, and each message of a mailbox, that the view sees, latest first."""
    dated = [
        (identity.date, document.source, part)
        for document in view.documents()
        for identities in [view.identities(document.source)]
        for part, identity in identities.items()
        if (part or len(identities) == 1 or identity.date) and may_be_writing(question, identity)
    ]
    return [(source, part or None) for _, source, part in sorted(dated, reverse=True)]


def _openings(collection: Collection, view: View, writings: Sequence[Writing]) -> list[Passage]:
    if not writings:
        return []
    scope = view.scope.narrowed([source for source, _ in writings])
    current = {document.source for document in collection.current_documents(scope)}
    view = collection.view(scope)  # Files may just have been read again.
    passages: list[Passage] = []
    for source, part in writings:
        if source in current:
            shown = (s for s in collection.sections(source) if view.shows(source, s.place.part))
            passages += opening(source, (s for s in shown if part in (None, s.place.part)))
    return view.identified(passages)
