"""A page as paragraphs and tables, in reading order."""

from collections.abc import Iterator

from ingest.readers.page_layout.aligned_tables import aligned_tables
from ingest.readers.page_layout.cell_text import as_cells
from ingest.readers.page_layout.columns import in_columns
from ingest.readers.page_layout.geometry import Line, PageContent, Span, in_lines
from ingest.readers.page_layout.hyphens import unwrapped
from ingest.readers.page_layout.paragraphs import Paragraph, in_paragraphs
from ingest.readers.page_layout.ruled_tables import ruled_tables
from ingest.readers.page_layout.tables import PageTable, row_text

PageBlock = Paragraph | PageTable


def blocks_of(content: PageContent) -> list[PageBlock]:
    lines, ruled = _with_ruled_tables_boxed(content)
    blocks: list[PageBlock] = []
    for region in in_columns(lines) if lines else ():
        found = list(_blocks(region, ruled, content))
        above, below = blocks[-1] if blocks else None, found[0]
        if isinstance(above, list) and isinstance(below, list) and _runs_on(above, below):
            above += below
            del found[0]
        blocks += found
    return blocks


def text_of(block: PageBlock) -> str:
    if isinstance(block, PageTable):
        return "\n".join(map(row_text, block.rows))
    return unwrapped([span.text for span in block], "\n")


def _with_ruled_tables_boxed(content: PageContent) -> tuple[list[Line], dict[Span, PageTable]]:
    """One span stands in for each, so that it gets its place among the columns."""
    ruled = {}
    used: set[Span] = set()
    for spans, table in ruled_tables(content):
        left, right = min(span.left for span in spans), max(span.right for span in spans)
        first = spans[0]
        ruled[Span("\0", left, right, first.middle, first.height, first.order)] = table
        used.update(spans)
    if not ruled:
        return content.lines, ruled
    rest = [span for line in content.lines for span in line if span not in used]
    return in_lines([*rest, *ruled]), ruled


def _blocks(
    lines: list[Line], ruled: dict[Span, PageTable], content: PageContent
) -> Iterator[PageBlock]:
    run: list[Line] = []
    for line in lines if ruled else ():
        if tables := [ruled[span] for span in line if span in ruled]:
            yield from _unruled_blocks(run, content)
            yield from tables
            run, line = [], [span for span in line if span not in ruled]
        if line:
            run.append(line)
    yield from _unruled_blocks(run if ruled else lines, content)


def _unruled_blocks(lines: list[Line], content: PageContent) -> Iterator[PageBlock]:
    lines = [line if len(line) == 1 else as_cells(line) for line in lines]
    done = 0
    for start, end, table in aligned_tables(lines, content):
        if start > done:
            yield from in_paragraphs(lines[done:start])
        yield table
        done = end
    if done < len(lines):
        yield from in_paragraphs(lines[done:])


def _runs_on(above: Paragraph, below: Paragraph) -> bool:
    """Whether a sentence goes on at the top of the next column."""
    return below[0].text[0].islower() and len(above[-1].text) > 3
