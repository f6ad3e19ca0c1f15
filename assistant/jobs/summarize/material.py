"""What is to be summarised: the text of each document, and a sentence on all that is missing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.errors import ToolError
from assistant.tools.headings import extent
from assistant.tools.visible_documents import VisibleDocuments
from ingest import DocumentInfo, IbidError, Place, Problem, Section
from ingest.system.paths import tail_of

MOST_NAMED = 30


@dataclass(frozen=True, slots=True)
class Material:
    texts: list[tuple[DocumentInfo, list[Section]]]
    """Copies of one file are there once."""
    left_out: list[str]


def gather(visible: VisibleDocuments, name: str | None) -> Material:
    """Blocks. With no name it is all that the scope sees."""
    collection = visible.collection
    try:
        documents = visible.documents(name)
    except ToolError:
        if not (collection.exists() and _missing(visible, name, [])):
            raise
        documents = []
    sections: dict[str, list[Section]] = defaultdict(list)
    for source, section in visible.sections([document.source for document in documents]):
        sections[source] += [section] if section.text.strip() else []
    distinct = {each.digest: each for each in reversed(documents) if sections[each.source]}
    texts = [
        (each, sections[each.source]) for each in documents if distinct.get(each.digest) is each
    ]
    missing = _missing(visible, name, documents) if collection.exists() else []
    if not texts:
        raise IbidError(" ".join(["There is no text to summarise.", *named(missing)]))
    return Material(texts, named(missing))


def named(problems: Sequence[Problem]) -> list[str]:
    """A sentence for each reason, which names the files."""
    by_reason = defaultdict(list)
    for problem in problems:
        by_reason[problem.reason.rstrip(".")].append(problem.source)
    sentences = []
    for reason, names in by_reason.items():
        more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
        sentences.append(f"Left out: {'; '.join(names[:MOST_NAMED])}{more} ({reason}).")
    return sentences


def located(source: str, places: Sequence[Place]) -> str:
    """Some of a file, as "report.pdf, pages 3-9"."""
    parts = [*dict.fromkeys(place.part or place.sheet for place in places)]
    where = extent(places) if len(parts) == 1 else ""
    within = " to ".join(filter(None, dict.fromkeys([parts[0], parts[-1]])))
    return ", ".join(filter(None, [tail_of(source), within, where]))


def _missing(
    visible: VisibleDocuments, name: str | None, read: list[DocumentInfo]
) -> list[Problem]:
    collection = visible.collection
    view = collection.view(visible.scope)
    meant = set(collection.find_stored(name) if name else collection.catalog.files.paths())
    sources = {document.source for document in read}
    missing = [
        Problem(tail_of(path), str(record.problem))
        for path, record in collection.catalog.files.unread().items()
        if path in meant and path not in sources and view.sees(path) and not view.keeps_out(path)
    ]
    missing += [
        Problem(tail_of(each.source), "it has changed, and another process is reading it")
        for each in collection.documents(visible.scope)
        if each.source in meant and each.source not in sources
    ]
    scans = defaultdict(list)
    for scan in view.awaiting_ocr():
        scans[scan.content].append(scan.place)
    for content, paths in collection.catalog.files.paths_of(scans).items():
        for path in sources.intersection(paths):
            where = located(path, scans[content])
            missing.append(Problem(where, "scans that `ibid ingest` has yet to read"))
    missing += [
        Problem(tail_of(each.source), each.reason)
        for each in view.without_text()
        if each.source in sources
    ]
    return missing
