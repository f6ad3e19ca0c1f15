"""The statements of a passage, each in a form that reads well alone."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from assistant.citations.statements import is_row, statement_spans
from ingest.document import Passage

LONGEST_QUOTE = 900

_RULER = re.compile(r"^[ \t|:]*-[ \t|:-]*$", re.MULTILINE)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_LEADING_MARKUP = re.compile(r"^(?:(?:#{1,6}|[-*+•▪>]) +)+")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|__)(?=\S)([^*_]{1,300}?)(?<=\S)\1(?![\w*])")
_LINK = re.compile(r"!?\[([^\[\]]{0,300})\]\(([^()\s]{1,500})\)")
_YEARS = re.compile(r"(?:\b(?:19|20)\d\d\b\D{0,20}){2,}$")
_MARKDOWN = (".md", ".markdown", ".mdx")


@dataclass(frozen=True, slots=True)
class Candidate:
    number: int
    passage: Passage
    position: int
    """Among its passage's candidates."""
    text: str
    leads_in: bool = False
    """A heading, a question or an introduction, which is no answer without what follows."""
    heading: str = ""
    """The line that names the columns, for a row of figures in a PDF."""


def candidates_of(number: int, passage: Passage) -> list[Candidate]:
    text = passage.text
    candidates: list[Candidate] = []
    columns: list[str] = []
    heading = ""
    spans = statement_spans(text)
    row_end = 0
    for start, end in spans:
        if end <= row_end:
            continue
        line_start, line_end = text.rfind("\n", 0, start) + 1, _line_end(text, start)
        line = text[line_start:line_end]
        if "|" in line and _RULER.match(text, line_end + 1):
            columns, row_end = _cells(line), line_end
            continue
        if columns and "|" in line:
            words, row_end = _labelled(columns, _cells(line)), line_end
            leads_in = False
        else:
            columns, words = [], " ".join(text[start:end].split())
            if is_row(words) and _YEARS.search(words[-120:]):
                heading = words
            leads_in = words.startswith("#") or words == heading or _leads_in(words)
            words = _LEADING_MARKUP.sub("", words)
        if PurePath(passage.source).suffix.lower() in _MARKDOWN:
            words = _EMPHASIS.sub(r"\2", _LINK.sub(r"\1 (\2)", words))
        if len(words) > LONGEST_QUOTE:
            words = f"{words[: words.rfind(' ', 0, LONGEST_QUOTE) + 1 or LONGEST_QUOTE]}…"
        above = heading if is_row(words) and words != heading else ""
        candidates.append(Candidate(number, passage, len(candidates), words, leads_in, above))
    return candidates


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _leads_in(words: str) -> bool:
    is_title = len(words) < 60 and words[-1].isalpha() and not re.search(r"[\d:=]", words)
    return is_title or words.rstrip("*_").endswith((":", "?", "：", "？", "؟"))


def _cells(line: str) -> list[str]:
    inside = line.strip().removeprefix("|").removesuffix("|")
    return [cell.strip().replace("\\|", "|") for cell in _CELL_BORDER.split(inside)]


def _labelled(columns: list[str], cells: list[str]) -> str:
    names = columns + [""] * len(cells)
    pairs = ((name, cell) for name, cell in zip(names, cells, strict=False) if cell)
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs)
