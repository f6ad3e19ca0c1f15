"""PDF. PDFium gives the characters and drawings, and `page_layout` finds the columns and tables."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ingest.document import Document, Place
from ingest.errors import LOCKED, Unreadable
from ingest.readers.layout.members import Member, as_attachments, ocr_member, with_members
from ingest.readers.pdf.bookmarks import read_bookmarks
from ingest.readers.pdf.fonts import may_have_symbol_fonts
from ingest.readers.pdf.pages import read_page
from ingest.readers.pdf.running_lines import drop_running_lines
from ingest.readers.pdf.sections import sections_of
from ingest.readers.pdf.titles import credible_title
from ingest.readers.pdf.unmapped import recover_unmapped
from ingest.readers.source import Source

PAGES_IN_A_PART = 100
TITLE_PAGES = 3


def read(source: Source) -> Document:
    with opened(source) as pdf:
        parts = max(1, round(len(pdf) / PAGES_IN_A_PART))
        size = math.ceil(len(pdf) / parts)
        indexes = range(len(pdf))[source.part * size :][:size]
        symbol_fonts = may_have_symbol_fonts(source)
        pages = [read_page(pdf, index, symbol_fonts=symbol_fonts) for index in indexes]
        recover_unmapped(source, pages)
        running_lines = drop_running_lines(pages)
        if annotated := [page for page in pages if page.annotated]:
            from ingest.readers.pdf.forms import add_forms_and_comments

            add_forms_and_comments(source, annotated)
        sections = sections_of(pages, read_bookmarks(pdf))
        opening = [s.text for s in sections[:100] if (s.place.page or 0) <= TITLE_PAGES]
        title = credible_title(pdf, opening) if source.part == 0 else ""
        attached = _attachments(pdf, source) if source.part == parts - 1 else []
    scans = [Place(page=page.index + 1) for page in pages if page.scanned]
    document = Document(sections, title, scans, parts, running_lines=running_lines)
    return with_members(document, attached)


def run_ocr(source: Source, place: Place) -> str:
    from ingest.readers.ocr import engine

    with opened(source) as pdf:
        if place.part or not place.page:
            return ocr_member(_attachments(pdf, source), place)
        known = [
            span.text for line in read_page(pdf, place.page - 1).content.lines for span in line
        ]
        with closing(pdf[place.page - 1]) as page:
            picture = page.render(scale=engine.LONG_SIDE / max(page.get_size())).to_pil()
            return engine.read_picture(picture, known)


def members(source: Source, label: str) -> list[Member]:
    with opened(source) as pdf:
        return _attachments(pdf, source)


def _attachments(pdf: pdfium.PdfDocument, source: Source) -> list[Member]:
    """A portfolio is nothing but these."""
    found = []
    for index in range(pdf.count_attachments()):
        with suppress(pdfium.PdfiumError):  # It only names a file that is somewhere else.
            attachment = pdf.get_attachment(index)
            found.append(source.inner(attachment.get_name(), bytes(attachment.get_data())))
    return as_attachments(found)


@contextmanager
def opened(source: Source) -> Iterator[pdfium.PdfDocument]:
    try:
        pdf = pdfium.PdfDocument(source.content)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise Unreadable(LOCKED) from None
        if error.err_code == raw.FPDF_ERR_SECURITY:
            raise Unreadable("locked with a certificate or rights management") from None
        raise Unreadable("damaged: not a valid PDF") from None
    with closing(pdf):
        yield pdf
