"""Files within a file: attachments, and the messages of a mailbox."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from ingest.discovery.exclusions import why_not_file
from ingest.document import Document, Place, Section
from ingest.errors import Skipped, Unreadable
from ingest.readers import ocr_source, read_source
from ingest.readers.source import Source
from ingest.text.decoding import clean


class Member(NamedTuple):
    label: str
    source: Source


def as_attachments(sources: Iterable[Source]) -> list[Member]:
    seen: Counter[str] = Counter()
    members = []
    for source in sources:
        name = " ".join(clean(source.name).split()).replace(", ", ",")
        seen[name] += 1
        number = f" ({seen[name]})" if seen[name] > 1 else ""
        members.append(Member(f"attachment {name}{number}", source))
    return members


def with_members(document: Document, members: Iterable[Member]) -> Document:
    """One that cannot be read costs only itself. It is listed as a scan, to be reported as one."""
    for label, source in members:
        try:
            for inner in _parts(source):
                sections = inner.sections
                document.sections += [replace(s, place=_within(label, s.place)) for s in sections]
                document.scans += [_within(label, place) for place in inner.scans]
        except Unreadable as problem:
            text = f"The {label} was not read: {problem}.\n"
            document.sections.append(Section(text, Place(part=label)))
            if not isinstance(problem, Skipped):
                document.scans.append(Place(part=label))
    return document


def ocr_member(members: Iterable[Member], place: Place) -> str:
    label, _, rest = (place.part or "").partition(", ")
    source = dict(members)[label]
    if place == Place(part=label):
        _parts(source)  # Raises the reason, if this is a member that could not be read.
    return ocr_source(source, replace(place, part=rest or None))


def _parts(source: Source) -> list[Document]:
    if reason := why_not_file(source.name):
        raise Skipped(reason)
    first = read_source(source)
    return [first, *(read_source(replace(source, part=n)) for n in range(1, first.parts))]


def _within(label: str, place: Place) -> Place:
    return replace(place, part=f"{label}, {place.part}" if place.part else label)
