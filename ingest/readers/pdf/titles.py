"""A PDF's title, from its metadata."""

import re

import pypdfium2 as pdfium

_FILE_NAME = re.compile(r"\.[a-z]{2,4}$|^microsoft \w+ - |^untitled", re.IGNORECASE)
_WORD = re.compile(r"\w+")


def credible_title(pdf: pdfium.PdfDocument, first_pages: list[str]) -> str:
    """Metadata often names a template or a file, so the first pages must bear the title out."""
    try:
        title: str = pdf.get_metadata_value("Title").strip()
    except UnicodeError:
        return ""
    words = _WORD.findall(title.lower())
    if len(title) < 4 or not words or _FILE_NAME.search(title):
        return ""
    opening = " ".join(first_pages).lower()
    return title if sum(word in opening for word in words) >= 0.8 * len(words) else ""
