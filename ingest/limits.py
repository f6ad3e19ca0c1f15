"""How much one file may ask of its reader. docs/limits.md lists them for users."""

from ingest.errors import Unreadable

MAX_FILE_BYTES = 2**30
MAX_UNPACKED_BYTES = 2 * 2**30
"""For the formats that are zip archives inside: Office, OpenDocument and EPUB."""
MAX_NESTING = 10
"""Attachments within attachments."""
MAX_IMAGE_PIXELS = 250_000_000

READ_SECONDS = 300
"""For one part of a file, or the OCR of one page."""
READER_MEMORY_BYTES = 4 * 2**30

QUERY_SECONDS = 60
MAX_QUERY_ROWS = 10_000
MAX_QUERY_VALUE_BYTES = 16 * 2**20
"""For one value in a query, and for the whole of its result."""
MAX_COLUMNS = 990
"""SQLite allows 2,000, and a column with stray values takes two."""


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Unreadable(f"larger than the limit of {MAX_FILE_BYTES // 2**30} GB")
