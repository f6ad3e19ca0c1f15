"""Find tables whose cells are boxed in by rules."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from ingest.readers.page_layout.aligned_tables import aligned_table
from ingest.readers.page_layout.cell_text import as_cells, is_amount, is_figure, is_list
from ingest.readers.page_layout.geometry import Line, PageContent, Rule, Span, joined, merged_rules
from ingest.readers.page_layout.table_rows import first_span, in_rows
from ingest.readers.page_layout.tables import Cells, PageTable, is_bold, texts_of

SLACK = 3
"""By how many points a rule may fall short of the one that it meets."""
MAX_RULES = 600
MAX_CELL_LINES = 30
"""More than this is a framed column of prose."""


@dataclass(slots=True)
class Grid:
    across: list[Rule]
    down: list[Rule]
    xs: list[float]
    ys: list[float]

    def walls(self, y: float) -> list[float]:
        return [x for x, start, end in self.down if start < y < end]

    def has_floor(self, band: int, column: int) -> bool:
        y, x = self.ys[band + 1], (self.xs[column] + self.xs[column + 1]) / 2
        return any(abs(at - y) <= SLACK and start < x < end for at, start, end in self.across)


def ruled_tables(content: PageContent) -> Iterator[tuple[list[Span], PageTable]]:
    """Each table, with the spans that it has used up."""
    used: set[Span] = set()
    for grid in _grids(content):
        left, right, top, bottom = grid.xs[0], grid.xs[-1], grid.ys[0], grid.ys[-1]
        level = (line for line in content.lines if top < line[0].middle < bottom)
        inside = [[s for s in line if left < s.centre < right and s not in used] for line in level]
        lines = _without_frame([line for line in inside if line], grid)
        if len(lines) > 1 and (table := _table(lines, grid, content)):
            used.update(spans := [span for line in lines for span in line])
            yield spans, table


def _grids(content: PageContent) -> Iterator[Grid]:
    """Each group of rules that touch, the smallest first."""
    down = [
        (x, start, end) for x, start, end in merged_rules(content.down) if end - start > 2 * SLACK
    ]
    across = merged_rules(content.across) if down else []
    if not across or max(len(across), len(down)) > MAX_RULES:
        return
    levels = [y for y, _, _ in across]
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for wall in down:
        x, top, bottom = wall
        level = across[bisect_left(levels, top - SLACK) : bisect_right(levels, bottom + SLACK)]
        met, walls = {r for r in level if r[1] - SLACK < x < r[2] + SLACK}, [wall]
        for group in [group for group in groups if not met.isdisjoint(group[0])]:
            groups.remove(group)
            met |= group[0]
            walls += group[1]
        groups.append((met, walls))
    for met, walls in sorted(
        groups, key=lambda group: max(end - start for _, start, end in group[1])
    ):
        if len(met) > 1:
            xs, ys = _stops(walls, list(met)), _stops(list(met), walls)
            if len(xs) > 2 and len(ys) > 2:
                yield Grid(sorted(met), sorted(walls), xs, ys)


def _stops(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    """Where the rules lie, and the table's edges, which need not be drawn."""
    ends = min(start for _, start, _ in crossing), max(end for _, _, end in crossing)
    places = sorted([*ends, *(at for at, _, _ in rules)])
    return [places[0], *(b for a, b in pairwise(places) if b - a > SLACK)]


def _without_frame(lines: list[Line], grid: Grid) -> list[Line]:
    """A title or a note can be inside the border, though in no column."""
    inner = grid.xs[0] + SLACK, grid.xs[-1] - SLACK
    kept = [
        number
        for number, line in enumerate(lines)
        if len(as_cells(line)) > 1
        or any(inner[0] < x < inner[1] for x in grid.walls(line[0].middle))
    ]
    return lines[kept[0] : kept[-1] + 1] if kept else []


def _table(lines: list[Line], grid: Grid, content: PageContent) -> PageTable | None:
    placed = [_placed(line, grid, content) for line in lines]
    crowded = sum(
        any(len(spans) > 1 and is_figure(spans[-1].text) for spans in line.values())
        for line in placed
    )
    if crowded > 0.3 * len(lines):  # Only some of its columns are ruled off.
        return aligned_table(
            [[s for spans in line.values() for s in spans] for line in placed], content
        )
    bands = [
        (band, [line for _, line in group])
        for band, group in groupby(
            zip(lines, placed, strict=True),
            lambda pair: bisect_left(grid.ys, pair[0][0].middle) - 1,
        )
    ]
    rows, header_rows = _rows(bands, grid)
    used = sorted({column for row in rows for column in row})
    full_rows = sum(len(row) > 1 for row in rows)
    longest = max(len(spans) for row in rows for spans in row.values())
    if full_rows < 2 or longest > MAX_CELL_LINES or 5 * sum(map(len, rows)) < len(rows) * len(used):
        return None
    texts = [texts_of(row, len(grid.xs)) for row in rows]
    has_amounts = any(is_amount(text) for text in texts[0][used[0] + 1 :])
    stands_out = is_bold(rows[0]) and not all(map(is_bold, rows[1:4]))
    if has_amounts and not stands_out and header_rows == 1:
        header_rows = 0
    is_guessed = header_rows == 1 and not stands_out
    cells = [[row[column] for column in used] for row in texts]
    if is_list(cells):
        return None
    return PageTable(cells, header_rows, [(grid.xs[n], grid.xs[n + 1]) for n in used], is_guessed)


def _placed(line: Line, grid: Grid, content: PageContent) -> Cells:
    """Text that is alone between two walls belongs to the first column that they enclose."""
    walls = grid.walls(line[0].middle)
    pieces = []
    for span in line:
        is_cut = bisect_left(walls, span.left + 2) < bisect_left(walls, span.right - 2)
        words = content.words(span) if is_cut else [span]
        groups = groupby(words, lambda word: bisect_left(walls, word.centre))
        pieces += [joined(list(group)) for _, group in groups]
    cells: Cells = {}
    for room, group in groupby(pieces, lambda span: bisect_left(walls, span.centre)):
        spans = list(group)
        spans = as_cells(spans) if len(spans) > 1 else spans
        for span in spans:
            x = span.centre if len(spans) > 1 else (walls[room - 1] if room else grid.xs[0]) + SLACK
            if len(spans) == 1 and len(line) == 1 and len(walls) < 3 and is_figure(span.text):
                x = span.centre
            column = min(max(0, bisect_right(grid.xs, x) - 1), len(grid.xs) - 2)
            cells.setdefault(column, []).append(span)
    return cells


def _rows(bands: list[tuple[int, list[Cells]]], grid: Grid) -> tuple[list[Cells], int]:
    """The rows, and how many of them are the header. A cell is in the row where its box starts."""
    rows: list[Cells] = []
    open_cells: dict[int, int] = {}
    """For each column whose box has no floor yet, the row in which it starts."""
    merged: list[tuple[int, int, int]] = []
    for band, lines in bands:
        if _holds_rows(lines, is_first=not rows, band_count=len(bands)):
            rows += in_rows(lines, [])
            open_cells = {}
            continue
        here = len(rows)
        rows.append({})
        for line in lines:
            for column, spans in line.items():
                row = rows[open_cells.get(column, here)]
                if row is not rows[here] and column in row and _is_own_row(spans, row[column]):
                    row = rows[here]
                    del open_cells[column]
                row.setdefault(column, []).extend(spans)
        merged += [(start, here, column) for column, start in open_cells.items()]
        columns = range(len(grid.xs) - 1)
        open_cells = {n: open_cells.get(n, here) for n in columns if not grid.has_floor(band, n)}
    header_rows = 1 + max((here for start, here, _ in merged if start == 0), default=0)
    if header_rows > min(4, len(rows) - 1):
        header_rows = 1
    while header_rows < min(3, len(rows) - 1) and _is_under_groups(
        rows[header_rows - 1], rows[header_rows]
    ):
        header_rows += 1
    for start, here, column in merged:  # A merged label applies to all its rows.
        label = rows[start].get(column)
        is_label = label and (column == 0 or not is_amount(label[0].text))
        if label and is_label and start >= header_rows and rows[here]:
            rows[here].setdefault(column, label)
    return [row for row in rows if row], sum(map(bool, rows[:header_rows]))


def _is_own_row(spans: list[Span], above: list[Span]) -> bool:
    """Rules can be missing for looks. A merged cell's lines follow each other closely."""
    is_far = spans[0].middle - above[-1].middle > 1.35 * spans[0].height
    return is_far or (is_figure(spans[0].text) and is_figure(above[-1].text))


def _is_under_groups(above: Cells, row: Cells) -> bool:
    return len(row.keys() - {0}) > len(above.keys() - {0}) and not any(
        is_amount(spans[0].text) for spans in row.values()
    )


def _holds_rows(lines: list[Cells], is_first: bool, band_count: int) -> bool:
    """Whether the lines between two rules are several rows."""
    if len(lines) < 2:
        return False
    labelled = [line for line in lines if len(line) > 1 and min(line) == min(map(min, lines))]
    amounts = sum(
        any(is_amount(spans[0].text) for spans in [*line.values()][1:]) for line in labelled
    )
    if is_first:
        levels = [first_span(line) for line in lines]
        is_parted = any(b.middle - a.middle > 1.6 * b.height for a, b in pairwise(levels))
        return amounts > 2 or (
            is_parted and sum(is_amount(s[0].text) for line in lines[1:] for s in line.values()) > 2
        )
    return amounts > 1 or (band_count <= 3 and len(labelled) > 5)
