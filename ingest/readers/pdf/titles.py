"""A PDF's title and the headings of its pages, from its metadata and outline."""

import re

import pypdfium2 as pdfium

from ingest.readers.layout.outline import Trail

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


def page_headings(
    pdf: pdfium.PdfDocument, indexes: range, texts: list[str]
) -> list[tuple[str, ...]]:
    """For each page, the outline's headings above the middle of its text."""
    entries = sorted(_entries(pdf), key=lambda entry: entry[0])[::-1]
    headings = []
    current: tuple[str, ...] = ()
    for index, text in zip(indexes, texts, strict=True):
        chosen = current
        while entries and entries[-1][0] <= index:
            start, current = entries.pop()
            if start < index or not chosen or text.find(current[-1][:30]) < len(text) / 2:
                chosen = current
        headings.append(chosen)
    return headings


def _entries(pdf: pdfium.PdfDocument) -> list[tuple[int, tuple[str, ...]]]:
    trail = Trail()
    entries = []
    for bookmark in pdf.get_toc():
        try:
            trail.enter(bookmark.level, bookmark.get_title())
        except UnicodeError:
            continue
        destination = bookmark.get_dest()
        index = destination.get_index() if destination else None
        if index is not None and trail.headings:
            entries.append((index, trail.headings))
    return entries
