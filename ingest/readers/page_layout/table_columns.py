"""The columns of a table that has no rules between them."""

from bisect import bisect_left, bisect_right
from itertools import groupby

from ingest.readers.page_layout.cell_text import is_amount
from ingest.readers.page_layout.geometry import Line, Span, Words, joined
from ingest.readers.page_layout.tables import Cells


class Columns:
    """The fullest lines say where the columns are. Text that lies over two does not join them."""

    def __init__(self, lines: list[Line]) -> None:
        self.lefts: list[float] = []
        self.rights: list[float] = []
        self.misfits = 0
        for line in sorted(lines, key=len, reverse=True):
            if len(line) > 1:
                self.add(line)

    def __len__(self) -> int:
        return len(self.lefts)

    def add(self, line: Line, widen: bool = True) -> None:
        lefts, rights = self.lefts, self.rights
        for span in line:
            left, right = span.left, span.right
            first, after = bisect_right(rights, left), bisect_left(lefts, right)
            if first == after:
                lefts.insert(first, left)
                rights.insert(first, right)
            elif after - first > 1:
                self.misfits += 1
            elif widen:
                if left < lefts[first]:
                    lefts[first] = left
                if right > rights[first]:
                    rights[first] = right

    def merge_alternatives(self, lines: list[Line]) -> None:
        """Neighbours that no line fills both of are one column, aligned in two ways.

        Not so if both have amounts or ticks: money is paid either in or out.
        """
        rows = [line for line in lines if len(line) > 1]
        filled = [{self.under(span)[0]: span.text for span in row} for row in rows]
        for column in range(len(self) - 1, 0, -1):
            if any(column in row and column - 1 in row for row in filled):
                continue
            is_far = self.lefts[column] - self.rights[column - 1] > rows[0][0].height
            if column > 1 and is_far and all(_has_values(filled, n) for n in (column - 1, column)):
                continue
            del self.lefts[column], self.rights[column - 1]
            filled = [{n - (n >= column): text for n, text in row.items()} for row in filled]

    def under(self, span: Span) -> tuple[int, int]:
        """The first and last column that it overlaps, or the two that it stands between."""
        first = bisect_right(self.rights, span.left)
        last = bisect_left(self.lefts, span.right) - 1
        return (first, last) if first <= last else (max(last, 0), min(first, len(self) - 1))

    def nearest(self, span: Span, first: int, last: int) -> int:
        if first == last or (first == 0 and span.left < self.rights[0]):
            return first
        return max(
            range(first, last + 1),
            key=lambda n: min(span.right, self.rights[n]) - max(span.left, self.lefts[n]),
        )

    def is_flush(self, span: Span) -> bool:
        """Whether it is aligned left, right or centred. Justified prose ends flush, too."""
        column = self.nearest(span, *self.under(span))
        before, after = span.left - self.lefts[column], self.rights[column] - span.right
        offsets = [before, before - after, *([after] if len(span.text) <= 20 else [])]
        return min(map(abs, offsets)) < 0.25 * span.height

    def within(self, start: float, end: float) -> list[int]:
        extents = enumerate(self.extents())
        return [n for n, (left, right) in extents if start < (left + right) / 2 < end]

    def parted(self, span: Span, words: Words) -> Line:
        """Text over several columns as a cell for each, if its words keep to them."""
        first, last = self.under(span)
        if first == last:
            return [span]
        found = [(self.under(word), word) for word in words(span)]
        if any(
            a != b and word.left < self.rights[a] and word.right > self.lefts[b]
            for (a, b), word in found
        ):
            return [span]
        groups = groupby(found, lambda pair: self.nearest(pair[1], *pair[0]))
        return [joined([word for _, word in group]) for _, group in groups]

    def cells(self, line: Line, words: Words) -> Cells:
        cells: Cells = {}
        lefts, rights = self.lefts, self.rights
        for span in line:
            column = bisect_right(rights, span.left)
            if column + 1 == bisect_left(lefts, span.right) and column not in cells:
                cells[column] = [span]
                continue
            is_label = len(line) == 1 or (column == 0 and self.under(line[1])[0] == 1)
            for piece in [span] if is_label else self.parted(span, words):
                first, last = self.under(piece)
                column = first if is_label and first < last else self.nearest(piece, first, last)
                cells.setdefault(column, []).append(piece)
        return cells

    def extents(self) -> list[tuple[float, float]]:
        return list(zip(self.lefts, self.rights, strict=True))


def _has_values(rows: list[dict[int, str]], column: int) -> bool:
    return any(is_amount(row[column]) or len(row[column]) == 1 for row in rows if column in row)
