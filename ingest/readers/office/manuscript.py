"""What the formats of word processors share: notes, margins, and pictures that may be scans."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ingest.document import Document, Place, Section
from ingest.readers.layout.flow import Flow, Paragraph, Piece
from ingest.readers.office.containers import MIN_SCAN_BYTES
from ingest.readers.source import Source

CHARACTERS_BESIDE_A_SCAN = 300
"""With less text than this for each picture, the pictures may be the content."""

_PAGE_NUMBER = re.compile(r"\W*(?:page\W*)?\d*(?:\W*of\W*\d*)?\W*", re.IGNORECASE)


@dataclass
class Manuscript:
    """A document as a reader of one of those formats gathers it."""

    flow: Flow = field(default_factory=Flow)
    text_boxes: list[str] = field(default_factory=list)
    running: list[str] = field(default_factory=list)
    """The lines of headers and footers."""
    comments: list[str] = field(default_factory=list)
    pictures: list[tuple[int, Callable[[], bytes]]] = field(default_factory=list)
    """Each one's size, and how to get it."""
    asides: list[Piece] = field(default_factory=list)
    """Notes and boxes, which wait for the end of the paragraph or table that they belong to."""

    def write(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            self.flow.add([piece, *self.asides])
            self.asides.clear()

    def note(self, mark: str, text: str) -> str:
        """Keep a footnote for after its paragraph, and give what stands for its mark."""
        self.asides.append(Paragraph(f"Note {mark}: {text}"))
        return f" (note {mark})"

    def document(self) -> Document:
        document = self.flow.document()
        margins = {
            "Text boxes": self.text_boxes,
            "Headers and footers": [t for t in self.running if not _PAGE_NUMBER.fullmatch(t)],
            "Comments": self.comments,
        }
        for heading, texts in margins.items():
            text = "\n\n".join(dict.fromkeys(filter(None, map(str.strip, texts))))
            document.sections.append(Section(text + "\n", Place(headings=(heading,))))
        scans = self._scans()
        if sum(len(s.text) for s in document.sections) < CHARACTERS_BESIDE_A_SCAN * len(scans):
            document.scans = [Place(part=label) for label in scans]
        return document

    def run_ocr(self, source: Source, place: Place) -> str:
        from ingest.readers import images

        return images.run_ocr(source.inner("", self._scans()[str(place.part)]()), Place())

    def _scans(self) -> dict[str, Callable[[], bytes]]:
        numbered = enumerate(self.pictures, 1)
        return {f"picture {n}": read for n, (size, read) in numbered if size > MIN_SCAN_BYTES}


def comment(author: str, text: str, subject: str = "") -> str:
    by = f" by {author}" if author else ""
    on = f' on "{subject}"' if subject else ""
    return f"Comment{by}{on}: {' '.join(text.split())}" if text.strip() else ""


def picture(description: str | None) -> str:
    return f"(Picture: {' '.join(description.split())}) " if description else ""
