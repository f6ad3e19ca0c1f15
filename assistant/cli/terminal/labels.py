"""How files, counts and tables are worded."""

import re
import shutil
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from assistant.cli.terminal.output import NARROWEST_COLUMN, Output, Part, Styled, one_line, out
from ingest import Passage, Place


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def short_path(source: str) -> str:
    """The path as one would type it from the working folder."""
    path = Path(source)
    for base, prefix in ((Path.cwd(), ""), (Path.home(), "~")):
        if path.is_relative_to(base) and path != base and base.parent != base:
            path = prefix / path.relative_to(base)
            break
    return re.sub(r"[^\S ]", " ", str(path))


def file_link(source: str, page: int | None = None) -> Styled:
    path = Path(source)
    link = path.as_uri() if path.is_absolute() else None
    if link and page and path.suffix.lower() == ".pdf":
        link += f"#page={page}"
    return Styled(short_path(source), "cyan", link)


def place_label(source: str, place: Place, linked_page: int | None) -> list[Part]:
    where = one_line(str(place))
    return [file_link(source, linked_page), f", {where}" if where else ""]


def source_label(passage: Passage) -> list[Part]:
    away = Styled(" (out of reach: as it was last read)" * passage.out_of_reach, "yellow")
    date = "" if passage.identity.date in Path(passage.source).name else passage.identity.date
    where = place_label(passage.source, passage.place, passage.page)
    return [*where, Styled(f" ({date})" if date else "", "dim"), away]


def print_passage(
    output: Output,
    number: str,
    passage: Passage,
    marked: Iterable[tuple[int, int]] = (),
    style: str = "",
) -> None:
    """A passage under its place, with some spans of its text standing out."""
    output.line(*source_label(passage), label=Styled(f"{number} ", "bold"))
    text, done = passage.text.rstrip(), 0
    parts = []
    for start, end in marked:
        parts += [Styled(text[done:start], style), Styled(text[start:end], "bold yellow")]
        done = end
    output.line(*parts, Styled(text[done:], style), indent=4)


def print_terms(terms: Sequence[tuple[str, str]]) -> None:
    """Names, each with what it stands for beside it."""
    width = max((len(name) for name, _ in terms), default=0) + 2
    for name, meaning in terms:
        out.line(meaning, label=Styled(one_line(name).ljust(width), "bold"))


def print_table(rows: Sequence[Sequence[str]], *, crop: bool = False) -> None:
    """With `crop`, the last column is cut to fit a terminal, or goes below if there is no room."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) + 2 for column in zip(*cells, strict=True)]
    columns = shutil.get_terminal_size().columns
    for *first, last in cells:
        row = "".join(
            cell + " " * (n - _width(cell)) for cell, n in zip(first, widths[:-1], strict=True)
        )
        if crop and out.is_terminal:
            room = columns - _width(row)
            if room < NARROWEST_COLUMN:
                row, room = row.rstrip() + "\n    ", columns - 4
            if _width(last) > room:
                last = one_line(last, room * len(last) // _width(last))
        out.line((row + last).rstrip())


def _width(text: str) -> int:
    return len(text) + sum(unicodedata.east_asian_width(char) in "WF" for char in text)
