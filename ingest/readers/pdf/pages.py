"""What one page holds: its text and rules, and whether it needs OCR or has annotations."""

import ctypes
import re
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ingest.readers.page_layout.geometry import PageContent, Span, in_lines
from ingest.readers.pdf.annotations import Annotations
from ingest.readers.pdf.bulk import Floats
from ingest.readers.pdf.drawings import Drawings
from ingest.readers.pdf.glyphs import correct_glyphs
from ingest.readers.pdf.hidden_text import leave_out_hidden
from ingest.readers.pdf.spans import Spans
from ingest.readers.pdf.struck_text import leave_out_struck
from ingest.readers.pdf.text_layer import UNMAPPED, TextLayer, areas, upright
from ingest.text.decoding import clean

STAMP_CHARACTERS = 300
"""A page with no more text than this, its margins apart, may be a scan with a stamp added."""
MARGIN_SHARE = 0.18
OUTLINED_WORD_SEGMENTS = 60
OUTLINED_PAGE_SEGMENTS = 5000
"""Letters turned into curves take about fifteen path segments each."""

_Label = ctypes.c_char * 128
_GARBLED = re.compile(f"[\ue000-\uf8ff{UNMAPPED}]")
_UNMAPPED_IN_WORD = re.compile(rf"{UNMAPPED}(?:(?<=[^\W\d].)|[^\W\d])")


@dataclass(slots=True)
class Page:
    index: int
    content: PageContent = field(default_factory=PageContent)
    top: float = 0
    bottom: float = 0
    turns: int = 0
    notes: list[str] = field(default_factory=list)
    """Lines that follow the text: stamps that run another way, form values and comments."""
    label: str = ""
    scanned: bool = False
    annotated: bool = False
    has_unmapped: bool = False

    def is_in_margin(self, span: Span) -> bool:
        margin = MARGIN_SHARE * (self.bottom - self.top)
        return not self.top + margin < span.middle < self.bottom - margin


def read_page(pdf: pdfium.PdfDocument, index: int, *, symbol_fonts: bool = True) -> Page:
    """`symbol_fonts` is false for a file that is known to have none."""
    with ExitStack() as stack:
        if not (pointer := raw.FPDF_LoadPage(pdf, index)):
            return Page(index, scanned=True)  # OCR will fail on it too, and so it is reported.
        stack.callback(raw.FPDF_ClosePage, pointer)
        text_pointer = raw.FPDFText_LoadPage(pointer)
        stack.callback(raw.FPDFText_ClosePage, text_pointer)
        page = _read(index, pointer, TextLayer(text_pointer), symbol_fonts)
    page.label = _label(pdf, index)
    return page


def _read(index: int, pointer: Any, layer: TextLayer, symbol_fonts: bool) -> Page:
    annotations = Annotations(pointer, layer.turns)
    if _is_garbled(layer.text):
        return Page(index, scanned=True, annotated=annotations.have_words)
    raw.FPDF_GetPageBoundingBox(pointer, box := raw.FS_RECTF())
    [bounds] = upright(np.array([[box.left, box.top, box.right, box.bottom]]), layer.turns)
    drawings = Drawings(pointer, layer.turns, with_fonts=symbol_fonts)
    correct_glyphs(layer, drawings.fonts)
    found = Spans(layer)
    has_ocr_layer = leave_out_hidden(layer, found, drawings, bounds)
    if not has_ocr_layer:
        leave_out_struck(layer, found, drawings, annotations.struck)
    spans = found.finished()
    content = PageContent(in_lines(spans), *drawings.rules(), found.words)
    page = Page(
        index, content, float(bounds[1]), float(bounds[3]), layer.turns, found.turned_lines()
    )
    page.annotated = annotations.have_words
    page.has_unmapped = UNMAPPED in layer.rare and bool(_UNMAPPED_IN_WORD.search(layer.text))
    page.scanned = not has_ocr_layer and _is_scan(page, spans, drawings, bounds)
    return page


def _is_garbled(text: str) -> bool:
    """A font that does not say which letters its glyphs are gives codes in place of text."""
    sample = text[:: len(text) // 200 + 1]
    return len(_GARBLED.findall(sample)) > 0.3 * len(sample)


def _is_scan(page: Page, spans: list[Span], drawings: Drawings, bounds: Floats) -> bool:
    if not len(drawings.pictures) and drawings.path_segments <= OUTLINED_WORD_SEGMENTS:
        return False
    pictured = float(areas(drawings.pictures).sum() / (areas(bounds[None])[0] or 1))
    if pictured > 0.5:
        spans_that_count = [span for span in spans if not page.is_in_margin(span)]
    else:
        spans_that_count = spans
    if sum(len(span.text) for span in spans_that_count) > STAMP_CHARACTERS:
        return False
    if any(character.isalpha() for span in spans for character in span.text):
        return pictured > 0.3 or drawings.path_segments > OUTLINED_PAGE_SEGMENTS
    return True


def _label(pdf: pdfium.PdfDocument, index: int) -> str:
    buffer = _Label()
    size = raw.FPDF_GetPageLabel(pdf, index, buffer, len(buffer))
    return " ".join(clean(buffer.raw[:size].decode("utf-16-le", "ignore")).split()) if size else ""
