"""Where sentences begin and end, in any script."""

import re
from itertools import pairwise

from sentencex import get_sentence_boundaries  # type: ignore[import-untyped]

from ingest.text.language import LANGUAGE_CODES, language_of

# Paragraphs, list items and table rows end where their layout says, whatever their punctuation.
_LAYOUT_BREAK = re.compile(
    r"""
      \n [ \t]*+ \n
    | \n (?= [ \t]*+ (?: [-*•▪|\#>] | \d{1,3}[.)] ) [ \t] )
    | (?<=\|) \n
    """,
    re.VERBOSE,
)
_NO_END = re.compile(r"(?:(?:^|\n)[ \t]*\d{1,3}(?:\.\d{1,3})*|\b(?:approx|ca))\.\s*$")
_NEXT_SIGN = re.compile(r"\s*+(.?)")
_LOOK_BACK = 24


def sentence_spans(text: str, language: str | None = None) -> list[tuple[int, int]]:
    """Spans without their surrounding space. List items and table rows count as sentences."""
    code = LANGUAGE_CODES.get(language or language_of(text), "en")
    # A lone surrogate cannot be passed on, and one "?" in its place keeps the offsets.
    found = get_sentence_boundaries(code, text.encode(errors="replace").decode())
    ends = {end for each in found if not _goes_on(text, end := each["end_index"])}
    ends.update(match.end() for match in _LAYOUT_BREAK.finditer(text))
    spans = []
    for start, end in pairwise(sorted({0, *ends, len(text)})):
        piece = text[start:end]
        if stripped := piece.strip():
            start += len(piece) - len(piece.lstrip())
            spans.append((start, start + len(stripped)))
    return spans


def _goes_on(text: str, end: int) -> bool:
    """Whether a stop follows an item's number, or stands in a name or before a small letter."""
    following = _NEXT_SIGN.match(text, end, end + _LOOK_BACK)
    assert following
    is_within_word = text[end - 1 : end] in (".", "!", "?") and following.start(1) == end
    if is_within_word or following[1].islower():
        return True
    return bool(_NO_END.search(text, max(0, end - _LOOK_BACK), end))
