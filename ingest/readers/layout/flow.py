"""Build sections from the headings, paragraphs and tables of a format that has no lines."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ingest.document import Document, Place
from ingest.readers.layout.bands import in_bands
from ingest.readers.layout.cells import table_lines
from ingest.readers.layout.outline import Block, Heading, outline
from ingest.text.decoding import unify_line_ends


class Paragraph(NamedTuple):
    text: str
    level: int = 0
    """Of a heading, from 1."""
    is_item: bool = False
    is_code: bool = False


class CellRows(NamedTuple):
    rows: list[list[str]]
    header_rows: int = 1


Piece = Paragraph | CellRows


def labelled(label: str, text: str, depth: int, level: int = 0) -> Paragraph:
    """A heading or an item of a list, behind its number or bullet. `depth` counts from 0."""
    if not text.strip():
        return Paragraph(label, level) if level else Paragraph("")
    if level:
        return Paragraph(f"{label} {text}" if label != "-" else text, level)
    return Paragraph("  " * depth + f"{label} {text.strip()}".lstrip(), is_item=True)


def as_text(pieces: Iterable[Piece]) -> str:
    """For a cell, a note or a comment, which has no room for headings and tables."""
    lines: list[str] = []
    for piece in pieces:
        if isinstance(piece, Paragraph):
            lines.append(piece.text)
        else:
            lines += (", ".join(filter(None, row)) for row in piece.rows)
    return "\n".join(line for line in lines if line.strip()).strip()


class Flow:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._marks: list[Heading | Block] = []
        self._list_end = -1

    def add(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            if isinstance(piece, CellRows):
                self.table(*piece)
            elif piece.level:
                self.heading(piece.level, piece.text)
            elif piece.is_item:
                self.item(piece.text)
            elif piece.is_code:
                self.code(piece.text)
            else:
                self.paragraph(piece.text)

    def heading(self, level: int, text: str) -> None:
        if title := " ".join(text.split()):
            start = len(self._lines)
            self._marks.append(Heading(start, start + 1, level, title))
            self.paragraph(title)

    def paragraph(self, text: str) -> None:
        if text.strip():
            self._lines += [*unify_line_ends(text).strip("\n").rstrip().split("\n"), ""]

    def item(self, text: str) -> None:
        """The items of a list make one paragraph."""
        if text.strip():
            if self._list_end == len(self._lines):
                self._lines.pop()
            self.paragraph(text)
            self._list_end = len(self._lines)

    def code(self, text: str) -> None:
        """Code that follows code continues it, since word processors store it line by line."""
        start = len(self._lines)
        last = self._marks[-1] if self._marks else None
        if (
            text.strip()
            and isinstance(last, Block)
            and (last.kind, last.end) == ("code", start - 1)
        ):
            start = self._marks.pop().start
            self._lines.pop()
        self.paragraph(text)
        if len(self._lines) > start:
            self._marks.append(Block(start, len(self._lines) - 1, "code"))

    def table(self, rows: Sequence[Sequence[str]], header_rows: int = 1) -> None:
        if table := table_lines(rows, header_rows):
            start, end = len(self._lines), len(self._lines) + len(table.lines)
            self._marks.append(Block(start, end, "table", table.header_rows, table.values))
            self._lines += [*table.lines, ""]
        else:
            lines = (" ".join(filter(None, row)) for row in rows)
            self.paragraph("\n".join(filter(str.strip, lines)))

    def document(self, title: str = "", *, slide: int | None = None) -> Document:
        document = outline(self._lines, self._marks, title)
        document.sections = [
            band
            for section in document.sections
            for band in in_bands(
                replace(section, place=Place(slide=slide, headings=section.place.headings))
            )
        ]
        return document
