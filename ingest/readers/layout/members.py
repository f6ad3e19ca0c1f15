"""Files within a file: attachments, the messages of a mailbox, and the files of an archive."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from ingest.discovery.exclusions import why_not_file
from ingest.document import Document, Place, Section
from ingest.errors import Skipped, UnpacksTooLarge, Unreadable
from ingest.readers import ocr_source, read_source
from ingest.readers.source import Source
from ingest.text.decoding import clean


class Member(NamedTuple):
    label: str
    source: Source | Callable[[], Source]
    """A function if getting it may fail."""

    def parts(self) -> list[Document]:
        source = self.opened()
        if reason := why_not_file(source.name):
            raise Skipped(reason)
        first = read_source(source)
        return [first, *(read_source(replace(source, part=n)) for n in range(1, first.parts))]

    def opened(self) -> Source:
        return self.source if isinstance(self.source, Source) else self.source()


class Labels:
    """Names for the members of one file, each its own and fit to stand in a Place."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def unused(self, name: str) -> str:
        name = " ".join(clean(name).split()).replace(", ", ",")
        self._seen[name] += 1
        return f"{name} ({self._seen[name]})" if self._seen[name] > 1 else name


def as_attachments(sources: Iterable[Source]) -> list[Member]:
    labels = Labels()
    return [Member(f"attachment {labels.unused(source.name)}", source) for source in sources]


def with_members(document: Document, members: Iterable[Member], quietly: bool = False) -> Document:
    """One that cannot be read costs only itself. It is listed as a scan, to be reported as one.

    Unless `quietly`, the text also says which members were not read.
    """
    for member in members:
        label = member.label
        try:
            for inner in member.parts():
                sections = inner.sections
                document.sections += [replace(s, place=_within(label, s.place)) for s in sections]
                document.scans += [_within(label, place) for place in inner.scans]
                document.stated |= {
                    f"{label}, {part}": s for part, s in inner.stated.items() if part
                }
                document.stated.setdefault(label, inner.own_statement)
        except UnpacksTooLarge:
            raise
        except Unreadable as problem:
            if not quietly:
                text = f"The {label} was not read: {problem}.\n"
                document.sections.append(Section(text, Place(part=label)))
            if not isinstance(problem, Skipped):
                document.scans.append(Place(part=label))
    return document


def ocr_member(members: Iterable[Member], place: Place) -> str:
    label, _, rest = (place.part or "").partition(", ")
    remaining = iter(members)  # It keeps an archive open for as long as it is held.
    member = next(each for each in remaining if each.label == label)
    member = Member(label, member.opened())
    if place == Place(part=label):
        member.parts()  # Raises the reason, if this is a member that could not be read.
    return ocr_source(member.opened(), replace(place, part=rest or None))


def _within(label: str, place: Place) -> Place:
    return replace(place, part=f"{label}, {place.part}" if place.part else label)
