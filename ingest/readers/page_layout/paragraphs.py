"""Put the lines that are in no table in order, and group them into paragraphs."""

import re
from itertools import pairwise

from ingest.readers.page_layout.cell_text import BULLETS
from ingest.readers.page_layout.geometry import Line, Span, by_left, by_order, joined

Paragraph = list[Span]
"""A span for each line."""

WIDEST_PITCH = 2.4
"""Of the lines of one paragraph, in heights of their type."""

_STOPS = frozenset('.:;!?"”)。')
_NUMBERED = re.compile(
    r"(?:\d+\.)+\d* +[^\sa-z]|(?:Section|SECTION|Article|ARTICLE|§) ?[\dIVX]+[\d.]* +[A-Z]"
)


def in_paragraphs(lines: list[Line]) -> list[Paragraph]:
    if _has_text_boxes(lines):
        lines = _as_drawn(lines)
    spans = [line[0] if len(line) == 1 else joined(line) for line in lines]
    pitches = [below.middle - above.middle for above, below in pairwise(spans)]
    usual = sorted(pitches)[len(pitches) // 3] if len(pitches) > 2 else 1.25 * spans[0].height
    right = max([span.right for span in spans])
    paragraphs = [[spans[0]]]
    for (above, span), pitch in zip(pairwise(spans), pitches, strict=True):
        runs_on = span.text[0].islower() and span.text[1:2] not in ".)"
        if 0 < pitch < WIDEST_PITCH * span.height and (
            runs_on or not _opens_paragraph(span, above, usual, right)
        ):
            paragraphs[-1].append(span)
        else:
            paragraphs.append([span])
    return paragraphs


def _opens_paragraph(span: Span, above: Span, usual_pitch: float, right: float) -> bool:
    height, pitch = span.height, span.middle - above.middle
    if pitch > 1.3 * usual_pitch and pitch > 1.35 * height:
        return True
    is_short, has_ended = above.right < right - 5 * height, above.text[-1] in _STOPS
    if not (is_short or has_ended):
        return False
    is_other_type = above.bold != span.bold or not 0.87 < above.height / height < 1.15
    is_item = span.text[0] in BULLETS or _NUMBERED.match(span.text) is not None
    return (is_short and has_ended) or pitch > 1.8 * height or is_other_type or is_item


def _has_text_boxes(lines: list[Line]) -> bool:
    """Whether text stands side by side that was drawn one stack of lines after the other."""
    backward = [b for a, b in pairwise(lines) if a[-1].order > b[0].order]
    if len(backward) < 2:
        return False
    drawn = sorted((span for line in lines for span in line), key=by_order)
    stacked = {
        above
        for above, below in pairwise(drawn)
        if 0.5 * below.height < below.middle - above.middle < 1.6 * below.height
        and below.left < above.right
        and above.left < below.right
    }
    return (
        sum(
            a[-1].order > b[0].order and a[-1] in stacked and a[0] in stacked
            for a, b in pairwise(lines)
        )
        > 1
    )


def _as_drawn(lines: list[Line]) -> list[Line]:
    drawn: list[Line] = []
    for span in sorted((span for line in lines for span in line), key=by_order):
        if drawn and abs(span.middle - drawn[-1][0].middle) < 0.4 * span.height:
            drawn[-1].append(span)
        else:
            drawn.append([span])
    return [sorted(line, key=by_left) for line in drawn]
