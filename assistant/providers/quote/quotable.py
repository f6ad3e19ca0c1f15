"""The statements of a passage, each in a form that reads well alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePath

from assistant.analysis.statements import Span, has_cells, is_row, statement_spans
from assistant.analysis.word_overlap import QUESTION_MARKS
from assistant.providers.quote.code_blocks import code_spans, without_fences
from ingest import Passage
from ingest.text.numbers import is_blank

LONGEST_QUOTE = 900
LONGEST_CODE = 2000

_RULER = re.compile(r"^[ \t|:]*-[ \t|:-]*$", re.MULTILINE)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_MARKER = re.compile(r"(?:(?:#{1,6}|>) +)*(?:(?P<bullet>[-*+•▪]) +|(?P<step>\d{1,2})[.)] +)?")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|__)(?=\S)([^*_]{1,300}?)(?<=\S)\1(?![\w*])")
_LINK = re.compile(r"!?\[([^\[\]]{0,300})\]\(([^()\s]{1,500})\)")
_YEARS = re.compile(r"(?:\b(?:19|20)\d\d\b\D{0,20}){2,}$")
_FIGURE = re.compile(r"(?!(?:19|20)\d\d$)\W*\d[\d\W]*")
_MARKDOWN = (".md", ".markdown", ".mdx")


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    marker: str = ""
    """What makes it an item of a list in Markdown."""
    columns: str = ""
    """The line that names the columns, for a row of figures in a PDF."""
    is_row: bool = False
    is_code: bool = False
    span: Span = (0, 0)
    """In the passage's text."""

    @property
    def leads_in(self) -> bool:
        """A title, a question or an introduction is no answer without what follows it."""
        points_on = self.text.endswith((":", "：", *QUESTION_MARKS))
        return (self.is_title or points_on) and not self.is_code

    @property
    def is_title(self) -> bool:
        is_bare = self.text[-1].isalpha() and not re.search(r"[\d:=]", self.text)
        return is_bare and len(self.text) < 60 and not self.marker


def statements_of(passage: Passage) -> Iterator[Statement]:
    text = passage.text
    position = 0
    for start, end in [*code_spans(passage), (len(text), len(text))]:
        prose = replace(passage, text=text[position:start])
        for (first, last), statement in _prose(prose):
            yield replace(statement, span=(position + first, position + last))
        if any(map(str.isalnum, code := without_fences(text[start:end]))):
            yield Statement(_shortened(code, LONGEST_CODE, "\n"), is_code=True, span=(start, end))
        position = end


def _prose(passage: Passage) -> Iterator[tuple[Span, Statement]]:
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
            span = start, max(end, row_end)
            yield span, replace(statement, text=_shortened(words, LONGEST_QUOTE, " "))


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


def _shortened(words: str, longest: int, gap: str) -> str:
    if len(words) <= longest:
        return words
    return f"{words[: words.rfind(gap, 0, longest) + 1 or longest]}…"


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
