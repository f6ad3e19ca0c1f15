"""Turn a file of any format into a Document. `formats.READERS` registers the formats."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from ingest.document import Document, Place, Section
from ingest.errors import IbidError, Skipped, Unreadable
from ingest.limits import MAX_NESTING, check_file_size
from ingest.readers.formats import reader_of
from ingest.readers.source import Source
from ingest.text.decoding import clean
from ingest.text.rows import format_row, parse_row
from ingest.text.secrets import BLANKED, blank_secrets, skip_if_only_a_secret

__all__ = ["read", "run_ocr"]


def read(path: Path, part: int = 0) -> Document:
    """Read a file, or one of its `Document.parts`. Only the first part has the title."""
    with _blaming_the_file():
        check_file_size(path.stat().st_size)
        source = Source(path.name, path, part)
        document = read_source(source)
    document.readers = source.readers
    if not document.sections and not document.scans and document.parts == 1:
        raise Skipped("empty: it holds no text")
    return document


def run_ocr(path: Path, place: Place) -> str:
    """The text that OCR finds in one of `Document.scans`; "" if it finds none."""
    with _blaming_the_file():
        return ocr_source(Source(path.name, path), place)


def read_source(source: Source) -> Document:
    if source.depth > MAX_NESTING:
        raise Unreadable(f"nested more than {MAX_NESTING} files deep")
    with _blaming_the_file():
        document: Document = _module(source).read(source)
    if len(document.sections) == document.parts == 1 and not document.scans:
        skip_if_only_a_secret(source.name, document.sections[0].text)
    sections = map(_fit_to_store, document.sections)
    document.sections = [section for section in sections if section.text.strip()]
    document.title = _one_line(document.title)
    return document


def ocr_source(source: Source, place: Place) -> str:
    return blank_secrets(clean(_module(source).run_ocr(source, place)))


def _module(source: Source) -> ModuleType:
    reader = reader_of(source)
    source.readers.add(reader)
    return import_module(f"{__name__}.{reader}")


def _fit_to_store(section: Section) -> Section:
    text = blank_secrets(clean(section.text))
    place = section.place
    headings = tuple(map(_one_line, place.headings))
    sheet = place.sheet and blank_secrets(clean(place.sheet))
    if (headings, sheet) != (place.headings, place.sheet):
        place = replace(place, headings=headings, sheet=sheet)
    header_lines = text.split("\n", section.header.count("\n"))[:-1]
    header = "".join(line + "\n" for line in header_lines)
    values = _without_blanked(section.values, text[len(header) :])
    return Section(text, place, section.kind, header, values)


def _without_blanked(values: str, body: str) -> str:
    """A password of digits is also there as the number behind its cell."""
    if not values or BLANKED not in body:
        return values
    rows = zip(map(parse_row, values.split("\n")), map(parse_row, body.split("\n")), strict=False)
    return "\n".join(
        format_row(["" if BLANKED in cell else value for value, cell in zip(*row, strict=False)])
        for row in rows
    )


@lru_cache(maxsize=64)  # A heading comes again with each section under it.
def _one_line(text: str) -> str:
    return blank_secrets(" ".join(clean(text).split()))


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    """Parsers raise all sorts of things on bad input; users get one kind of error."""
    try:
        yield
    except (IbidError, ImportError, MemoryError):
        raise
    except RecursionError:
        raise Unreadable("nested too deeply") from None
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise Unreadable(error.strerror.lower()) from None
        detail = _one_line(str(error))[:200] or type(error).__name__
        raise Unreadable(f"damaged: {detail}") from error
