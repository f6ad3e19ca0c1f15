"""Form values and comments, which are not in a page's text."""

import logging
from collections.abc import Iterator
from typing import Any

import numpy as np
from pypdf import PdfReader
from pypdf.errors import PyPdfError
from pypdf.generic import DictionaryObject

from ingest.readers.page_layout.geometry import Span, in_lines
from ingest.readers.pdf.pages import Page
from ingest.readers.pdf.text_layer import upright
from ingest.readers.source import Source
from ingest.text.decoding import unify_line_ends

FIELD_TYPE_HEIGHT = 11

_HIDDEN = 1 << 1 | 1 << 5
_PASSWORD_FIELD = 1 << 13
_PUSH_BUTTON = 1 << 16

logging.getLogger("pypdf").setLevel(logging.ERROR)


def add_forms_and_comments(source: Source, pages: list[Page]) -> None:
    """A value goes where it is shown, since a field's name often says nothing, and in the notes."""
    with source.open() as file:
        try:
            stored = PdfReader(file).pages
            for page in pages:
                found = (item.get_object() for item in _value(stored[page.index], "/Annots") or ())
                shown = [item for item in found if _is_shown(item)]
                page.notes += map(unify_line_ends, dict.fromkeys(filter(None, map(_line, shown))))
                if page.content.lines and (fields := list(_placed_fields(shown, page))):
                    spans = [span for line in page.content.lines for span in line]
                    page.content.lines = in_lines(spans + fields)
        except (PyPdfError, LookupError, TypeError, ValueError, AttributeError):
            # PDFium forgives damage that pypdf does not, and the pages' text is worth keeping.
            pages[-1].notes += ["(Form values and comments could not be read: they are damaged.)"]


def _is_shown(annotation: Any) -> bool:
    return (
        isinstance(annotation, DictionaryObject)
        and not int(_value(annotation, "/F") or 0) & _HIDDEN
        and not int(annotation.get_inherited("/Ff", 0)) & (_PASSWORD_FIELD | _PUSH_BUTTON)
    )


def _line(annotation: DictionaryObject) -> str:
    subtype = _value(annotation, "/Subtype")
    if subtype == "/Widget":
        label = _text(annotation.get_inherited("/TU")) or _text(annotation.get_inherited("/T"))
        value = _field_value(annotation)
        return f"{label}: {value}" if value else ""
    comment = _text(_value(annotation, "/Contents"))
    if not comment or subtype in ("/Link", "/Popup", "/StrikeOut"):
        return ""  # A strike-out's comment is often a copy of the struck words.
    author = _text(_value(annotation, "/T"))
    return f"Comment by {author}: {comment}" if author else f"Comment: {comment}"


def _field_value(widget: DictionaryObject) -> str:
    text = _text(widget.get_inherited("/V"))
    if widget.get_inherited("/FT") == "/Btn":
        return {"/Off": "", "/On": "Yes"}.get(text, text.removeprefix("/"))
    options = (option.get_object() for option in widget.get_inherited("/Opt", ()))
    shown = {_text(pair[0]): _text(pair[-1]) for pair in options if isinstance(pair, list)}
    return shown.get(text, text)


def _placed_fields(annotations: list[DictionaryObject], page: Page) -> Iterator[Span]:
    for widget in annotations:
        if _value(widget, "/Subtype") != "/Widget" or not (corners := _value(widget, "/Rect")):
            continue
        text = " ".join(_field_value(widget).split())
        if widget.get_inherited("/FT") == "/Btn":
            state = _value(widget, "/AS")
            text = "☑" if (state != "/Off" if state else text) else "☐"
        xs, ys = sorted(map(float, corners[::2])), sorted(map(float, corners[1::2]))
        [box] = upright(np.array([[xs[0], ys[1], xs[1], ys[0]]]), page.turns)
        left, top, right, bottom = box.tolist()
        right = min(right, left + len(text) * FIELD_TYPE_HEIGHT / 2)
        middle = min((top + bottom) / 2, top + FIELD_TYPE_HEIGHT)
        nearest = min(page.content.lines, key=lambda line: abs(line[0].middle - middle))[0]
        if top < nearest.middle < bottom and abs(nearest.middle - middle) < FIELD_TYPE_HEIGHT:
            middle = nearest.middle
        if text:
            yield Span(text, left, right, middle, FIELD_TYPE_HEIGHT, nearest.order)


def _value(dictionary: DictionaryObject, key: str) -> Any:
    return dictionary[key] if key in dictionary else None  # noqa: SIM401  (get() resolves nothing.)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(_text(item.get_object()) for item in value)
    return value.strip() if isinstance(value, str) else ""
