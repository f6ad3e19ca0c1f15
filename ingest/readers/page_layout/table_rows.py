"""Join a table's lines into rows, where cells wrap and no rule says so."""

from bisect import bisect
from itertools import pairwise

from ingest.readers.page_layout.cell_text import is_figure
from ingest.readers.page_layout.geometry import Span
from ingest.readers.page_layout.tables import Cells

_OPEN_ENDS = (
    ",",
    "-",
    "/",
    "&",
    " and",
    " of",
    " or",
    " to",
    " for",
    " in",
    " the",
    " from",
    " by",
)


def first_span(line: Cells) -> Span:
    return next(iter(line.values()))[0]


def in_rows(lines: list[Cells], levels: list[float]) -> list[Cells]:
    """`levels` are those of the rules that run right across the table."""
    firsts = list(map(first_span, lines))
    pitches = [(b.middle - a.middle) / b.height for a, b in pairwise(firsts)]
    ruled = [a < b for a, b in pairwise(bisect(levels, span.middle) for span in firsts)]
    is_ruled = sum(ruled) >= max(3, len(lines) / 5)
    row_pitch = _row_pitch(pitches)
    rows = [lines[0]]
    for number, line in enumerate(lines[1:], 1):
        row, pitch = rows[-1], pitches[number - 1]
        if ruled[number - 1] or pitch > 1.6 or _has_figures_under_figures(row, line):
            rows.append(line)
        elif (
            pitch < 0.75
            or _runs_on(row, line, lines[number + 1 : number + 2])
            or ((is_ruled or pitch < row_pitch) and not _is_subheading(row, line))
        ):
            for column, spans in line.items():
                row.setdefault(column, []).extend(spans)
        else:
            rows.append(line)
    return rows


def _row_pitch(pitches: list[float]) -> float:
    """Where most rows are spaced out, lines that are closer than this belong together."""
    tight = min((pitch for pitch in pitches if pitch > 0.75), default=0)
    loose = sum(pitch > 1.25 * tight for pitch in pitches)
    return 1.12 * tight if loose >= max(2, 0.3 * len(pitches)) else 0


def _has_figures_under_figures(row: Cells, line: Cells) -> bool:
    for column in reversed(line):
        if column and column in row and is_figure(line[column][0].text):
            return is_figure(row[column][0].text) or 0 in line
    return False


def _is_subheading(row: Cells, line: Cells) -> bool:
    """Whether the row or the line is a label that stands over the rows below it."""
    if 0 not in row or 0 not in line:
        return False
    above, below = row[0][-1], line[0][0]
    if len(row) > 1 and len(line) > 1:  # Two rows, unless all their cells wrap.
        return not any(spans[0].text[0].islower() for spans in line.values())
    is_indented = len(row) == 1 and below.left > above.left + 2
    return is_indented or above.bold != below.bold or ":" in (above.text[-1], below.text[-1])


def _runs_on(row: Cells, line: Cells, following: list[Cells]) -> bool:
    if 0 not in line:
        if len(row) == 1 and 0 in row:
            return not row[0][-1].text.endswith(":")
        texts = [spans[0].text for spans in line.values()]
        is_prose = all(column in row and len(row[column][0].text) > 12 for column in line)
        return not any(map(is_figure, texts)) and (is_prose or texts[0][0].islower())
    if 0 not in row:
        return False
    above, below = row[0][-1].text, line[0][0].text
    if above.endswith(":"):
        return False
    is_open = above.endswith(_OPEN_ENDS) or above.count("(") > above.count(")")
    starts_low = below[0].islower() and not row[0][0].text[0].islower()
    if len(row) == 1:
        return is_open or starts_low or (len(above) > 60 and row[0][0].bold == line[0][0].bold)
    if len(line) == 1:
        return (is_open or starts_low or below[0] == "(") and not below.endswith(":")
    return starts_low and all(spans[0].text[0].islower() for spans in line.values())
