"""`compare_documents`, for a model and for MCP clients."""

import json
from collections.abc import Iterator
from dataclasses import replace

from assistant.jobs.compare.changes import Change, Comparison, WordStatus
from assistant.jobs.job import NewJob
from assistant.tools import tool
from assistant.tools.paging import Part
from assistant.tools.visible_documents import VisibleDocuments
from assistant.util.threads import in_thread
from ingest import Passage

LONGEST_PASSAGE = 3_000
LONGEST_WORDS = 60
MOST_WORDS = 8


class CompareTool:
    def __init__(self, new_job: NewJob) -> None:
        self._new_job = new_job

    @tool(timeout=900)
    async def compare_documents(self, old: str, new: str) -> list[Part]:
        """List all that changed between two versions of a document, with passages of both to cite.

        Args:
            old: The earlier file's name or path.
            new: The later one's.
        """
        documents = self._new_job().documents
        return await in_thread(lambda: list(_parts(_compare(documents, old, new))))


def _compare(documents: VisibleDocuments, old: str, new: str) -> Comparison:
    """The files are read afresh, as the command reads them, but only what the scope shows."""
    from assistant.jobs.compare.comparing import compare_files
    from ingest import read_unstored

    files = read_unstored([documents.one(old), documents.one(new)], documents.collection.catalog)
    view = documents.collection.view(documents.scope)
    shown = (
        replace(
            file,
            sections=[each for each in file.sections if view.shows(file.source, each.place.part)],
            unread={at: why for at, why in file.unread.items() if view.shows(file.source, at.part)},
        )
        for file in files
    )
    return compare_files(*shown)


def _parts(comparison: Comparison) -> Iterator[Part]:
    yield "\n".join([comparison.summary, *comparison.notes])
    for change in comparison.changes:
        yield _heading(change)
        if change.old:
            text = change.old_header + _shortened(change, change.old)
            yield Passage(comparison.old_source, text, change.old_place)
        if change.new:
            text = change.new_header + _shortened(change, change.new)
            yield Passage(comparison.new_source, text, change.new_place)


def _heading(change: Change) -> str:
    if change.kind in ("added", "removed"):
        return f"{change.kind.title()}:"
    if not change.old:
        return f"{change.remark} ({change.old_place}{change.new_place})"
    marks: tuple[WordStatus, ...] = ("removed", "added")
    words = [f"Words {mark}: {found}." for mark in marks if (found := _words(change, mark))]
    return " ".join(filter(None, [f"{change.kind.title()}; old, then new.", *words, change.remark]))


def _words(change: Change, mark: WordStatus) -> str:
    found = [
        text[:LONGEST_WORDS] + "..." * (len(text) > LONGEST_WORDS) for text in change.words(mark)
    ]
    quoted = [json.dumps(text, ensure_ascii=False) for text in found[:MOST_WORDS]]
    return ", ".join(quoted + ["..."] * (len(found) > MOST_WORDS))


def _shortened(change: Change, text: str) -> str:
    """The start is enough of a long passage that only moved."""
    return text[:LONGEST_PASSAGE] if change.kind == "moved" and not change.is_edited_move else text
