"""Form values and comments, which are not in a page's text."""

import logging
from collections.abc import Iterator
from typing import Any

from pypdf import PdfReader
from pypdf.errors import PyPdfError
from pypdf.generic import DictionaryObject

from ingest.readers.source import Source
from ingest.text.decoding import unify_line_ends

_PASSWORD_FIELD = 1 << 13

logging.getLogger("pypdf").setLevel(logging.ERROR)


def annotations(source: Source, indexes: list[int]) -> Iterator[tuple[int, str]]:
    """Pages by index, each with a line for every filled field and comment."""
    with source.open() as file:
        try:
            pages = PdfReader(file).pages
            for index in indexes:
                found = (item.get_object() for item in _value(pages[index], "/Annots") or ())
                lines = (_line(item) for item in found if isinstance(item, DictionaryObject))
                yield index, unify_line_ends("\n".join(dict.fromkeys(filter(None, lines))))
        except (PyPdfError, LookupError, TypeError, ValueError, AttributeError):
            # PDFium forgives damage that pypdf does not, and the pages' text is worth keeping.
            yield indexes[-1], "(Form values and comments could not be read: they are damaged.)"


def _line(annotation: DictionaryObject) -> str:
    subtype = _value(annotation, "/Subtype")
    if subtype == "/Widget":
        return _field(annotation)
    comment = _text(_value(annotation, "/Contents"))
    if not comment or subtype in ("/Link", "/Popup"):
        return ""
    author = _text(_value(annotation, "/T"))
    return f"Comment by {author}: {comment}" if author else f"Comment: {comment}"


def _field(widget: DictionaryObject) -> str:
    value = widget.get_inherited("/V")
    if int(widget.get_inherited("/Ff", 0)) & _PASSWORD_FIELD:
        return ""
    label = _text(widget.get_inherited("/TU")) or _text(widget.get_inherited("/T"))
    text = _text(value)
    if widget.get_inherited("/FT") == "/Btn":
        text = {"/Off": "", "/On": "Yes"}.get(text, text.removeprefix("/"))
    return f"{label}: {text}" if text else ""


def _value(dictionary: DictionaryObject, key: str) -> Any:
    return dictionary[key] if key in dictionary else None  # noqa: SIM401  (get() resolves nothing.)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(_text(item.get_object()) for item in value)
    return value.strip() if isinstance(value, str) else ""
