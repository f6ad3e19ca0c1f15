"""An answer as the sentences and table rows that claim something, and what each cites."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from assistant.analysis.statements import Span
from assistant.citations import remarks
from assistant.citations.evidence import RULER
from assistant.citations.figures import plain
from assistant.citations.markers import INLINE_CODE, Mark, blank, find_marks, without_code
from assistant.citations.quotations import QUOTATION
from ingest.text.sentences import sentence_spans

_BLOCK_QUOTE = re.compile(r"> ([^*—\"“]+)")
# A line that runs on in small letters was only wrapped.
_BLOCK = re.compile(r"[^\n]+(?:\n[ \t]*(?=[a-z])[^\n]+)*")
_LIST_MARKER = re.compile(r"^(?:[#>*•+-]+ +)*(?:\**\d{1,3}[.)](?: +|$)|\**Step \d+\W*)?")
_ITEM = re.compile(r"[ \t]*(?:[-*+•] |\d{1,3}[.)] |\|)")
_HEADING = re.compile(r"#+ .*|\*\*[^*\d.]+\*\*")
_SOURCE_LINE = re.compile(r"\W*\w+\W*:\W*")
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]*\)")


@dataclass(frozen=True, slots=True)
class Clause:
    """What one group of marks, or one cell of a table, answers for."""

    text: str
    numbers: tuple[int, ...] = ()
    heading: str = ""
    """A cell's row and column."""
    is_aside: bool = False

    @property
    def in_full(self) -> str:
        return f"{self.heading}: {self.text}" if self.heading else self.text


@dataclass(frozen=True, slots=True)
class Claim:
    span: Span
    """In the answer, with its marks."""
    clauses: tuple[Clause, ...] = ()
    """There are none in a remark that claims nothing."""
    numbers: tuple[int, ...] = ()
    quotations: tuple[str, ...] = ()
    lead_in: str = ""
    """The line that introduces its list or table."""
    leads_in: bool = False
    is_own_knowledge: bool = False


def claims_in(answer: str) -> list[Claim]:
    marks = find_marks(answer)
    characters = list(_LINK_TARGET.sub(blank, without_code(answer)))
    for mark in marks:
        characters[mark.start : mark.end] = " " * (mark.end - mark.start)
    text = "".join(characters)
    spans = [span for block in _BLOCK.finditer(text) for span in _sentences(block)]
    spans = spans or [(mark.start, mark.start) for mark in marks[:1]]
    starts = [start for start, _ in spans]
    cited: dict[int, list[Mark]] = defaultdict(list)
    for mark in marks:
        cited[_owner(mark, text, starts)].append(mark)
    claims = [_claim(text, span, cited[index]) for index, span in enumerate(spans)]
    return list(_with_own_knowledge(text, _with_lists(text, claims)))


def _sentences(block: re.Match[str]) -> list[Span]:
    """A quotation of several sentences stays in one piece, and so does a table's row."""
    quoted = [match.span() for match in QUOTATION.finditer(block[0])]
    is_row = block[0].lstrip().startswith("|")
    spans: list[Span] = []
    for start, end in sentence_spans(block[0]):
        is_quoted = any(opening < start < closing for opening, closing in quoted)
        if spans and (is_row or is_quoted or _LIST_MARKER.fullmatch(block[0][slice(*spans[-1])])):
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
    written = " ".join(text[slice(*span)].split())
    numbers = tuple(dict.fromkeys(number for mark in marks for number in mark.numbers))
    with_marks = (min(span[0], marks[0].start), max(span[1], marks[-1].end)) if marks else span
    is_heading = bool(_HEADING.fullmatch(written))
    leads_in = is_heading or written.rstrip("* ").endswith((":", "："))
    claim = Claim(with_marks, numbers=numbers, leads_in=leads_in)
    words = _wording(written)
    if not marks and remarks.is_talk(words) and not re.search(r"\d", words):
        return claim
    is_aside = remarks.is_aside(words)
    clauses = (
        Clause(remarks.asserted(_wording(clause.text)), clause.numbers, is_aside=is_aside)
        for clause in _clauses(text, span, marks)
    )
    prose = remarks.asserted(INLINE_CODE.sub(" ", written))
    quotations = [match[match.lastindex or 0] for match in QUOTATION.finditer(prose)]
    quotations += [quoted[1]] if (quoted := _BLOCK_QUOTE.fullmatch(written)) and marks else []
    claimed = tuple(clause for clause in clauses if any(map(str.isalnum, clause.text)))
    return replace(claim, clauses=claimed, quotations=tuple(quotations))


def _wording(text: str) -> str:
    words = plain(_LIST_MARKER.sub("", text.strip()))
    return re.sub(r" (?=[.,;:!?](?: |$))", "", words)


def _clauses(text: str, span: Span, marks: list[Mark]) -> list[Clause]:
    """In "[1] says this and [2] that", marks stand before their words, so it is not parted."""
    if not marks or any(map(str.isalnum, text[marks[-1].end : span[1]])):
        return [Clause(text[slice(*span)], tuple(n for mark in marks for n in mark.numbers))]
    clauses: list[Clause] = []
    for start, mark in zip([span[0], *(mark.end for mark in marks)], marks, strict=False):
        clause = Clause(text[start : mark.start], mark.numbers)
        if clauses and not any(map(str.isalnum, clause.text)):
            before = clauses.pop()
            clause = Clause(before.text, before.numbers + mark.numbers)
        clauses.append(clause)
    return clauses


def _with_lists(text: str, claims: list[Claim]) -> Iterator[Claim]:
    """A list or table may be cited by the sentence that leads into it, or a "Source:" after it."""

    def line(claim: Claim) -> str:
        return text[text.rfind("\n", 0, claim.span[0]) + 1 : claim.span[1]]

    for is_list, run in groupby(range(len(claims)), lambda n: bool(_ITEM.match(line(claims[n])))):
        indexes = list(run)
        before = claims[indexes[0] - 1] if is_list and indexes[0] else None
        lead_in = _wording(line(before)) if before and before.leads_in else ""
        numbers = before.numbers if before and before.leads_in else ()
        for after in claims[indexes[-1] + 1 : indexes[-1] + 2] if is_list else ():
            numbers += after.numbers if _SOURCE_LINE.fullmatch(line(after)) else ()
        header: list[str] = []
        for claim in (claims[index] for index in indexes):
            claim = replace(claim, lead_in=lead_in, numbers=claim.numbers or numbers)
            clauses = tuple(replace(c, numbers=c.numbers or numbers) for c in claim.clauses)
            if (row := line(claim).strip()).startswith("|"):
                cells = [_wording(cell) for cell in re.split(r"(?<!\\)\|", row)[1:]]
                following = text[claim.span[1] :].lstrip(" ").split("\n", 2)[1:2]
                is_header = any(map(RULER.fullmatch, following))
                header = cells if is_header else header
                clauses = () if is_header else tuple(_cells(header, cells, claim.numbers))
            yield replace(claim, clauses=clauses)


def _cells(header: list[str], cells: list[str], numbers: tuple[int, ...]) -> Iterator[Clause]:
    """Each cell with its row's label and its column's name. A row's own number claims nothing."""
    named = [
        (name, cell)
        for name, cell in zip([*header, *[""] * len(cells)], cells, strict=False)
        if any(map(str.isalnum, cell))
    ]
    if len(named) > 1 and re.fullmatch(r"\d\d?\.?", named[0][1]) and len(named[0][0]) < 5:
        named = named[1:]
    label = named[0][1] if len(named) > 1 else ""
    for name, cell in named[1:] or named:
        if said := remarks.asserted(cell):
            yield Clause(said, numbers, f"{label} {name}".strip())


def _with_own_knowledge(text: str, claims: Iterator[Claim]) -> Iterator[Claim]:
    """What the model calls its own runs to the next citation, or its paragraph's or list's end."""
    is_own, last = False, Claim((0, 0))
    for claim in claims:
        is_apart = "\n\n" in text[last.span[1] : claim.span[0]] and not last.leads_in
        is_own = is_own and not is_apart
        is_own = (
            is_own or remarks.is_own_knowledge(text[slice(*claim.span)])
        ) and not claim.numbers
        yield (last := replace(claim, is_own_knowledge=is_own))
