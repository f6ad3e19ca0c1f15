"""The outline that a PDF states for itself."""

from typing import NamedTuple

import pypdfium2 as pdfium


class Bookmark(NamedTuple):
    page_index: int
    level: int
    title: str


def read_bookmarks(pdf: pdfium.PdfDocument) -> list[Bookmark]:
    """In the order of their pages."""
    found = []
    for bookmark in pdf.get_toc():
        try:
            title = " ".join(bookmark.get_title().split())
        except UnicodeError:
            continue
        destination = bookmark.get_dest()
        index = destination.get_index() if destination else None
        if index is not None and title:
            found.append(Bookmark(index, bookmark.level, title))
    return sorted(found, key=lambda bookmark: bookmark.page_index)
