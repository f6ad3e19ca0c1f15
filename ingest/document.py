"""What readers return, and what a search finds."""

from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, ClassVar, Literal, Self

Kind = Literal["prose", "table", "code"]


class _QuickToPickle:
    """Readers send these by the thousand, and a frozen dataclass pickles a field at a time."""

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]]

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), attrgetter(*self.__match_args__)(self)


@dataclass(frozen=True, slots=True)
class Place(_QuickToPickle):
    """Where text stands in its file, as a person would cite it. Numbers count from 1."""

    page: int | None = None
    slide: int | None = None
    sheet: str | None = None
    rows: tuple[int, int] | None = None
    columns: tuple[int, int] | None = None
    """Of a table too wide for a passage, which is stored in bands."""
    lines: tuple[int, int] | None = None
    part: str | None = None
    """A file within the file: an attachment, or one message of a mailbox."""
    headings: tuple[str, ...] = ()
    page_label: str | None = None
    """What the page calls itself, such as "iv" or "213", if that is not its position."""
    clause: str | None = None
    """The number of the clause or section, ready to cite: "§ 2.2", "Article IV"."""
    time: tuple[int, int] | None = None
    """The start and the end in a recording, in seconds."""

    def __str__(self) -> str:
        printed = f" (printed {self.page_label})" if self.page_label else ""
        labels = [
            self.part,
            self.time and "-".join(map(_clock, self.time)),
            self.page and f"page {self.page}{printed}",
            self.clause,
            self.slide and f"slide {self.slide}",
            self.sheet and f"sheet {self.sheet}",
            self.rows and _span("row", *self.rows),
            self.columns and _span("column", *self.columns),
            self.lines and _span("line", *self.lines),
        ]
        return ", ".join(label for label in labels if label) or " > ".join(self.headings)

    def to_dict(self) -> dict[str, Any]:
        """The fields that are set, ready for JSON."""
        return {name: value for name in self.__match_args__ if (value := getattr(self, name))}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        values: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in data.items()
        }
        return cls(**values)


def _clock(seconds: int) -> str:
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def _span(unit: str, first: int, last: int) -> str:
    return f"{unit} {first}" if first == last else f"{unit}s {first}-{last}"


@dataclass(frozen=True, slots=True)
class Section(_QuickToPickle):
    """A run of text with one place: a page, a slide, a table, the text under one heading.

    Lines end in "\\n" and a blank line parts paragraphs. With `place.lines`, the text's lines are
    the file's own, one for one. In a table, each line after the header is one row, and with
    `place.rows` they are the file's rows from the first number on, one for one.
    """

    text: str
    place: Place = Place()
    kind: Kind = "prose"
    header: str = ""
    """A table's header lines, each ending in a newline. `text` starts with them."""
    values: str = ""
    """For SQL, a line for each row with the values of those cells that show something else."""


@dataclass(frozen=True, slots=True)
class DocumentIdentity:
    """What a document is. Any of it may be unknown."""

    title: str = ""
    date: str = ""
    """In ISO form: a day, or only a month or a year."""
    authors: tuple[str, ...] = ()
    """Who it is from or about: its authors, sender, company or parties."""
    tags: tuple[str, ...] = ()

    def __str__(self) -> str:
        tags = " ".join(f"#{tag}" for tag in self.tags)
        facts = [self.title and f'"{self.title}"', "; ".join(self.authors), self.date, tags]
        return ", ".join(filter(None, facts))


@dataclass(slots=True)
class Document:
    """One file, or one part of a long one."""

    sections: list[Section]
    title: str = ""
    """The title that the content states. Never the file's name, which copies do not share."""
    scans: list[Place] = field(default_factory=list)
    """Pages and images whose text only OCR can give."""
    parts: int = 1
    """How many parts the file has. Each can be read by a process of its own."""
    readers: set[str] = field(default_factory=set)
    """The modules that read it and its attachments. `readers.read` fills this in."""
    stated: dict[str, DocumentIdentity] = field(default_factory=dict)
    """What metadata says of the file, under "", and of files within it, by `Place.part`."""
    running_lines: set[str] = field(default_factory=set)
    """The running headers and footers, each of which is still in the text once."""

    @property
    def own_statement(self) -> DocumentIdentity:
        """What the file says of itself, with its title."""
        own = self.stated.get("", DocumentIdentity())
        return replace(own, title=own.title or self.title)


@dataclass(frozen=True, slots=True)
class Passage:
    """A piece of a document, small enough to quote."""

    source: str
    """The file's absolute path."""
    text: str
    place: Place = Place()
    score: float = 0.0
    """Orders the results of one search. Higher is better."""
    relevance: float | None = None
    """From 0 to 1, how well it answers the question; None if that was not judged."""
    explanation: dict[str, float] = field(default_factory=dict, compare=False)
    """The named terms that add up to `score`."""
    out_of_reach: bool = field(default=False, compare=False)
    """Its file is on a disk that is unplugged, so the text may be out of date."""
    identity: DocumentIdentity = field(default=DocumentIdentity(), compare=False)
    """That of its document or, in a mailbox or an archive, of its own message or file."""
    unknown_names: tuple[str, ...] = field(default=(), compare=False)
    """Whom the question asks about, if no document that was searched mentions them."""

    @property
    def page(self) -> int | None:
        return self.place.page or self.place.slide
