"""The numbers of clauses, items and notes.

An amount can open a line too, so a number counts only if it counts along with others of its style.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from assistant.jobs.compare.layout.flat_text import FlatText, LayoutSpan, Line
from assistant.jobs.compare.layout.ordinals import ordinals
from assistant.jobs.compare.layout.references import (
    DOTTED,
    HAN_NUMBER,
    PART_NUMBER,
    PART_WORD,
    Reference,
)
from ingest.text.dates import read_date
from ingest.text.numbers import are_units

WRAPPED_LINE = 30
NEARBY = 400
LARGEST_FIRST = 999

_LETTER = r"[a-zA-Z]|[ivxl]{2,6}|[IVXL]{2,6}"
_AT_LINE_START = re.compile(
    rf"\s*+(?P<label>(?P<word>{PART_WORD}) ?(?P<worded>{PART_NUMBER})[.:]?(?![,(])"
    rf"|第(?P<han>{HAN_NUMBER})(?P<unit>[条章节])"
    rf"|(?P<open>[(（])?(?P<item>{DOTTED}|\d{{4}}(?=\.\s)|{_LETTER}|{HAN_NUMBER})"
    r"(?P<close>(?(open)[)）]|(?:[)、]|\.(?=\s|$|[^\W\d]{2})|(?<=\d)(?=\s)|(?<=\.\d)(?=[A-Z][a-z])))))"
)
_WITHIN_A_LINE = re.compile(
    r"\((?<=\s\()(?P<item>[a-z]|[ivx]{2,5})\)(?=\s)(?!\s+(?:above|below))"
    r"|(?P<note>[⁰¹²³⁴-⁹](?:(?<=[^\W\d]{3}.)|(?<=[^\W\d][.,;:)”\"].)|(?<=^.))[⁰¹²³⁴-⁹]*)",
    re.MULTILINE,
)
_QUANTITY = re.compile(
    r"(?i:(?:[mb]illion|thousand|per ?cent|times|(?:hour|day|week|month|year)s?)\b|[%×万亿元])"
    r"|(?:[KMGT]i?B|[A-Z])\s*$|[KMGT]i?B\b"
)
_OPEN_END = re.compile(r"(?<![\s;,]and)(?<![\s;,]or)(?<=[^\W\d]|[$£€,])\s*$")


class NumberLabel(NamedTuple):
    layout_span: LayoutSpan
    word: str
    """Such as "article"; empty if it is only a number."""
    name: str
    """As a reference would give it: "4.2(b)"."""


@dataclass(slots=True)
class _Candidate:
    layout_span: LayoutSpan
    number: str
    style: str
    word: str = ""
    opens_block: bool = True
    is_label: bool = False


def find_labels(flat: FlatText, text: str, references: list[Reference]) -> list[NumberLabel]:
    """`text` is the plain text with the other layout spans blanked."""
    referring = {at for each in references for at in range(each.word_start + 1, each.end)}
    found = {each.layout_span.start: each for each in _within_lines(flat, text)}
    found |= {each.layout_span.start: each for each in _at_line_starts(flat, text)}
    candidates = [found[start] for start in sorted(found.keys() - referring)]
    _mark_labels(candidates, text)
    return list(_named([each for each in candidates if each.is_label]))


def _within_lines(flat: FlatText, text: str) -> Iterator[_Candidate]:
    for found in _WITHIN_A_LINE.finditer(text):
        line = flat.line_at(found.start())
        if line.section.kind == "code":
            continue
        if not found["note"]:
            if not line.table:
                yield _Candidate(
                    LayoutSpan(*found.span(), "markup"), found["item"], "()", "", False
                )
        elif found.start() == line.start:
            yield _Candidate(LayoutSpan(*found.span(), "note"), found["note"], "note", "note")
        else:
            yield _Candidate(
                LayoutSpan(*found.span(), "markup"), found["note"], "mark", "note", False
            )


def _at_line_starts(flat: FlatText, text: str) -> Iterator[_Candidate]:
    headings = {title for section in flat.sections for title in section.place.headings}
    headings = {"".join(title.split()) for title in headings}
    before = ""
    for line in flat.lines:
        own = text[line.start : line.end]
        found = _AT_LINE_START.match(own) if line.section.kind != "code" else None
        is_heading = bool(found) and "".join(own.split()) in headings
        if found and (is_heading or _may_be_label(found, line, flat.is_typeset)):
            word = (found["word"] or found["unit"] or "").lower()
            number = found["worded"] or found["han"] or found["item"]
            style = word or ("()" if found["open"] else found["close"] or "bare")
            if (not word and "." in number) or (style == "bare" and is_heading):
                style = "."
            is_wrapped = len(before) > WRAPPED_LINE and _OPEN_END.search(before[-8:])
            start, end = (line.start + at for at in found.span("label"))
            yield _Candidate(LayoutSpan(start, end, "item"), number, style, word, not is_wrapped)
        before = own.strip()


def _may_be_label(found: re.Match[str], line: Line, is_typeset: bool) -> bool:
    rest = found.string[found.end() :].strip()
    words = rest.split(maxsplit=5)
    has_letters = any(map(str.isalpha, rest))
    is_bare = found["item"] and not found["close"]
    if line.table:  # Only a PDF makes rows of numbered paragraphs, and a list of prices is none.
        is_prose = sum(word.isalpha() for word in words) > 2 and "\v" not in rest
        return is_prose and (is_typeset or bool(found["close"]))
    if not found["item"]:
        return not rest[:1].islower()
    if not found["item"][0].isdigit():
        return True
    if not has_letters:
        return not (rest or is_bare)
    if read_date(f"{found['label']} {words[0].rstrip(',.:')} 2000") and found["close"] == ".":
        return False
    is_measure = _QUANTITY.match(rest) or (are_units(words[:1]) and words[0][0] not in "([")
    return not (is_measure and (is_bare or found["open"]))


def _mark_labels(candidates: list[_Candidate], text: str) -> None:
    runs: list[tuple[int, list[_Candidate]]] = []
    waiting: dict[tuple[str, str, tuple[int, ...]], list[_Candidate]] = {}
    parent: tuple[int, ...] = ()
    above: _Candidate | None = None
    for each in candidates:
        for alphabet, value in ordinals(each.number):
            key = each.style, alphabet
            run = waiting.pop((*key, value), None)
            if run is None and each.opens_block and each.style != "bare" and len(value) == 1:
                run = waiting.pop((*key, (value[0] - 1,)), None)  # One number was left unused.
            is_first_child = above is not None and value == (*parent, 1) and each.opens_block
            if above and is_first_child:
                each.is_label = above.is_label = True
            if run is None:
                runs.append((value[-1], run := []))
            run.append(each)
            waiting[*key, (*value[:-1], value[-1] + 1)] = run
            if each.style != "()" and each.word != "note" and alphabet in ("1", "I"):
                parent, above = value, each
    for first, run in runs:
        for position, each in enumerate(run):
            each.is_label |= _counts_along(first, run, position, text)


def _counts_along(first: int, run: list[_Candidate], position: int, text: str) -> bool:
    each = run[position]
    is_figure = each.number[0].isdecimal()
    if each.style == "bare":  # "2 Bedrooms", unless it is a heading or has a clause under it.
        return False
    if first > LARGEST_FIRST:  # A run of years.
        return False
    if len(run) == 1:
        return first == 1 and each.opens_block and "." not in each.number
    if each.style == "mark":
        return len(run) > 2 or first == 1
    if is_figure and not each.opens_block and position in (0, len(run) - 1):
        neighbour = run[1 if position == 0 else -2]
        if abs(each.layout_span.start - neighbour.layout_span.start) > NEARBY:
            return False
    if "." in each.number and not each.word:
        is_lower = text[each.layout_span.end : each.layout_span.end + 8].lstrip()[:1].islower()
        return first <= 1 or (len(run) > 2 and not is_lower)
    return True


def _named(labels: list[_Candidate]) -> Iterator[NumberLabel]:
    clause = ""
    items: dict[str, str] = {}  # The latest at each depth, by its kind of numeral.
    for each in labels:
        name = each.number
        if each.style in ("()", ")"):
            readings = dict(ordinals(name))
            letter = items.get("a", " ")
            depth = "a" if ord(name[0]) == ord(letter[0]) + 1 and "a" in readings else ""
            depth = depth or min(readings, key=lambda alphabet: readings[alphabet])
            while depth in items:
                items.popitem()
            items[depth] = name
            name = clause + "".join(f"({item})" for item in items.values())
        elif each.word != "note":
            clause, items = name, {}
        yield NumberLabel(each.layout_span, each.word, name)
