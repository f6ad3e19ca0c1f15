"""A review as a file."""

from pathlib import Path
from pkgutil import resolve_name

from assistant.jobs.review.table import Review
from ingest import IbidError
from ingest.system.writing import write_whole

_WRITERS = {
    ".csv": "spreadsheets:to_csv",
    ".xlsx": "spreadsheets:to_xlsx",
    ".html": "page:to_page",
    ".htm": "page:to_page",
}


def check_destination(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise IbidError(f"A review cannot be written as {path.name}. Use .csv, .xlsx or .html.")
    if not path.absolute().parent.is_dir() or path.is_dir():
        raise IbidError(f"{path} cannot be written: it must be a file in a folder that exists.")


def write_review(review: Review, path: str | Path) -> None:
    """Write CSV, xlsx or HTML, as the extension says, in place of any file that is there."""
    check_destination(path := Path(path).expanduser())
    content = resolve_name(f"{__name__}.{_WRITERS[path.suffix.lower()]}")(review)
    try:
        write_whole(path.resolve(), content, mode=0o600)
    except OSError as error:
        raise IbidError(f"Could not write {path}: {error.strerror}. Nothing was changed.") from None
