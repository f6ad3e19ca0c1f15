"""What a cell's text says about its part in a table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ingest.readers.layout.typography import raised
from ingest.readers.page_layout.geometry import Line, Span, joined

_FIGURE = re.compile(
    r"[\W_]{0,4}\d[\d\W_⁰¹²³⁴-⁹]*+(?:[a-zA-Zᵃ-ᶻ]{1,2}\W?)?|[$€£]? ?[-–—−†‡#*]+ ?%?"
)
_PERIOD = re.compile(r"\(?(?:19|20)\d\d(?: ?[-–/] ?\d{2,4})?\)?[\W⁰¹²³⁴-⁹]*(?:\(\w\))?|\d+/\d+/\d+")
_CURRENCIES = frozenset(["$", "€", "£", "¥", "₹", "US$", "($", "$(", "("])
_CLOSERS = frozenset([")", "%", ")%", "%)", "*", "**"])
BULLETS = frozenset("•◦▪▫●○■‣⁃·∙➢➤►▶♦◆❖")
_MARKER = re.compile(
    r"[-–—*o]|[⁰¹²³⁴-⁹⁽⁾ᵃ-ᶻ]+|\(?(?:\d{1,3}|[a-zA-Z]{1,2}|[ivxIVX]+)\)|\[\d+\]"
    r"|(?:\d{1,3}|[a-zA-Z]|[ivxIVX]+)\.|\d+(?:\.\d+)+\.|\d+(?:\.\d+){2,}"
    r"|(?i:section|article|item|clause|part|note|§) ?[\dIVX][\w.]*:?|(?P<bare>\d\d?(?:\.\d+)?)"
)
_CAPTION = re.compile(
    r"(?i:table|tabelle|tableau|figure|fig\.) ?[A-Z]?[-.]?\d[\w.-]*?([.:](?!\d)|$| )"
)
_LONG_TEXT = 30


def is_figure(text: str) -> bool:
    """A number with its signs and unit, or a dash in place of one."""
    return _FIGURE.fullmatch(text) is not None


def is_amount(text: str) -> bool:
    """A figure other than a year or a date, which could as well head a column."""
    return (
        _FIGURE.fullmatch(text) is not None and _PERIOD.fullmatch(text) is None and text[-1] != ","
    )


def is_list(rows: list[list[str]]) -> bool:
    """Whether the cells are only bullet points, or clauses with their numbers in the margin."""
    filled = [cell for row in rows for cell in row if cell]
    if all(row[0][:1] in BULLETS for row in rows[:2]) and sum(
        cell[0] in BULLETS and len(cell) > 3 for cell in filled
    ) > 0.7 * len(filled):
        return True
    is_numbered = len(rows[0]) == 2 and all(not row[0] or _MARKER.fullmatch(row[0]) for row in rows)
    return is_numbered and max(map(len, filled)) > 2 * _LONG_TEXT


def as_cells(line: Line) -> Line:
    """Join what is set apart only for looks: currency signs, closing brackets, a list's markers."""
    cells: Line = []
    before = ""
    for span in _with_signs_parted(line):
        text = span.text
        if before in _CURRENCIES and is_figure(text):
            cells[-1] = _glued(cells[-1], text, span)
        elif before in BULLETS and text not in BULLETS and not is_figure(text):
            cells[-1] = _glued(cells[-1], f" {text}", span)
        elif (
            cells
            and -0.15 * span.height < span.left - cells[-1].right < 0.4 * cells[-1].height
            and _is_mark(span, cells[-1])
        ):
            cells[-1] = replace(cells[-1], text=before + _as_mark(text), right=span.right)
        elif text in _CLOSERS and cells and before[-1] in "0123456789)—":
            cells[-1] = _glued(cells[-1], text, span)
        else:
            cells.append(span)
        before = cells[-1].text
    return [joined(cells)] if len(cells) > 1 and _is_one_text(cells) else cells


def _with_signs_parted(line: Line) -> Iterator[Span]:
    """A column's currency sign can stand close behind the figure of the column before."""
    for span in line:
        text = span.text
        if text[-1] in "$€£" and text[-2:-1] == " " and _has_next_sign(span, line):
            yield replace(span, text=text[:-2], right=span.right - 0.8 * span.height)
            yield replace(span, text=text[-1], left=span.right - 1)
        else:
            yield span


def _is_mark(span: Span, before: Span) -> bool:
    """A footnote mark or an exponent can be drawn long after the word that it follows."""
    is_raised = (
        span.height < 0.8 * before.height and span.middle < before.middle - 0.1 * before.height
    )
    return (is_raised and len(span.text) < 6) or span.text[0] in "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"


def _as_mark(text: str) -> str:
    return raised(text) if text[0].isascii() else text


def _has_next_sign(span: Span, line: Line) -> bool:
    """Whether a sign after this figure is the next column's. If so, the last figure has none."""
    return span is not line[-1] and not line[-1].text.endswith(span.text[-1])


def _glued(before: Span, text: str, after: Span) -> Span:
    text = before.text + text
    return Span(
        text, before.left, after.right, after.middle, after.height, before.order, after.bold
    )


def _is_one_text(cells: Line) -> bool:
    """Whether the line is a caption, or an item of a list with its marker."""
    first = cells[0].text
    if is_figure(cells[-1].text):
        return False
    if not (marker := _MARKER.fullmatch(first)):
        caption = _CAPTION.match(first)
        is_long = caption and max(len(cell.text) for cell in cells) > _LONG_TEXT
        return bool(caption and (is_long or caption[1].strip()))
    if len(cells) == 2:
        return not marker["bare"] or len(cells[1].text) > _LONG_TEXT
    # Justified text, or two spaces after a full stop, leave narrow gaps within a sentence.
    is_close = all(b.left - a.right < 1.3 * b.height for a, b in pairwise(cells[1:]))
    return is_close and sum(len(cell.text) for cell in cells) > 2 * _LONG_TEXT
