"""Differences that only come from how the same words were set."""

import re
from collections.abc import Iterator
from itertools import product

from assistant.jobs.compare.alignment import Edit
from assistant.jobs.compare.version import UNSPACED, Version, keys_of

MOST_TOKENS = 200
MOST_LAYOUT_SPANS = 5

_LETTER = r"[^\W\d_⁰-₟¹²³]"
_HYPHEN = re.compile(rf"(?<={_LETTER}) - (?={_LETTER})")
_HYPHEN_AT_LINE_END = re.compile(r"[-‐][ \t]*\n")
_CUT = re.compile(r"\S+\n\S+")
_SPACE = re.compile(rf"(?<!\bnot)(?<!\bno)(?<={_LETTER}) (?={_LETTER})", re.IGNORECASE)


def is_typesetting(old: Version, new: Version, edit: Edit, around: Edit) -> bool:
    """`around` is the edit with a few matched tokens on each side."""
    if max(edit.sizes) > MOST_TOKENS:
        return False
    before, after = set(_readings(old, around.old)), set(_readings(new, around.new))
    if before & after:
        return True
    texts = [_text(old, edit.old), _text(new, edit.new)]
    if any(map(_is_cut_by_wrapping, (old, new), (edit.old, edit.new), texts)):
        return "".join(old.keys[edit.old]) == "".join(new.keys[edit.new])
    is_typeset = old.flat.is_typeset or new.flat.is_typeset
    # The reader of a PDF has had to guess which hyphens to keep and where words end.
    patterns = [_HYPHEN, _SPACE] if is_typeset else []
    if any(map(_HYPHEN_AT_LINE_END.search, texts)):
        patterns.append(_HYPHEN)
    for pattern in patterns:
        if {pattern.sub("", each) for each in before} & {pattern.sub("", each) for each in after}:
            return True
    return _is_in_capitals(old, edit.old, new, edit.new) or _is_in_capitals(
        new, edit.new, old, edit.old
    )


def _is_in_capitals(typed: Version, span: slice, shown: Version, other: slice) -> bool:
    """A style can set a line in capitals that was typed in small letters."""
    if typed.flat.is_typeset or not shown.flat.is_typeset or other.start == other.stop:
        return False
    is_same = [key.upper() for key in typed.keys[span]] == shown.keys[other]
    return is_same and shown.line_of(other.start).text.isupper()


def _is_cut_by_wrapping(version: Version, span: slice, text: str) -> bool:
    """Text without spaces may be wrapped anywhere, even within a figure."""
    if not _CUT.fullmatch(text[:-2]):
        return False
    line = version.line_of(span.start)
    return not line.table and bool(UNSPACED.search(line.text))


def _readings(version: Version, span: slice) -> Iterator[str]:
    """The tokens with and without each layout span, which the other may have taken for text."""
    choices: list[list[str]] = []
    optional = 0
    for token in range(span.start, span.stop + 1):
        for layout_span in version.layout_spans.get(token, ()):
            if (optional := optional + 1) <= MOST_LAYOUT_SPANS:
                written = version.flat.plain[layout_span.start : layout_span.end]
                choices.append(
                    ["", *{" ".join(keys_of(t)) for t in (written, layout_span.printed) if t}]
                )
        if token < span.stop:
            choices.append([version.keys[token]])
    return (" ".join(filter(None, chosen)) for chosen in product(*choices))


def _text(version: Version, span: slice) -> str:
    if span.start == span.stop:
        return ""
    return version.flat.plain[version.starts[span.start] : version.ends[span.stop - 1] + 2]
