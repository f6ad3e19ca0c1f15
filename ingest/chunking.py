"""Cut a section into passages at its strongest boundaries.

The passages of a section join to give its text exactly, so the text is stored once. Their size
does not depend on the embedder, which can therefore be changed without reading the files again.
"""

import math
import re
from dataclasses import dataclass, replace
from itertools import takewhile

from ingest.document import Kind, Section
from ingest.text.language import language_of
from ingest.text.rows import SEPARATOR
from ingest.text.sentences import sentence_spans

PASSAGE_CHARACTERS = 900
# One character of Chinese or Japanese says about as much as this many of an alphabet.
DENSE_SCRIPT_FACTOR = 2.5

LONGEST_HEADER = 2000
"""Each passage of a table repeats its header, so a longer one is stored as the first rows."""

_LEAD_LINES = 3
_LONGEST_HEADING = 80
_LONGEST_TITLE = 200

_PARAGRAPH = re.compile(r"\n[ \t]*\n\s*")
_LINE = re.compile(r"\n")
# Neither between code and the words that lead to it, nor after the line that opens a block.
_CODE_PARAGRAPH = re.compile(r"(?<![:\s])[ \t]*\n[ \t]*\n(?:[ \t]*\n)*+(?![ \t]*(?:```|~~~))")
_CODE_LINE = re.compile(r"(?<![:\n])\n(?!\s*(?:```|~~~))")
_CELL = re.compile(r" \| ")
_WORD = re.compile(r"\s+|[，、；]")
_SENTENCE = None
"""Found by the sentence splitter, and not by a pattern."""
_LOOK_AHEAD = 20
_BOUNDARIES: dict[Kind, tuple[re.Pattern[str] | None, ...]] = {
    "prose": (_PARAGRAPH, _SENTENCE, _LINE, _WORD),
    "code": (_CODE_PARAGRAPH, _CODE_LINE, _LINE, _WORD),
    "table": (_LINE, _CELL, _WORD),
}


@dataclass(frozen=True, slots=True)
class Chunked:
    """A section, and the offsets in its text at which its passages end."""

    section: Section
    language: str
    lead: str
    ends: list[int]


def chunk(section: Section) -> Chunked:
    if len(section.header) > LONGEST_HEADER:
        section = replace(section, header="", values="")
    text = section.text
    language = language_of(text)
    limit = PASSAGE_CHARACTERS
    if language == "unspaced":
        limit = int(limit / DENSE_SCRIPT_FACTOR)
    ends = []
    start = len(section.header)
    while len(text) - start > limit:
        start = _next_cut(section, language, start, limit)
        ends.append(start)
    if start < len(text) or not ends:
        ends.append(len(text))
    return Chunked(section, language, _lead(section), ends)


def _lead(section: Section) -> str:
    """The short lines that open a page, its table or a plain text, which serve it as a heading."""
    if section.kind == "table" and section.place.page:
        caption = [line for line in section.header.split("\n") if SEPARATOR not in line]
        return " ".join([*filter(_is_heading, caption)][:_LEAD_LINES])
    if section.kind != "prose" or (section.place.headings and not section.place.page):
        return ""
    lines = [line.strip() for line in section.text[:1000].lstrip().split("\n")]
    if len(lines) > 2 and not lines[1] and len(lines[0]) <= _LONGEST_TITLE:
        return lines[0]
    return " ".join(takewhile(_is_heading, lines[:_LEAD_LINES]))


def _is_heading(line: str) -> bool:
    ends_like_prose = line.endswith((".", ",", ";")) and not line.isupper()
    return 0 < len(line) <= _LONGEST_HEADING and not line[0].islower() and not ends_like_prose


def _next_cut(section: Section, language: str, start: int, limit: int) -> int:
    text = section.text
    left = len(text) - start
    # Aiming at equal shares leaves no scrap at the end.
    aim = start + left // math.ceil(left / limit)
    low, high = start + limit // 4, start + limit
    for boundary in _BOUNDARIES[section.kind]:
        if boundary:
            cuts = [match.end() for match in boundary.finditer(text, low, high)]
        else:
            spans = sentence_spans(text[start : high + _LOOK_AHEAD], language)
            cuts = [start + first for first, _ in spans if low < start + first <= high]
        if cuts:
            return min(cuts, key=lambda cut: abs(cut - aim))
    return aim
