"""An answer as the sentences that cite something, and what each of them quotes."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from assistant.analysis.statements import Span
from assistant.citations.markers import Mark, blank, find_marks, without_code
from ingest.text.sentences import sentence_spans

_QUOTATION = re.compile(
    r"""
      (?<![\w"]) " (?=\S) ([^"\n]{1,2000}) (?<=\S) " (?![A-Za-z0-9])
    | (?<=[\u3040-\u9fff]) " ([^"\n]{1,2000}) "
    | “ ([^“”\n]{1,2000}) ” | „ ([^„“”\n]{1,2000}) [“”] | « ([^«»\n]{1,2000}) »
    | 「 ([^「」\n]{1,2000}) 」
    | (?<!\S) ['‘] (?=[^\W\d]) ((?:[^'‘’\n] | (?<=\w)['’](?=\w)){1,2000}) (?<=\S) ['’] (?!\w)
    """,
    re.VERBOSE,
)
_BLOCK_QUOTE = re.compile(r"> ([^*—\"“]+)")
# A line that runs on in small letters was only wrapped.
_BLOCK = re.compile(r"[^\n]+(?:\n[ \t]*(?=[a-z])[^\n]+)*")
_LIST_MARKER = re.compile(r"^(?:[#>*•+-]+ +)*(?:\d{1,3}[.)] +|\| ?\d\d?\.? ?\||\**Step \d+)?")
_ITEM = re.compile(r"[ \t]*(?:[-*+•] |\d{1,3}[.)] |\|)")
_SOURCE_LINE = re.compile(r"\W*\w+\W*:\W*")
_ABSENCE = re.compile(
    r"(?:\bnot|n['’]t|\bnone|\bneither|\bno)\b.{0,40}"
    r"\b(?:mention|say|specif|state[ds]?\b|contain|cover|address|defin|information|detail)",
    re.IGNORECASE,
)
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]*\)")


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    numbers: tuple[int, ...]
    leads_in: bool = False
    """It ends in a colon, so what it says is in the lines after it."""

    @property
    def tells_of_absence(self) -> bool:
        return bool(_ABSENCE.search(self.text))


@dataclass(frozen=True, slots=True)
class Claim:
    span: Span
    """In the answer, with its marks."""
    text: str
    """Without marks, list numbers or the addresses of links."""
    clauses: tuple[Clause, ...]
    """Its parts, where each ends in marks of its own."""

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(number for each in self.clauses for number in each.numbers))

    @property
    def quotations(self) -> list[str]:
        """Not the words that it says are missing, as in: the text does not mention "cats"."""
        absence = _ABSENCE.search(self.text)
        found = _QUOTATION.finditer(self.text)
        return [
            match[match.lastindex or 0]
            for match in found
            if not absence or match.start() <= absence.start()
        ]


def cited_claims(answer: str) -> list[Claim]:
    marks = find_marks(answer)
    characters = list(_LINK_TARGET.sub(blank, without_code(answer)))
    for mark in marks:
        characters[mark.start : mark.end] = " " * (mark.end - mark.start)
    text = "".join(characters)
    spans = [span for block in _BLOCK.finditer(text) for span in _sentences(block)]
    if not spans:
        spans = [(mark.start, mark.start) for mark in marks[:1]]
    starts = [start for start, _ in spans]
    cited: dict[int, list[Mark]] = defaultdict(list)
    for mark in marks:
        cited[_owner(mark, text, starts)].append(mark)
    claims = {index: _claim(text, spans[index], found) for index, found in cited.items()}
    claims = dict(_items_cited_together(text, spans, claims)) | claims
    return [claims[index] for index in sorted(claims)]


def _items_cited_together(
    text: str, spans: list[Span], claims: dict[int, Claim]
) -> Iterator[tuple[int, Claim]]:
    """A list or table is cited by the sentence that leads into it, or by a "Source:" after it."""

    def is_item(index: int) -> bool:
        return bool(_ITEM.match(text, text.rfind("\n", 0, spans[index][0]) + 1))

    for is_list, run in groupby(range(len(spans)), is_item):
        items = list(run)
        before, after = claims.get(items[0] - 1), claims.get(items[-1] + 1)
        numbers = before.numbers if before and before.clauses[-1].leads_in else ()
        numbers += after.numbers if after and _SOURCE_LINE.fullmatch(after.text) else ()
        for index in items if is_list and numbers else ():
            # With no words in its clause, only its figures and quotations are checked.
            yield index, Claim(spans[index], _words(text, spans[index]), (Clause("", numbers),))


def _sentences(block: re.Match[str]) -> list[Span]:
    """A quotation of several sentences stays in one piece, and so does a table's row."""
    quoted = [match.span() for match in _QUOTATION.finditer(block[0])]
    is_row = block[0].lstrip().startswith("|")
    spans: list[Span] = []
    for start, end in sentence_spans(block[0]):
        if spans and (is_row or any(opening < start < closing for opening, closing in quoted)):
            start = spans.pop()[0]
        spans.append((start, end))
    return [(block.start() + start, block.start() + end) for start, end in spans]


def _owner(mark: Mark, text: str, starts: list[int]) -> int:
    """The sentence that a mark is in or after, unless the mark opens a line that goes on."""
    index = bisect_right(starts, mark.start) - 1
    line_start = text.rfind("\n", 0, mark.start) + 1
    opens_line = index < 0 or starts[index] < line_start
    if opens_line and index + 1 < len(starts) and "\n" not in text[mark.end : starts[index + 1]]:
        return index + 1
    return max(index, 0)


def _claim(text: str, span: Span, marks: list[Mark]) -> Claim:
    with_marks = (min(span[0], marks[0].start), max(span[1], marks[-1].end))
    words, clauses = _words(text, span), _clauses(text, span, marks)
    leads_in = words.rstrip("* ").endswith((":", "："))
    return Claim(with_marks, words, (*clauses[:-1], replace(clauses[-1], leads_in=leads_in)))


def _words(text: str, span: Span) -> str:
    words = " ".join(text[slice(*span)].split())
    quoted = _BLOCK_QUOTE.fullmatch(words)
    return f"“{quoted[1]}”" if quoted else _LIST_MARKER.sub("", words)


def _clauses(text: str, span: Span, marks: list[Mark]) -> tuple[Clause, ...]:
    """In "[1] says this and [2] that", marks stand before their words, so it is not parted."""
    if any(map(str.isalnum, text[marks[-1].end : span[1]])):
        return (Clause(text[slice(*span)], tuple(n for mark in marks for n in mark.numbers)),)
    clauses: list[Clause] = []
    for start, mark in zip([span[0], *(mark.end for mark in marks)], marks, strict=False):
        clause = Clause(text[start : mark.start], mark.numbers)
        if clauses and not any(map(str.isalnum, clause.text)):
            before = clauses.pop()
            clause = Clause(before.text, before.numbers + mark.numbers)
        clauses.append(clause)
    return tuple(clauses)
