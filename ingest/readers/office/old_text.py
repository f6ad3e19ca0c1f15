"""Word's binary .doc and RTF, through anydoc's document model.

That model has no raised, hidden or deleted text and no fonts, so the text is first rewritten, in a
copy of the file, as it shows.
"""

from collections.abc import Iterator
from functools import partial

import anydoc

from ingest.document import Document, Place
from ingest.errors import LOCKED, Unreadable
from ingest.readers.layout.cells import above
from ingest.readers.layout.flow import CellRows, Paragraph, Piece, as_text, labelled
from ingest.readers.layout.numerals import numeral
from ingest.readers.layout.typography import GAP, without_gaps
from ingest.readers.office import rtf
from ingest.readers.office.manuscript import Manuscript, picture
from ingest.readers.office.old_word import OldWordFile
from ingest.readers.source import Source

_NUMERALS = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
_PICTURES = ("image/png", "image/jpeg", "image/tiff", "image/bmp")


def read(source: Source) -> Document:
    return _manuscript(source).document()


def run_ocr(source: Source, place: Place) -> str:
    return _manuscript(source).run_ocr(source, place)


def _manuscript(source: Source) -> Manuscript:
    manuscript = Manuscript()
    stand_ins: dict[int, str] = {}
    if source.head.startswith(b"\xd0\xcf"):
        file = OldWordFile(source.data())
        parsed, stand_ins = _parse(file.as_shown(), "doc"), file.stand_ins
        file.add_margins(manuscript)
    else:
        parsed = _parse(rtf.as_shown(source.data()), "rtf")
    pictures = [asset.data for asset in parsed.assets if asset.media_type in _PICTURES]
    manuscript.pictures = [(len(data), partial(bytes, data)) for data in pictures]
    converter = _Converter(parsed.notes, manuscript, stand_ins)
    manuscript.write(converter.pieces(parsed.blocks))
    while converter.notes:
        converter.note(next(iter(converter.notes)))
    manuscript.flow.add(manuscript.asides)
    return manuscript


def _parse(data: bytes, kind: "anydoc.Format") -> anydoc.Document:
    try:
        return anydoc.to_document(data, kind)
    except anydoc.EncryptedError:
        raise Unreadable(LOCKED) from None
    except anydoc.ResourceLimitError as error:
        raise Unreadable(f"too large or too deeply nested inside ({error})") from None
    except anydoc.UnsupportedError as error:
        raise Unreadable(f"a kind of file that is not read ({error})") from None


class _Converter:
    def __init__(self, notes: list[anydoc.Note], into: Manuscript, stand_ins: dict[int, str]):
        self.notes = {note.id: note for note in notes}
        """Those that nothing has referred to yet."""
        self._manuscript = into
        self._stand_ins = stand_ins
        self._counts = {"footnote": 0, "endnote": 0}

    def pieces(self, blocks: list[anydoc.Block], depth: int = 0) -> Iterator[Piece]:
        for block in blocks:
            if content := block.content:
                yield Paragraph(without_gaps(self._inline(content)), block.level or 0)
            elif items := block.list:
                yield from self._list(items, depth)
            elif table := block.table:
                yield from self._table(table)
            elif block.blocks:
                yield from self.pieces(block.blocks)
            else:
                text = without_gaps((block.text or "").translate(self._stand_ins))
                yield Paragraph(text, is_code=block.kind == "code_block")

    def note(self, key: str) -> str:
        note = self.notes.pop(key)
        if not (text := as_text(self.pieces(note.blocks))):
            return ""
        self._counts[note.kind] += 1
        mark = numeral(self._counts[note.kind], "i" if note.kind == "endnote" else "1")
        return self._manuscript.note(mark, text)

    def _list(self, items: anydoc.List, depth: int) -> Iterator[Piece]:
        for number, item in enumerate(items.items, items.start):
            counted = numeral(number, _NUMERALS.get(items.marker, "1")) + "."
            label = item.marker_label or ("-" if items.marker == "bullet" else counted)
            for piece in self.pieces(item.blocks, depth + 1):
                if isinstance(piece, Paragraph) and not piece.is_item:
                    piece = labelled(label, piece.text, depth, piece.level)
                yield piece
                label = ""

    def _table(self, table: anydoc.Table) -> Iterator[Piece]:
        grid = table.grid
        if len(grid) == 1 and len(grid[0]) == 1 and (frame := grid[0][0].cell):
            yield from self.pieces(frame.blocks)
            return
        rows: list[list[str]] = []
        for slots in grid:
            row = []
            for column, slot in enumerate(slots):
                if cell := slot.cell:
                    row.append(as_text(self.pieces(cell.blocks)))
                else:
                    row.append(above(rows, column) if slot.origin_col == column else "")
            rows.append(row)
        yield CellRows(rows, table.header_rows or 1)

    def _inline(self, inlines: list[anydoc.Inline] | None) -> str:
        return "".join(map(self._text, inlines or ()))

    def _text(self, inline: anydoc.Inline) -> str:
        match inline.kind:
            case "text" if inline.style and inline.style.strike:
                return GAP
            case "link":
                return self._inline(inline.content)
            case "image":
                return picture(inline.alt)
            case "line_break":
                return "\n"
            case "checkbox":
                return "☒ " if inline.checked else "☐ "
            case "note_ref" if inline.note_id in self.notes:
                return self.note(inline.note_id)
        return (inline.text or "").translate(self._stand_ins)
