"""A passage or a tool's result, read once into statements and into figures with their places."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from assistant.analysis.statements import Span, has_cells, is_row, statement_spans, words_of
from assistant.citations.amounts import (
    implied_figures,
    stated_currency,
    stated_scale,
    under_heading,
)
from assistant.citations.figures import Figure, Reading, figures_in, plain
from ingest.text.language import language_of

REMEMBERED_TEXTS = 64

RULER = re.compile(r"[\s|:]*-[\s|:-]*")
_PHRASE_END = re.compile(
    r"[,;] |(?= \((?![$€£]?\d[\d.,]*%?\)))|(?<=[^\d%]\))"
    r"| (?=(?:and|or|but|while|whereas|from|than|vs|versus|compared|against|over|since"
    r"|to(?= \W?\d))\b)"
)
_ACRONYM = re.compile(r"\b[A-Z][A-Z&]{1,4}\b")
_FIELD = re.compile(r"[A-Z][\w-]{1,20}: ")


@dataclass(frozen=True, slots=True, eq=False)
class SourceLine:
    """A sentence, or a table's row."""

    span: Span
    text: str
    """As it reads alone: a row's cells come with the names of their columns."""
    words: frozenset[str]
    is_row: bool = False


@dataclass(frozen=True, slots=True)
class FigureLabel:
    text: str = ""
    parts: tuple[frozenset[str], ...] = ()
    """The words of each of its cells. Any one cell may be enough to name a row."""

    @property
    def words(self) -> frozenset[str]:
        return frozenset().union(*self.parts)


@dataclass(frozen=True, slots=True, eq=False)
class Fact:
    """A figure where a source has it."""

    figure: Figure
    statement: SourceLine | None = None
    row: FigureLabel = FigureLabel()
    """A row's label, or in prose the phrase that holds the figure."""
    column: FigureLabel = FigureLabel()
    table: int | None = None
    """Which of the source's tables it is in."""
    position: int = 0
    """Its column, counted from the left."""


class Evidence:
    def __init__(self, text: str, context: str) -> None:
        """`context` is what a reader is told besides the text: its file's name and headings."""
        self.text = text
        self.context = context
        self.title = f"{context.replace(' ; ', ', ').replace('_', ' ')}:" if context else ""
        self.language = language_of(text)
        self.statements: list[SourceLine] = []
        self.facts: list[Fact] = []
        whole = plain(f"{context} ; {text}")
        self.scale = stated_scale(whole)
        self.words = frozenset(words_of(whole, self.language))
        self._currency = stated_currency(whole)
        self._columns: dict[str, FigureLabel] = {}
        self._acronyms: dict[str, set[str]] = {}
        self._read()
        beside = [*figures_in(plain(context)), *implied_figures(whole)]
        pieces = {piece for fact in self.facts for piece in fact.figure.pieces}
        beside += [Figure("", (Reading(piece),), in_name=True) for piece in pieces]
        self.facts += map(Fact, beside)

    def heading(self, *cells: str) -> FigureLabel:
        text = next((cell for cell in cells if any(map(str.isalpha, cell))), cells[0])
        return FigureLabel(text, tuple(map(self.naming_words, cells)))

    def naming_words(self, text: str) -> frozenset[str]:
        """Its words without its amounts. Years and names such as Q2 stay, as they head columns."""
        for figure in reversed(figures_in(text)):
            if figure.is_amount and not figure.spelled:
                text = f"{text[: figure.start]} {text[figure.end :]}"
        words = words_of(text, self.language)
        for acronym in _ACRONYM.findall(text):
            words.update(self._acronyms.get(acronym.replace("&", "").lower(), ()))
        return frozenset(words)

    def _read(self) -> None:
        header: list[str] = []
        table = 0
        for span in _spans(self.text):
            line = plain(self.text[slice(*span)].replace("\\|", "¦"))
            cells = _cells(line)
            if len(cells) < 2:
                header = header if len(line) < 60 and not has_cells(line) else []
                self._add_sentence(span, line)
            elif _is_header(cells, is_first=not header and has_cells(line)):
                header, table = cells, table + 1
                statement = self._add(span, line)
                self.facts += (Fact(figure, statement) for figure in figures_in(line))
            else:
                self._add_row(span, cells, header, table)

    def _add(self, span: Span, text: str, *, is_row: bool = False) -> SourceLine:
        words = frozenset(words_of(text, self.language))
        self.statements.append(SourceLine(span, text, words, is_row))
        return self.statements[-1]

    def _add_sentence(self, span: Span, line: str) -> None:
        statement = self._add(span, line)
        figures = figures_in(line)
        headings = {span: self.heading(line[slice(*span)]) for span in phrases(line) if figures}
        for figure in figures:
            if figure.start == 0 and figure.sign == "-":  # It may be a list's bullet.
                figure = replace(figure, sign="()")
            phrase = next(heading for (_, end), heading in headings.items() if end > figure.start)
            self.facts.append(Fact(under_heading(figure, "", self.scale), statement, phrase))

    def _add_row(self, span: Span, cells: list[str], header: list[str], table: int) -> None:
        # A header may leave out the cell above the labels, and a row its empty cells at the end.
        names = [""] * (len(cells) - len(header)) + header
        label = self.heading(*([cell for cell in cells if cell and _is_label(cell)] or cells[:1]))
        said = (f"{name} is {cell}" if name else cell for name, cell in zip(names, cells) if cell)  # noqa: B905
        statement = self._add(span, ", ".join(said) + ".", is_row=True)
        self._learn_acronyms(label.text)
        # Where a row has a price with its own sign, its bare figures may be counts.
        is_priced = any(figure.currency for cell in cells[1:] for figure in figures_in(cell))
        currency = "" if is_priced else self._currency
        scale = 1 if "per share" in cells[0].lower() else self.scale
        for position, (name, cell) in enumerate(zip(names, cells, strict=False)):
            column = self._columns.get(name) or self._columns.setdefault(name, self.heading(name))
            for figure in figures_in(cell):
                figure = under_heading(figure, f"{name} {cells[0]}", scale, currency)
                self.facts.append(Fact(figure, statement, label, column, table, position))

    def _learn_acronyms(self, label: str) -> None:
        """R&D names the row "Research and development costs"."""
        words = [word for word in re.findall("[a-z]+", label.lower()) if word not in ("and", "of")]
        for length in range(2, min(len(words), 5) + 1):
            initials = "".join(word[0] for word in words[:length])
            self._acronyms.setdefault(initials, words_of(label, self.language))


@lru_cache(REMEMBERED_TEXTS)
def read_evidence(text: str, context: str = "") -> Evidence:
    return Evidence(text, context)


def phrases(text: str) -> list[Span]:
    """The stretches between commas, brackets and words such as "and" or "from"."""
    cuts = [match.end() for match in _PHRASE_END.finditer(text)]
    return list(pairwise([0, *cuts, len(text)]))


def _spans(text: str) -> Iterator[Span]:
    """Statements, in which a line of cells is whole, and a mail's fields stand apart."""
    start = position = 0
    for line in text.split("\n"):
        end = position + len(line)
        if has_cells(line) or (_FIELD.match(line) and len(line) < 60):
            yield from ((start + a, start + b) for a, b in statement_spans(text[start:position]))
            if not RULER.fullmatch(line):
                yield position, end
            start = end
        position = end + 1
    yield from ((start + a, start + b) for a, b in statement_spans(text[start:]))


def _cells(line: str) -> list[str]:
    if has_cells(line):
        inner = line[1:].removesuffix("|") if line.startswith("|") and line.endswith("|") else line
        return [cell.strip() for cell in inner.split("|")]
    if not is_row(line):
        return []
    # A row without rules is a label, and then figures parted by spaces.
    parts = re.sub(r"([$€£¥]) (?=[\d(])|(?<=\d) (?=[%)])", r"\1", line).split()
    first = max(
        (n + 1 for n, part in enumerate(parts) if re.search(r"[^\W\d]|,$", part)), default=0
    )
    return [" ".join(parts[:first]), *parts[first:]]


def _is_label(cell: str) -> bool:
    return not any(figure.is_amount for figure in figures_in(cell))


def _is_header(cells: Sequence[str], *, is_first: bool) -> bool:
    """The first line of cells, or a later one of years, unless it holds amounts of its own."""
    years = [cell for cell in cells[1:] if any(figure.is_year for figure in figures_in(cell))]
    if all(_is_label(cell) for cell in cells[1:] if cell not in years):
        return is_first or len(years) == sum(map(bool, cells[1:])) > 1
    return False
