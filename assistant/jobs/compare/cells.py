"""Changes in tables that leave the words as they were."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from assistant.jobs.compare.layout.flat_text import CELL_BREAK, Line
from assistant.jobs.compare.version import Version
from ingest.text.rows import parse_row

SHIFTED = "A value stands in another column."
REDIVIDED = "The same words are divided otherwise among the cells."


class _Position(NamedTuple):
    line: Line
    column: int


def changed_cells(old: Version, new: Version, partners: Sequence[int]) -> dict[int, str]:
    """The matched old tokens that open such a cell, each with what is different about it."""
    before, after = dict(_cell_starts(old)), dict(_cell_starts(new))
    columns: defaultdict[tuple[int, int, int], dict[int, int]] = defaultdict(dict)
    found = {}
    old_values, new_values = _values(old), _values(new)
    for token, cell in before.items():
        if other := after.get(partners[token]):
            columns[cell.line.table, other.line.table, cell.column][token] = other.column
            was = old_values.get((cell.line.start, cell.column))
            now = new_values.get((other.line.start, other.column))
            if was and now and _differ(was, now):
                found[token] = f"The value behind a cell was {was} and is {now}."
    is_typeset = old.flat.is_typeset or new.flat.is_typeset
    if not is_typeset:  # The cells of a page are only guessed.
        found |= dict.fromkeys(_redivided(old, new, partners, before, after), REDIVIDED)
    for places in columns.values():
        # A column is where its name went. On a page, names are often set off their columns.
        counts = Counter(places.values())
        usual = counts.most_common(1)[0][0] if is_typeset else next(iter(counts))
        found |= {token: SHIFTED for token, column in places.items() if column != usual}
    return found


def _redivided(
    old: Version,
    new: Version,
    partners: Sequence[int],
    before: Container[int],
    after: Container[int],
) -> Iterator[int]:
    """Two matched neighbours that share a cell in one table only. Each set opens the cells."""
    for token, (last, partner) in enumerate(pairwise(partners), 1):
        is_parted_once = 0 <= last == partner - 1 and (token in before) != (partner in after)
        if is_parted_once and old.line_of(token).table and new.line_of(partner).table:
            yield token


def _cell_starts(version: Version) -> Iterator[tuple[int, _Position]]:
    for line in version.flat.lines:
        if line.table and not line.is_repeated:
            start = line.start
            for column, cell in enumerate(line.text.split(CELL_BREAK)):
                if cell.strip():
                    token = version.token_at(start)
                    if token < len(version) and version.starts[token] < start + len(cell):
                        yield token, _Position(line, column)
                start += len(cell) + 1


def _values(version: Version) -> dict[tuple[int, int], str]:
    """What a sheet's cells hold behind their formats, by the start of the line and the column."""
    flat, values = version.flat, {}
    for section, start in zip(flat.sections, flat.starts, strict=True):
        first = flat.line_number(start) + section.header.count("\n")
        for number, row in enumerate(section.values.split("\n") if section.values else (), first):
            for column, value in enumerate(parse_row(row)):
                values[flat.lines[number].start, column] = value
    return values


def _differ(was: str, now: str) -> bool:
    """Programs store the same number with more or fewer digits."""
    try:
        return f"{float(was):.12g}" != f"{float(now):.12g}"
    except ValueError:
        return False
