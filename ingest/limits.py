"""How much one file may ask of its reader. docs/limits.md lists them for users."""

from ingest.errors import UnpacksTooLarge, Unreadable

MAX_FILE_BYTES = 2**30
MAX_UNPACKED_BYTES = 2 * 2**30
"""For an archive with all those within it, and for Office, OpenDocument and EPUB files."""
MAX_ARCHIVE_FILES = 200_000
MAX_NESTING = 10
"""Attachments within attachments, and archives within archives."""
MAX_SHEET_GAPS = 10_000_000
"""Empty cells between filled ones. Any number may be, up to MAX_GAPS_FOR_A_CELL for each."""
MAX_GAPS_FOR_A_CELL = 100
MAX_REPEATED_CELLS = 5_000_000
"""Filled cells that an OpenDocument workbook only counts, as copies of another."""
MAX_REPEATED_CHARACTERS = 300
"""A longer merged cell is prose and no label, so it stands only in its first row."""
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


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise UnpacksTooLarge(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**30} GB")


def check_sheet_gaps(gaps: int, filled: int) -> None:
    if gaps > max(MAX_SHEET_GAPS, MAX_GAPS_FOR_A_CELL * filled):
        raise Unreadable(
            f"a sheet has more than the limit of {MAX_SHEET_GAPS:,} empty cells among a few filled"
        )


def check_repeated_cells(count: int) -> None:
    if count > MAX_REPEATED_CELLS:
        raise Unreadable(f"repeats more than the limit of {MAX_REPEATED_CELLS:,} cells")
