"""Find the rows that add up other rows, which a sum must not count again.

A label is not enough, for there are firms called Total: the figures have to agree.
"""

import math
import re
import sqlite3
from collections.abc import Iterator, Sequence

from ingest.store.tables.batches import Batch
from ingest.store.tables.description import Column, Value, quoted
from ingest.text.clues import find_clues
from ingest.text.numbers import is_blank, read_number
from ingest.text.rows import parse_row

_WORDS = (
    r"(?:grand |sub[- ]?|sous-)?tota(?:ls?|le|al|les|ux)|sum|(?:gesamt|zwischen)?summe"
    r"|(?:ins)?gesamt|somme|suma|soma|summa|razem|celkem|toplam"
    r"|итого|всего|合计|总计|小计|合計|總計|小計|합계"
)
# Every word above holds one of these, which are much quicker to look for.
_LATIN_STEMS = ("tota", "sum", "gesamt", "som", "razem", "celkem", "toplam")
_STEMS = (*_LATIN_STEMS, "того", "сего", "计", "計", "계")
_LABEL = re.compile(rf"\W*(?:{_WORDS})\W*", re.IGNORECASE)
_IN_LABEL = re.compile(rf"^\W*(?:{_WORDS})\b|\b(?:{_WORDS})\W*$", re.IGNORECASE)


def total_candidates(batches: list[Batch]) -> dict[int, list[str]]:
    """The words of the last row and of each labelled one, or nothing if none can be a total."""
    labels = {number: _words(row) for batch in batches for number, row in _labelled(batch)}
    for last in batches[-1:]:
        labels[last.numbers[-1]] = _words(parse_row(last.text.split("\n")[-2]))
    return labels if any(map(_may_be_total, labels.values())) else {}


def _labelled(batch: Batch) -> Iterator[tuple[int, list[str]]]:
    text, end, position = batch.text, 0, 0
    for offset, _ in find_clues(text, _STEMS):
        if offset >= end:
            position += text.count("\n", end, offset)
            end = text.index("\n", offset)
            if _has_total_label(row := parse_row(text[text.rfind("\n", 0, offset) + 1 : end])):
                yield batch.numbers[position], row


def _has_total_label(cells: Sequence[str]) -> bool:
    return any(len(cell) < 60 and _IN_LABEL.search(cell) for cell in cells)


def _words(row: list[str]) -> list[str]:
    return [cell for cell in row if not (is_blank(cell) or read_number(cell) or cell[0] == "=")]


def _may_be_total(words: list[str]) -> bool:
    return len(words) == _has_total_label(words) or any(map(_LABEL.fullmatch, words))


def find_totals(
    database: sqlite3.Connection, table: str, columns: list[Column], labels: dict[int, list[str]]
) -> tuple[list[int], list[int]]:
    """Among the `total_candidates`, the rows that are totals, and those that only say so."""
    figures = [quoted(column.name) for column in columns if column.is_numeric]
    if not figures:
        return [], []
    totals = ", ".join(f"total({figure})" for figure in figures)

    def sums(after: float, before: float) -> list[float]:
        query = f"SELECT count(*), {totals} FROM {table} WHERE _rowid_ > ? AND _rowid_ < ?"
        return list(database.execute(query, (after, before)).fetchone())

    found, doubtful = [], []
    since_total = since_start = [0.0] * (len(figures) + 1)
    numbers = sorted(labels)
    for previous, number, following in zip(
        [0, *numbers], numbers, [*numbers[1:], math.inf], strict=False
    ):
        between = sums(previous, number)
        since_total, since_start = _added(since_total, between), _added(since_start, between)
        query = f"SELECT {', '.join(figures)} FROM {table} WHERE _rowid_ = ?"
        row = database.execute(query, (number,)).fetchone()
        words = labels[number]
        is_labelled = _has_total_label(words)
        is_exact = any(map(_LABEL.fullmatch, words))
        is_last = following == math.inf
        if is_exact:
            below = sums(number, following + is_last + (following == numbers[-1]))
            is_total = any(_adds_up(row, of, 1) for of in (since_total, since_start, below))
            is_total = is_total or (is_last and len(words) == 1)
        else:
            is_bare = len(words) == is_labelled and len(figures) < len(columns)
            is_total = is_bare and any(_adds_up(row, of, 2) for of in (since_total, since_start))
        if is_total:
            found.append(number)
            since_total = [0.0] * len(since_total)
        else:
            own = [1, *(value or 0 for value in row)]
            since_total, since_start = _added(since_total, own), _added(since_start, own)
            if is_exact or (is_labelled and len(words) == 1):
                doubtful.append(number)
    return found, doubtful


def _added(first: list[float], second: list[float]) -> list[float]:
    return [a + b for a, b in zip(first, second, strict=True)]


def _adds_up(row: Sequence[Value], sums: list[float], least_rows: int) -> bool:
    """Half of the figures will do, since prices and shares are not summed."""
    count, *totals = sums
    agree = [
        math.isclose(float(value), total, rel_tol=1e-4, abs_tol=0.011)
        for value, total in zip(row, totals, strict=True)
        if value
    ]
    return count >= least_rows and any(agree) and sum(agree) >= len(agree) / 2
