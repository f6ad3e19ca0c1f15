"""Which module reads a file. The content has the last word, since endings are often wrong."""

import re

from ingest.errors import Skipped
from ingest.readers.source import Source

READERS = {
    "pdf": "pdf",
    "markdown": "md markdown mdown mkd mdx qmd rmd",
    "rest": "rst rest",
    "org": "org",
}
"""Modules of this package, with their endings. `text` reads all others.

Each has `read(Source) -> Document`. One that reports scans has `recognise(Source, Place) -> str`.
"""

_BY_ENDING = {ending: module for module, endings in READERS.items() for ending in endings.split()}
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-")


def reader_of(source: Source) -> str:
    head = source.head
    if not head:
        raise Skipped("empty")
    if _PDF.match(head):
        return "pdf"
    return _BY_ENDING.get(source.ending, "text")
