"""What one page holds: its text, and whether it needs OCR or has annotations."""

import re
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ingest.readers.pdf.geometry import Geometry, Page
from ingest.readers.pdf.running_lines import margin_lines
from ingest.readers.pdf.table_rows import in_rows

STAMP_CHARACTERS = 300
"""A page with no more text than this may be a scan with a stamp or a footer added."""
OUTLINED_WORD_SEGMENTS = 60
OUTLINED_PAGE_SEGMENTS = 5000
"""Letters turned into curves take about fifteen path segments each."""

_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_INVISIBLE = raw.FPDF_TEXTRENDERMODE_INVISIBLE
_WITHOUT_WORDS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)


def read_page(pdf: pdfium.PdfDocument, index: int) -> Page:
    try:
        page = pdf[index]
    except pdfium.PdfiumError:
        return Page(index, scanned=True)  # OCR will fail on it too, and so it is reported.
    with closing(page), closing(page.get_textpage()) as layer:
        annotated = _has_annotations(page)
        text = layer.get_text_range()
        if _is_garbled(text):
            return Page(index, scanned=True, annotated=annotated)
        geometry = Geometry(layer, text.split("\r\n"))
        _, bottom, _, top = page.get_bbox()
        scanned = len(text.strip()) <= STAMP_CHARACTERS and _is_scan(page, text)
        return Page(
            index, in_rows(geometry), margin_lines(geometry, bottom, top), scanned, annotated
        )


def _is_garbled(text: str) -> bool:
    """A font that does not say which letters its glyphs are gives codes in place of text."""
    sample = text[:: len(text) // 200 + 1]
    return len(_UNMAPPED.findall(sample)) > 0.3 * len(sample)


def _is_scan(page: pdfium.PdfPage, text: str) -> bool:
    has_words = any(map(str.isalpha, text))
    enough_segments = OUTLINED_PAGE_SEGMENTS if has_words else OUTLINED_WORD_SEGMENTS
    width, height = page.get_size()
    pictured = segments = 0.0
    for drawn in page.get_objects():
        if drawn.type == raw.FPDF_PAGEOBJ_IMAGE:
            pictured += _area(drawn)
        elif drawn.type == raw.FPDF_PAGEOBJ_PATH:
            segments += raw.FPDFPath_CountSegments(drawn)
            if segments > enough_segments:
                return True
        elif has_words and raw.FPDFTextObj_GetTextRenderMode(drawn) == _INVISIBLE:
            return False  # The scanner has done the OCR.
    return pictured > (0.3 * width * height if has_words else 0)


def _area(drawn: pdfium.PdfObject) -> float:
    """On the page, after the scaling of each form that it is drawn within."""
    matrix = drawn.get_matrix()
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c)
    return float(scale * (_area(drawn.container) if drawn.container else 1))


def _has_annotations(page: pdfium.PdfPage) -> bool:
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if subtype not in _WITHOUT_WORDS:
            return True
    return False
