"""What is known about a table, and what a query gives."""

from dataclasses import dataclass, field
from typing import Literal

from ingest.document import Place
from ingest.system.paths import tail_of

Value = int | float | str | None
Type = Literal["integer", "number", "date", "text"]


@dataclass(slots=True)
class Column:
    name: str
    type: Type = "text"
    examples: list[Value] = field(default_factory=list)
    note: str = ""
    """What a reader of any result that rests on this column must know."""
    ambiguous: bool = False
    """Left as text because its values can be read in two ways. The note says which."""

    @property
    def is_numeric(self) -> bool:
        return self.type in ("integer", "number")


@dataclass(slots=True)
class Table:
    name: str
    source: str
    place: Place
    rows: int
    columns: list[Column]
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        origin = ", ".join(filter(None, [tail_of(self.source), str(self.place)]))
        lines = [f"{self.name}: {self.rows:,} rows from {origin}"]
        lines += [f"  Title: {title}" for title in self.place.headings]
        for column in self.columns:
            examples = ", ".join(map(repr, column.examples))
            lines.append(f"  {quoted(column.name)} {column.type}: {examples}")
        notes = [*self.notes, *(column.note for column in self.columns if column.note)]
        return "\n".join(lines + [f"  Note: {note}" for note in notes])


@dataclass(slots=True)
class Result:
    columns: list[str]
    rows: list[tuple[Value, ...]]
    truncated: bool
    """Whether the query had more rows than the limit allows."""
    tables: list[Table] = field(default_factory=list)
    """Those that the query read."""
    notes: list[str] = field(default_factory=list)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def unused(name: str, taken: set[str]) -> str:
    """The name, numbered if it is taken in any letter case. It is taken from then on."""
    candidate, number = name, 1
    while candidate.lower() in taken:
        number += 1
        candidate = f"{name}_{number}"
    taken.add(candidate.lower())
    return candidate
