"""A passage as the catalog gives it back."""

from dataclasses import dataclass, replace

from ingest.document import Kind, Place


@dataclass(frozen=True, slots=True)
class StoredPassage:
    id: int
    content: int
    title: str
    section: int
    kind: Kind
    language: str
    section_place: Place
    header: str
    lead: str
    line: int
    body: str

    @property
    def text(self) -> str:
        return (self.header + self.body).rstrip().lstrip("\n")

    @property
    def page_key(self) -> int:
        """Shared by the passages of one page. Where there are no pages, each has its own."""
        page = self.section_place.page
        return 2**50 + self.content * 2**20 + page % 2**20 if page else self.id

    @property
    def place(self) -> Place:
        place = self.section_place
        first = self.line + self.body[: len(self.body) - len(self.body.lstrip())].count("\n")
        last = max(first, self.line + self.body.rstrip().count("\n"))
        if place.rows:
            return replace(place, rows=(place.rows[0] + first, place.rows[0] + last))
        if place.lines:
            start = place.lines[0] + self.header.count("\n")
            top = place.lines[0] if self.header and not self.line else start + first
            return replace(place, lines=(top, min(start + last, place.lines[1])))
        return place


def may_hold_secrets(readers: str) -> bool:
    """Format 1 stored secrets as they were, and its files may not have been read again yet."""
    return readers.startswith("all:1 ")


def without_secrets(passage: StoredPassage, readers: str) -> StoredPassage:
    if not may_hold_secrets(readers):
        return passage
    from ingest.text.secrets import blank_secrets

    lines = blank_secrets(passage.header + passage.body).split("\n", passage.header.count("\n"))
    header = "".join(f"{line}\n" for line in lines[:-1])
    return replace(passage, header=header, body=lines[-1], title=blank_secrets(passage.title))
