"""A review on stdout: as a grid where that fits, and otherwise document by document."""

from typing import TYPE_CHECKING

from assistant.cli.terminal.labels import file_link
from assistant.cli.terminal.output import Part, Styled, one_line, out, rich_text

if TYPE_CHECKING:
    from assistant.jobs.review.table import Cell, Review

NARROWEST_CELL = 26
LINES_IN_CELL = 6
WIDEST_NAME = 24
_STYLES = {"unchecked": "cyan", "unsupported": "yellow", "unread": "red", "failed": "red"}


def print_review(review: "Review") -> None:
    names = min(max(len("Document"), *map(len, review.names)), WIDEST_NAME)
    width = (out.console.width - names - 4) // len(review.questions) - 3 if out.is_terminal else 0
    if width >= NARROWEST_CELL:
        _print_grid(review, names, width)
    else:
        _print_list(review)


def _print_grid(review: "Review", names: int, width: int) -> None:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SQUARE, show_lines=True, border_style="dim")
    table.add_column("Document", width=names, overflow="fold")
    for question in review.questions:
        table.add_column(rich_text(question), max_width=width, overflow="fold")
    for name, row in zip(review.names, review.rows, strict=True):
        link = Styled(one_line(name), "cyan", file_link(row.source).link)
        cells = (rich_text(*_parts(cell, width * LINES_IN_CELL, "\n")) for cell in row.cells)
        table.add_row(rich_text(link), *cells)
    out.console.print(table)


def _print_list(review: "Review") -> None:
    longest = out.text_width * LINES_IN_CELL // 2 if out.is_terminal else None
    for at, row in enumerate(review.rows):
        if at:
            out.line()
        out.line(file_link(row.source))
        for cell in row.cells:
            out.line(Styled(cell.question, "bold"), indent=2)
            out.line(*_parts(cell, longest, " ") or [Styled("-", "dim")], indent=4)
            for quote in (one_line(each.quote, longest) for each in cell.citations):
                if review.model != "quote":
                    out.line(Styled(f'"{quote}"', "dim"), indent=4)


def _parts(cell: "Cell", longest: int | None, gap: str) -> list[Part]:
    if not cell.text:
        return []
    place = f"{gap}({one_line(cell.place)})" if cell.place else ""
    return [
        Styled(one_line(cell.flagged, longest), _STYLES.get(cell.state, "")),
        Styled(place, "dim"),
    ]
