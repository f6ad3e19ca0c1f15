"""Figures that a source does have, but about something else."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from assistant.analysis.statements import is_row, statement_spans, words_of
from assistant.citations.amounts import Amounts
from assistant.citations.figures import Figure, figures_in, plain
from ingest.text.language import language_of

RETOLD = 0.6
"""The share of a claim's words that one sentence must have."""

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")


def from_elsewhere(claim: str, figures: Sequence[Figure], texts: Sequence[str]) -> Figure | None:
    """The claim retells one sentence or row, but with the figure of an unrelated one."""
    if not figures:
        return None
    language = language_of(texts[0])
    said = _wording(claim, language)
    statements = (text[slice(*span)] for text in texts for span in statement_spans(text))
    words = {statement: _wording(statement, language) for statement in statements}
    retold = [s for s, held in words.items() if _is_retold(s, held, said)]
    about = set[str]().union(*(words[statement] for statement in retold)) & said
    related = [s for s, held in words.items() if not held or not held & said < about]
    for figure in figures if retold else ():
        rivals = [f.text for s in retold for f in figures_in(s) if _kind(f) == _kind(figure)]
        peers = [other for other in figures if _kind(other) == _kind(figure)]
        is_replaced = rivals and not any(map(Amounts(rivals).include, peers))
        if is_replaced and not Amounts([*retold, *related]).include(figure):
            return figure
    return None


def _wording(text: str, language: str) -> set[str]:
    return {word for word in words_of(text, language) if word.isalpha()} - {"total"}


def _is_retold(statement: str, held: set[str], said: set[str]) -> bool:
    if is_row(statement):
        return bool(held) and held <= said
    return len(held & said) >= max(2, RETOLD * len(said))


def _kind(figure: Figure) -> tuple[bool, bool, bool]:
    return figure.is_year, figure.percent, figure.spelled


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
