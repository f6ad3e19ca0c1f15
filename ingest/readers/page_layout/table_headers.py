"""Find the lines above a table's columns, and turn them into header rows."""

from dataclasses import dataclass

from ingest.readers.page_layout.cell_text import is_amount
from ingest.readers.page_layout.geometry import Line, Rule, Span
from ingest.readers.page_layout.table_columns import Columns
from ingest.readers.page_layout.tables import Cells

MAX_HEADER_LINES = 9


@dataclass(slots=True)
class _Label:
    first: int
    last: int
    level: int
    spans: list[Span]


def header_lines(lines: list[Line], left: float, levels: list[float]) -> tuple[int, bool]:
    """How many lines the header has, and whether anything shows that it is one.

    `levels` are those of the rules that run right across the table.
    """
    top = lines[: MAX_HEADER_LINES + 1]
    first_row = next(number for number, line in enumerate(lines) if len(line) > 1)
    ruled = [
        number
        for number in range(first_row + 1, len(top))
        if any(top[number - 1][0].middle < y < top[number][0].middle for y in levels)
    ]
    stub_end = min(left + 8 * top[0][0].height, *(line[1].left for line in lines if len(line) > 1))
    labelled = [line[0].left < stub_end for line in top]
    has_amounts = (any(is_amount(span.text) for span in line[1:]) for line in top)
    body = next((n for n, found in enumerate(has_amounts) if found and labelled[n]), None)
    if body is None:
        if ruled and ruled[0] <= first_row + 3:
            return ruled[0], len(ruled) < 3
        return min(first_row + 1, len(top) - 1), False
    if above := [number for number in ruled if number <= body]:
        return above[0 if len(ruled) > 3 else -1], True
    follows_labels = body > 0 and not labelled[body - 1] and not _ends_in_year(top[body - 1])
    if follows_labels and ruled[:1] == [body + 1] and len(ruled) < 3 and len(lines) > body + 3:
        return body + 1, True  # Its last line has figures, such as ranges of ages.
    # The header ends at the first label of a group, or of a row that holds no amounts.
    for number in range(1, body):
        line = top[number]
        is_row = labelled[number - 1] and len(top[number - 1]) > 1 and not line[-1].bold
        if all(labelled[number:body]) and (len(line) == 1 or (is_row and body - number > 2)):
            return number, True
    return body, True


def _ends_in_year(line: Line) -> bool:
    return line[-1].text[-4:].isdigit()


def header_rows(lines: list[Line], columns: Columns, rules: list[Rule]) -> list[Cells]:
    """A label's lines are joined. One that stands over several columns is put in the first."""
    labels: list[_Label] = []
    lowest: dict[int, _Label] = {}
    for line, below in zip(lines, [*lines[1:], None], strict=True):
        reaches = _reaches(line, below, columns, rules)
        for span, (first, last) in zip(line, reaches, strict=True):
            above = lowest.get(first)
            if above and _continues(above, span, first, last, rules):
                above.spans.append(span)
                continue
            over = [lowest[n].level for n in range(first, last + 1) if n in lowest]
            labels.append(label := _Label(first, last, max(over, default=-1) + 1, [span]))
            lowest.update(dict.fromkeys(range(first, last + 1), label))
    rows: list[Cells] = [{} for _ in range(max(label.level for label in labels) + 1)]
    for label in labels:
        rows[label.level].setdefault(label.first, []).extend(label.spans)
    return rows


def _continues(above: _Label, span: Span, first: int, last: int, rules: list[Rule]) -> bool:
    top = above.spans[-1].middle
    if abs(top - span.middle) < 0.4 * span.height:
        return True
    return (above.first, above.last) == (first, last) and (
        first == last
        or not any(top < y < span.middle and start < span.centre < end for y, start, end in rules)
    )


def _reaches(
    line: Line, below: Line | None, columns: Columns, rules: list[Rule]
) -> list[tuple[int, int]]:
    """The first and last column under each label: by the rule under it, or else by symmetry."""
    reaches = list(map(columns.under, line))
    if len(line) == 1 and (shares := _equal_shares(line, columns)):
        return shares
    if below is None:
        return [
            (columns.nearest(span, *reach),) * 2 for span, reach in zip(line, reaches, strict=True)
        ]
    under = [rule for rule in rules if line[0].middle < rule[0] < below[0].middle]
    is_underlined = False
    for number, span in enumerate(line):
        for _, start, end in under:
            covered = columns.within(start, end)
            alone = [other for other in line if start < other.centre < end] == [span]
            if alone and covered and covered[0] > 0:
                reaches[number] = covered[0], covered[-1]
                is_underlined = True
    stubs = int(reaches[0] == (0, 0))
    if not is_underlined and (shares := _equal_shares(line[stubs:], columns)):
        reaches[stubs:] = shares
    return reaches


def _equal_shares(labels: Line, columns: Columns) -> list[tuple[int, int]]:
    for stubs in (1, 2):
        size, left_over = divmod(len(columns) - stubs, len(labels) or len(columns))
        if left_over or size < 2:
            continue
        shares = [(first, first + size - 1) for first in range(stubs, len(columns), size)]
        extents = [(columns.lefts[first], columns.rights[last]) for first, last in shares]
        if all(
            abs(label.centre - (left + right) / 2) < 0.14 * (right - left)
            for label, (left, right) in zip(labels, extents, strict=True)
        ):
            return shares
    return []
