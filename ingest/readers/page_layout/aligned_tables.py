"""Find tables by how their text lines up, with whatever help the rules across them give."""

from collections.abc import Iterator
from itertools import pairwise

from ingest.readers.page_layout.cell_text import is_amount, is_figure, is_list
from ingest.readers.page_layout.geometry import Line, PageContent, Words, merged_rules
from ingest.readers.page_layout.table_columns import Columns
from ingest.readers.page_layout.table_headers import header_lines, header_rows
from ingest.readers.page_layout.table_rows import in_rows
from ingest.readers.page_layout.tables import PageTable, is_bold, texts_of

MAX_LABEL_LINES = 5
"""In a run, between two rows."""
WIDEST_PITCH = 3.6


def aligned_tables(lines: list[Line], content: PageContent) -> Iterator[tuple[int, int, PageTable]]:
    """Each table with its first line and the one after its last. Lines have been `as_cells`."""
    done = 0
    for start in [number for number, line in enumerate(lines) if len(line) > 1]:
        if start < done or (end := _end(lines, start)) - start < 2:
            continue
        if _is_title(lines[start:end]):
            continue
        start = _start(lines, start, end, done)
        if table := aligned_table(lines[start:end], content):
            yield start, end, table
        done = end


def _end(lines: list[Line], start: int) -> int:
    """Prose, a wide gap or another header ends a table. Subheadings do not."""
    row = lines[start]
    left, right = row[0].left, row[-1].right
    end, amounts = start + 1, int(is_amount(row[-1].text))
    for number in range(start + 1, len(lines)):
        line, above = lines[number], lines[number - 1]
        first, height = line[0], line[0].height
        pitch = (first.middle - above[0].middle) / height
        if pitch > WIDEST_PITCH:
            break
        if len(line) > 1:
            if is_amount(line[-1].text):
                amounts += 1
            elif amounts and (pitch > 1.7 or number > end) and _is_header(line, left):
                break
            row, end = line, number + 1
            left, right = min(left, first.left), max(right, line[-1].right)
            continue
        edge = row[1].left
        is_wide = first.right - first.left > 0.6 * (right - left)
        if first.left < edge - height and first.right > edge + height and is_wide:
            break
        is_wrapped = first.text[0].islower() or (not amounts and first.left >= edge - height)
        if number == end and pitch < 1.3 and is_wrapped:
            end += 1
        elif number - end >= MAX_LABEL_LINES:
            break
    return end


def _is_title(lines: list[Line]) -> bool:
    """Whether the first line is a title with a company's name across from it."""
    first, second = lines[:2]
    is_worded = len(first) == 2 and first[0].bold and min(len(span.text) for span in first) > 20
    return (
        is_worded
        and len(lines) > 5
        and not is_amount(second[-1].text)
        and is_amount(lines[-2][-1].text)
        and not first[1].text[-1].isdigit()
        and first[1].text[-1] != ","
    )


def _is_header(line: Line, left: float) -> bool:
    has_label = line[0].left < left + 4 * line[0].height
    is_marked = (
        not has_label
        or line[-1].bold
        or is_figure(line[-1].text)
        or line[0].text[0] + line[0].text[-1] == "()"
    )
    return is_marked and not any(is_amount(span.text) for span in line[has_label:])


def _start(lines: list[Line], start: int, end: int, limit: int) -> int:
    """Take in the labels that stand alone above the columns, such as "Year ended"."""
    rows = [line for line in lines[start:end] if len(line) > 1]
    left = min(row[0].left for row in rows)
    labelled = [row for row in rows if row[0].left < left + 3 * row[0].height]
    edge = min(row[1].left for row in labelled)
    edge = max(edge - 3 * rows[0][0].height, min(row[0].right for row in labelled))
    right = max(row[-1].right for row in rows)
    for number in range(start - 1, max(limit, start - 4) - 1, -1):
        span = lines[number][0]
        is_near = lines[number + 1][0].middle - span.middle < 2 * span.height
        is_above_figures = edge <= span.left and span.right <= right + 2 * span.height
        if not is_above_figures or not is_near or span.text[0] == "[":
            break
        start = number
    return start


def aligned_table(lines: list[Line], content: PageContent) -> PageTable | None:
    """None if the lines do not line up as a table's do."""
    left = min(line[0].left for line in lines)
    right = max(line[-1].right for line in lines)
    top, bottom = lines[0][0].middle, lines[-1][0].middle
    rules = merged_rules([rule for rule in content.across if top < rule[0] < bottom])
    slack = 0.15 * (right - left)
    full = [y for y, start, end in rules if start < left + slack and end > right - slack]
    count, is_sure = header_lines(lines, left, full)
    head, body = lines[:count], lines[count:]
    columns = Columns(body if sum(len(line) > 1 for line in body) > 1 else lines)
    if head and len(head[-1]) > 1:
        _add_empty_columns(columns, head)
    columns.merge_alternatives(lines)
    if len(columns) < 2 or not _lines_up(lines, columns):
        return None
    head = [
        _labels(line, line is head[-1] and len(line) > 1, columns, content.words) for line in head
    ]
    rows = header_rows(head, columns, rules) if head else []
    count = len(rows)
    rows += in_rows([columns.cells(line, content.words) for line in body], full)
    if len(rows) < 2:
        return None
    is_guessed = not is_sure and not (is_bold(rows[0]) and not is_bold(rows[-1]))
    texts = [texts_of(row, len(columns)) for row in rows]
    return None if is_list(texts) else PageTable(texts, count, columns.extents(), is_guessed)


def _labels(line: Line, is_lowest: bool, columns: Columns, words: Words) -> Line:
    """Part labels that stand close together. Higher up, one label may well span columns."""
    labels = []
    for span in line:
        pieces = columns.parted(span, words) if span.left > columns.rights[0] else [span]
        is_row = len(pieces) > 2 and all(map(columns.is_flush, pieces))
        labels += pieces if is_lowest or is_row else [span]
    return labels


def _add_empty_columns(columns: Columns, head: list[Line]) -> None:
    """A column with nothing under its label is still a column."""
    if len(fullest := max(reversed(head), key=len)) > len(columns) - 1:
        columns.add(fullest, widen=False)


def _lines_up(lines: list[Line], columns: Columns) -> bool:
    rows = [line for line in lines if len(line) > 1]
    count = sum(map(len, rows))
    if columns.misfits > 0.2 * count:
        return False
    sample = [span for row in rows[:12] for span in row[1:]]
    figures = sum(is_figure(span.text) for span in sample)
    if figures >= max(2, 0.3 * len(sample)):
        return True
    # Gaps in justified text are narrow and fall anywhere.
    gaps = sorted((b.left - a.right) / b.height for row in rows for a, b in pairwise(row))
    gap = gaps[len(gaps) // 2]
    in_sentences = sum(span.text[0].islower() and len(span.text) < 20 for span in sample)
    if in_sentences > 0.3 * len(sample) and gap < 2 and len(columns) > 3:
        return False
    if len(rows) == 2:
        return count == 2 * len(columns) > 4 and gap > 1.2 and all(map(columns.is_flush, rows[1]))
    is_flush = sum(map(columns.is_flush, sample)) >= 0.7 * len(sample)
    if figures > 1 and (is_flush or gap > 2):
        return True
    # Text boxes side by side are drawn one after the other.
    by_rows = any(above[-1].order < below[0].order for above, below in pairwise(rows))
    return is_flush and by_rows and gap > 1.2 and count > 0.4 * len(rows) * len(columns)
