"""A table's row as one line of text, and back."""

from collections.abc import Sequence

SEPARATOR = " | "


def format_row(cells: Sequence[str]) -> str:
    """Empty cells at the end are dropped, so an empty row is an empty line."""
    line = SEPARATOR.join(map(str.strip, cells))
    if line.count("|") < len(cells) and "\n" not in line and "\r" not in line:
        return line.rstrip(SEPARATOR)
    escaped = [" ".join(cell.split()).replace("|", "\\|") for cell in cells]
    while escaped and not escaped[-1]:
        escaped.pop()
    return SEPARATOR.join(escaped)


def parse_row(line: str) -> list[str]:
    cells = line.split(SEPARATOR)
    return [cell.replace("\\|", "|") for cell in cells] if "\\" in line else cells
