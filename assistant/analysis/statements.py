"""A passage as the pieces that can be quoted alone, and the words by which they are compared."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePath

from ingest import Passage
from ingest.text.language import is_unspaced
from ingest.text.sentences import sentence_spans
from ingest.text.terms import normalised, terms

Span = tuple[int, int]

LONGEST_STATEMENT = 600

_CELL = r"(?:[$€£¥(−-]{0,2} ?\d[\d.,]* ?[%)]{0,2}|[—–])"
_ROW_END = re.compile(rf"(?:^|\s){_CELL}[\s$€£¥]+{_CELL}\s*$")
_ROW_TAIL = 60
_SHORT_LINE = 0.6


def statement_spans(text: str) -> list[Span]:
    """Sentences, except that headings and the rows of a PDF's tables, which have no full stop,
    stand alone."""
    widest = min(100, max(map(len, text.split("\n"))))
    pieces = [
        piece
        for start, end in sentence_spans(text)
        for lines in pairwise([start, *_breaks(text, start, end, widest), end])
        for piece in _bounded(text, *lines)
    ]
    return [span for piece in pieces if (span := _trimmed(text, *piece))]


def is_row(line: str) -> bool:
    return has_cells(line) or bool(_ROW_END.search(line[-_ROW_TAIL:]))


def has_cells(line: str) -> bool:
    return line.lstrip().startswith("|") or " | " in line


def _breaks(text: str, start: int, end: int, widest: int) -> Iterator[int]:
    position = text.rfind("\n", 0, start) + 1
    for line, following in pairwise(text[position:end].split("\n")):
        position += len(line) + 1
        opens = following.lstrip()[:1].isupper()
        last_word = line.rstrip().rpartition(" ")[2].lower()
        goes_on = last_word.endswith(",") or last_word in ("the", "of", "and")
        short = len(line) < widest * _SHORT_LINE and not goes_on
        if is_row(line) or line.startswith("#") or (opens and (short or is_row(following))):
            yield position


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > LONGEST_STATEMENT and not has_cells(text[start:end]):
        window = (start + LONGEST_STATEMENT // 3, start + LONGEST_STATEMENT)
        cuts = (text.rfind(gap, *window) + 1 for gap in ("; ", "；", "\n", ", ", "，", " "))
        cut = next(filter(None, cuts), end)
        yield start, cut
        start = cut
    yield start, end


def _trimmed(text: str, start: int, end: int) -> Span | None:
    piece = text[start:end]
    if not any(map(str.isalnum, piece)):
        return None
    return start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())


def context_of(passage: Passage) -> str:
    """What a reader of the passage is told besides its text."""
    place = passage.place
    name = PurePath(passage.source).name
    return " ; ".join(filter(None, [name, place.part, place.sheet, *place.headings]))


def in_context(passage: Passage) -> str:
    return f"{context_of(passage)} ; {passage.text}"


def words_of(text: str, language: str) -> set[str]:
    """Stems; and in scripts without spaces, where one character says little, pairs of them."""
    found = terms(text, language)
    if language != "unspaced":
        return set(found)
    pairs = {a + b for a, b in pairwise(found) if is_unspaced(a) and is_unspaced(b)}
    return pairs | {term for term in found if not is_unspaced(term)} or set(found)


def letters_of(text: str) -> str:
    """What is left of a quotation whatever the spacing, hyphens, case and markup."""
    return re.sub(r"[\W_]+", "", normalised(text).casefold())
