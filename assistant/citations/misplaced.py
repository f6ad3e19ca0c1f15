"""Figures that a source does have, but about something else."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from assistant.citations.amounts import Amounts
from assistant.citations.figures import Figure, figures_in, plain
from assistant.citations.statements import is_row, words_of
from ingest.words import language_of

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")


def from_another_row(claim: str, figures: Sequence[Figure], texts: Sequence[str]) -> Figure | None:
    """The claim names a row of a table, gives none of its figures, and gives an unnamed row's."""
    figures = [figure for figure in figures if not figure.is_year]
    lines = [line for text in texts for line in text.split("\n")]
    rows = [line for line in lines if is_row(line)]
    if not figures or not rows:
        return None
    language = language_of(texts[0])
    said = words_of(claim, language)
    labels = {row: {w for w in words_of(row, language) if w.isalpha()} - {"total"} for row in rows}
    named = [
        row
        for row, label in labels.items()
        if label and label <= said and not all(figure.is_year for figure in figures_in(row))
    ]
    if not named or any(map(Amounts(named).include, figures)):
        return None
    unnamed = {row for row, label in labels.items() if label and not label & said}
    theirs, rest = Amounts(unnamed), Amounts(line for line in lines if line not in unnamed)
    return next((f for f in figures if theirs.include(f) and not rest.include(f)), None)


def swapped_figure(claim: str, source: str) -> tuple[str, str] | None:
    """A figure of the claim, and the other one that the source has amid the very same words."""
    given = defaultdict(list)
    for setting, figure in _settings(source):
        given[setting].append(figure)
    for setting, figure in _settings(claim):
        others = given.get(setting)
        if (
            others
            and figure not in others
            and not all(map(Amounts(others).include, figures_in(figure)))
        ):
            return figure, others[0]
    return None


def _settings(text: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each figure between the two words before it and the two after it."""
    tokens = _TOKEN.findall(plain(text))
    for a, b, figure, c, d in zip(*(tokens[start:] for start in range(5)), strict=False):
        if figure[0].isdigit():
            yield (a, b, c, d), figure
