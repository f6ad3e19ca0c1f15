"""Word, OpenDocument text, RTF and EPUB, through anydoc's document model."""

from collections.abc import Iterator

import anydoc

from ingest.document import Document, Place, Section
from ingest.errors import LOCKED, Unreadable
from ingest.readers.layout.flow import Flow
from ingest.readers.office.containers import MIN_SCAN_BYTES
from ingest.readers.office.marginalia import margins
from ingest.readers.office.markup import adjusted
from ingest.readers.source import Source

CHARACTERS_BESIDE_A_SCAN = 300
"""With less text than this for each picture, the pictures may be the content."""

_ROMAN = [(1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")]
_ROMAN += [(40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")]


def read(source: Source) -> Document:
    parsed = _parse(source)
    writer = _Writer(parsed.notes)
    writer.write(parsed.blocks)
    writer.write_unreferenced_notes()
    document = writer.flow.document()
    for heading, texts in margins(source).items():
        text = "\n\n".join(dict.fromkeys(filter(None, map(str.strip, texts))))
        document.sections.append(Section(text + "\n", Place(headings=(heading,))))
    pictures = _pictures(parsed)
    if sum(len(s.text) for s in document.sections) < CHARACTERS_BESIDE_A_SCAN * len(pictures):
        document.scans = [Place(part=label) for label in pictures]
    return document


def run_ocr(source: Source, place: Place) -> str:
    from ingest.readers import images

    return images.run_ocr(source.inner("", _pictures(_parse(source))[str(place.part)]), Place())


def _parse(source: Source) -> anydoc.Document:
    data = adjusted(source)
    try:
        by_extension = anydoc.format_from_extension(source.extension)
        return anydoc.to_document(data, anydoc.format_from_bytes(data) or by_extension)
    except anydoc.EncryptedError:
        raise Unreadable(LOCKED) from None
    except anydoc.ResourceLimitError as error:
        raise Unreadable(f"too large or too deeply nested inside ({error})") from None
    except anydoc.UnsupportedError as error:
        raise Unreadable(f"a kind of file that is not read ({error})") from None


def _pictures(parsed: anydoc.Document) -> dict[str, bytes]:
    kinds = ("image/png", "image/jpeg", "image/tiff", "image/bmp")
    found = [a.data for a in parsed.assets if a.media_type in kinds]
    return {f"picture {n}": data for n, data in enumerate(found, 1) if len(data) > MIN_SCAN_BYTES}


class _Writer:
    """Puts each footnote right after the block that refers to it."""

    def __init__(self, notes: list[anydoc.Note]) -> None:
        self.flow = Flow()
        self._notes = {note.id: (number, note) for number, note in enumerate(notes, 1)}
        self._written: set[str] = set()
        self._due: list[str] = []

    def write(self, blocks: list[anydoc.Block]) -> None:
        for block in blocks:
            kind = block.kind
            if kind == "heading":
                self.flow.heading(block.level or 1, self._inline(block.content))
            elif kind == "code_block":
                self.flow.code(block.text or "")
            elif table := block.table:
                self._table(table)
            else:
                self.flow.paragraph(self._text([block]))
            self._write_due_notes()

    def write_unreferenced_notes(self) -> None:
        self._due += self._notes
        self._write_due_notes()

    def _write_due_notes(self) -> None:
        while self._due:
            if (key := self._due.pop(0)) not in self._written:
                self._written.add(key)
                number, note = self._notes[key]
                self.flow.paragraph(f"Note {number}: {self._text(note.blocks).strip()}")

    def _table(self, table: anydoc.Table) -> None:
        grid = table.grid
        if len(grid) == 1 and len(grid[0]) == 1 and (cell := grid[0][0].cell):
            self.write(cell.blocks)
        else:
            self.flow.table(self._rows(grid), table.header_rows or 1)

    def _rows(self, grid: list[list[anydoc.CellSlot]]) -> list[list[str]]:
        """A cell merged downwards is repeated, so that each row can be read alone."""
        rows: list[list[str]] = []
        for slots in grid:
            rows.append([])
            for column, slot in enumerate(slots):
                if cell := slot.cell:
                    rows[-1].append(self._text(cell.blocks))
                else:
                    is_below = slot.origin_col == column
                    rows[-1].append(rows[slot.origin_row or 0][column] if is_below else "")
        return rows

    def _text(self, blocks: list[anydoc.Block]) -> str:
        return "\n".join(line for block in blocks for line in self._lines(block))

    def _lines(self, block: anydoc.Block) -> Iterator[str]:
        if content := block.content:
            yield self._inline(content)
        elif items := block.list:
            for number, item in enumerate(items.items, items.start):
                marker = item.marker_label or _marker(items.marker, number)
                yield f"{marker} {self._text(item.blocks)}".replace("\n", "\n  ")
        elif table := block.table:
            yield from (", ".join(filter(None, row)) for row in self._rows(table.grid))
        else:
            yield block.text or self._text(block.blocks or [])

    def _inline(self, inlines: list[anydoc.Inline] | None) -> str:
        return "".join(map(self._piece, inlines or ()))

    def _piece(self, inline: anydoc.Inline) -> str:
        match inline.kind:
            case "text" if inline.style and inline.style.strike:
                return f"~~{inline.text}~~"  # Struck out, it no longer holds.
            case "link":
                return self._inline(inline.content)
            case "image" if inline.alt:
                return f"(Picture: {inline.alt}) "
            case "line_break":
                return "\n"
            case "checkbox":
                return "☒ " if inline.checked else "☐ "
            case "note_ref" if inline.note_id in self._notes:
                self._due.append(inline.note_id)
                return f" (note {self._notes[inline.note_id][0]})"
        return inline.text or ""


def _marker(style: str, number: int) -> str:
    """Contracts refer to their clauses by these."""
    if style == "bullet":
        return "-"
    label = str(number)
    if style.endswith("alpha") and 0 < number < 500:
        label = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif style.endswith("roman") and 0 < number < 4000:
        label = ""
        for value, letters in _ROMAN:
            count, number = divmod(number, value)
            label += letters * count
    return f"{label.upper() if style.startswith('upper') else label}."
