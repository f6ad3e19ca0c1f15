"""Build sections from the headings, paragraphs and tables of a format that has no lines."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ingest.document import Document, Place
from ingest.readers.layout.outline import Block, Heading, outline
from ingest.text.decoding import unify_line_ends
from ingest.text.rows import format_row


class Flow:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._marks: list[Heading | Block] = []

    def heading(self, level: int, text: str) -> None:
        if title := " ".join(text.split()):
            start = len(self._lines)
            self._marks.append(Heading(start, start + 1, level, title))
            self.paragraph(title)

    def paragraph(self, text: str) -> None:
        if text.strip():
            self._lines += [*unify_line_ends(text).strip("\n").rstrip().split("\n"), ""]

    def code(self, text: str) -> None:
        start = len(self._lines)
        self.paragraph(text)
        if len(self._lines) > start:
            self._marks.append(Block(start, len(self._lines) - 1, "code"))

    def table(self, rows: Iterable[Sequence[str]], header_rows: int = 1) -> None:
        """Empty rows and columns are spacing, and a single row or column is layout."""
        filled = [row for row in rows if any(map(str.strip, row))]
        used = sorted({n for row in filled for n, cell in enumerate(row) if cell.strip()})
        lines = [format_row([row[n] for n in used if n < len(row)]) for row in filled]
        if len(lines) > 1 and len(used) > 1:
            start = len(self._lines)
            self._marks.append(Block(start, start + len(lines), "table", header_rows))
            self._lines += [*lines, ""]
        else:
            self.paragraph("\n".join(" ".join(filter(None, row)) for row in filled))

    def document(self, title: str = "", *, slide: int | None = None) -> Document:
        document = outline(self._lines, self._marks, title)
        document.sections = [
            replace(section, place=Place(slide=slide, headings=section.place.headings))
            for section in document.sections
        ]
        return document
