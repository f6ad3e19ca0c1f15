"""The statements of a passage, each in a form that reads well alone."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath

from assistant.analysis.overview import documents_meant
from assistant.analysis.statements import has_cells, is_row, statement_spans
from assistant.analysis.word_overlap import QUESTION_MARKS
from ingest import Passage
from ingest.text.language import language_of
from ingest.text.numbers import is_blank

LONGEST_QUOTE = 900

_RULER = re.compile(r"^[ \t|:]*-[ \t|:-]*$", re.MULTILINE)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_MARKER = re.compile(r"(?:(?:#{1,6}|>) +)*(?:(?P<bullet>[-*+•▪]) +|(?P<step>\d{1,2})[.)] +)?")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|__)(?=\S)([^*_]{1,300}?)(?<=\S)\1(?![\w*])")
_LINK = re.compile(r"!?\[([^\[\]]{0,300})\]\(([^()\s]{1,500})\)")
_YEARS = re.compile(r"(?:\b(?:19|20)\d\d\b\D{0,20}){2,}$")
_FIGURE = re.compile(r"(?!(?:19|20)\d\d$)\W*\d[\d\W]*")
_ENDS_SENTENCE = re.compile(r"[.!。！…؛।]\S{0,12}$")
_MARKDOWN = (".md", ".markdown", ".mdx")


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    marker: str = ""
    """What makes it an item of a list in Markdown."""
    columns: str = ""
    """The line that names the columns, for a row of figures in a PDF."""
    is_row: bool = False

    @property
    def leads_in(self) -> bool:
        """A title, a question or an introduction is no answer without what follows it."""
        return self.is_title or self.text.endswith((":", "：", *QUESTION_MARKS))

    @property
    def is_title(self) -> bool:
        is_bare = self.text[-1].isalpha() and not re.search(r"[\d:=]", self.text)
        return is_bare and len(self.text) < 60 and not self.marker


@dataclass(frozen=True, slots=True)
class Candidate:
    """What is quoted whole: one statement, or a lead-in with the statement or list after it."""

    number: int
    position: int
    """Among its passage's candidates."""
    statements: tuple[Statement, ...]
    language: str

    @property
    def is_row(self) -> bool:
        return self.statements[0].is_row

    @property
    def is_complete(self) -> bool:
        """Not so a heading, a caption or an introduction whose sequel is missing."""
        last = self.statements[-1]
        return bool(last.is_row or last.marker or _ENDS_SENTENCE.search(last.text))

    @property
    def text(self) -> str:
        lines = [self.statements[0].columns, *(statement.text for statement in self.statements)]
        return " ".join(filter(None, lines))


def candidates_of(number: int, passage: Passage, language: str | None = None) -> list[Candidate]:
    groups: list[list[Statement]] = []
    for statement in _statements(passage):
        if groups and _goes_on(groups[-1], statement):
            groups[-1].append(statement)
        else:
            groups.append([statement])
    language = language or language_of(passage.text)
    return [Candidate(number, at, tuple(group), language) for at, group in enumerate(groups)]


def _goes_on(group: list[Statement], statement: Statement) -> bool:
    if statement.is_row or sum(len(s.text) for s in [*group, statement]) > LONGEST_QUOTE:
        return False
    introduces_list = statement.marker and group[0].leads_in
    return bool(introduces_list) or (group[-1].leads_in and len(group) < 3)


def _statements(passage: Passage) -> Iterator[Statement]:
    text = passage.text
    is_markdown = PurePath(passage.source).suffix.lower() in _MARKDOWN
    names: list[str] = []
    years = ""
    row_end = 0
    for start, end in statement_spans(text):
        if end <= row_end:
            continue
        line_end = _line_end(text, start)
        line = text[text.rfind("\n", 0, start) + 1 : line_end]
        is_ruled = "|" in line and _RULER.match(text, line_end + 1)
        is_header = not names and passage.page and _heads_figures(line, text, line_end + 1)
        if is_ruled or is_header or (start == 0 and _opens_with_header(passage)):
            names, row_end = _cells(line), line_end
            continue
        if names and "|" in line:
            statement, row_end = Statement(_labelled(names, _cells(line)), is_row=True), line_end
        else:
            names, statement = [], _unmarked(" ".join(text[start:end].split()))
            if is_row(statement.text) and _YEARS.search(statement.text[-120:]):
                years = statement.text
                continue
            if is_row(statement.text):
                statement = replace(statement, columns=years, is_row=True)
        words = _EMPHASIS.sub(r"\2", _LINK.sub(r"\1 (\2)", statement.text))
        words = words if is_markdown else statement.text
        if words and words not in passage.place.headings:
            yield replace(statement, text=_shortened(words))


def _opens_with_header(passage: Passage) -> bool:
    """The rows of a sheet or a CSV file come under their header, which has no ruler."""
    lines = passage.text.strip().split("\n")
    rows = passage.place.rows
    return all(map(has_cells, lines[:2])) and len(lines) > (rows[1] - rows[0] + 1 if rows else 1)


def _heads_figures(line: str, text: str, below: int) -> bool:
    """On a page, a table's header may follow a caption: names or years, over a row of figures."""
    names, cells = _cells(line), _cells(text[below : _line_end(text, below)])
    has_figures = any(map(_FIGURE.fullmatch, cells[1:]))
    is_data = any(_FIGURE.fullmatch(name) or is_blank(name) for name in names[1:])
    return has_figures and len(names) == len(cells) and not is_data


def _unmarked(words: str) -> Statement:
    opening = _MARKER.match(words)
    assert opening
    marker = f"{opening['step']}. " if opening["step"] else "- " if opening["bullet"] else ""
    return Statement(words[opening.end() :], marker)


def _shortened(words: str) -> str:
    if len(words) <= LONGEST_QUOTE:
        return words
    return f"{words[: words.rfind(' ', 0, LONGEST_QUOTE) + 1 or LONGEST_QUOTE]}…"


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _cells(line: str) -> list[str]:
    # " | 2024 | 2023" starts with an empty cell, and "| a | b |" with a border.
    has_border = line.startswith("|") or line.rstrip().endswith("|")
    inside = line.strip().removeprefix("|").removesuffix("|") if has_border else line
    return [cell.strip().replace("\\|", "|") for cell in _CELL_BORDER.split(inside)]


def _labelled(names: list[str], cells: list[str]) -> str:
    pairs = zip(names + [""] * len(cells), cells, strict=False)
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)


ROOM = 500
"""Characters, shared among the documents."""


def opening_candidates(question: str, sources: Mapping[int, Passage]) -> list[Candidate]:
    """The first statements of each document that the question wants an overview of."""
    in_order = sorted(sources.items(), key=lambda item: _position(item[1]))
    meant = documents_meant(question, (passage.source for passage in sources.values()))
    chosen: list[Candidate] = []
    for source in meant:
        found = (candidates_of(n, passage) for n, passage in in_order if passage.source == source)
        room = ROOM // len(meant)
        for index, candidate in enumerate(next(filter(None, found), [])):
            room -= len(candidate.text)
            if index and (room < 0 or candidate.statements[-1].leads_in):
                break
            chosen.append(candidate)
    return chosen


def _position(passage: Passage) -> tuple[int, ...]:
    return passage.page or 0, *(passage.place.lines or passage.place.rows or (0,))[:1]
