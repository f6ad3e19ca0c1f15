"""Put a range of tokens into words: both texts, both places, and the marks."""

import re
from collections.abc import Iterator

from assistant.jobs.compare.alignment import Edit
from assistant.jobs.compare.changes import Change, ChangeKind, MarkedText
from assistant.jobs.compare.differences import Difference
from assistant.jobs.compare.version import Version
from ingest import Place

_HAN = "\u2e80-\u9fff\uff00-\uffef"
_BREAK_IN_CHINESE = re.compile(f"(?<=[{_HAN}])\n(?=[{_HAN}])")
_EMPTY_LINES = re.compile(r"\n\n+")
_SPACE = re.compile(r"(?!(?<=\|)  \|)(?<!\| )\s+")  # An empty cell keeps its two spaces.


def describe(
    old: Version, new: Version, span: Edit, differences: list[Difference], *, moved: bool = False
) -> Change:
    edits = [each.edit for each in differences if each.kind in ("words", "units")]
    kind: ChangeKind = "changed" if edits else "unknown"
    if moved:
        kind = "moved"
    elif not all(span.sizes):
        kind = "added" if span.sizes[1] else "removed"
    first = edits[0] if edits and not moved else span
    old_extent, new_extent = _extent(old, span.old), _extent(new, span.new)
    pieces = _pieces(old, new, span, edits) if all(span.sizes) else None
    texts = _shown(old, *old_extent), _shown(new, *new_extent)
    whole: MarkedText = ("added", texts[1]) if span.sizes[1] else ("removed", texts[0])
    return Change(
        kind=kind,
        old=texts[0],
        new=texts[1],
        old_place=_place(old, span.old, first.old_start),
        new_place=_place(new, span.new, first.new_start),
        pieces=tuple(piece for piece in pieces or [whole] if piece[1]),
        old_header=_header(old, span.old),
        new_header=_header(new, span.new),
        remark=" ".join(dict.fromkeys(each.remark for each in differences if each.remark)),
    )


def _pieces(old: Version, new: Version, span: Edit, edits: list[Edit]) -> Iterator[MarkedText]:
    """The new text, with what was removed put back where it stood."""
    done, end = _extent(new, span.new)
    for edit in _bridged(edits, new):
        removed = added = ""
        old_start, start = _starts(old, new, edit)
        if edit.sizes[0]:
            removed = _shown(old, old_start, old.ends[edit.old_end - 1])
        elif (label := old.opening(edit.old_start)) and _replaces_label(new, edit):
            removed = _shown(old, label.start, label.end)
        if edit.sizes[1]:
            stop = new.ends[edit.new_end - 1]
            added = _shown(new, start, stop)
        else:
            start = stop = new.starts[edit.new_start] if edit.new_start < span.new_end else end
        same = _shown(new, done, start)
        if not added and edit.old_start > span.old_start and not same[-1:].isspace():
            same += _space_before(old, edit.old_start)
        yield from (("same", same), ("removed", removed), ("added", added))
        if not added and edit.new_start < span.new_end:
            yield "same", _space_before(old, edit.old_end)
        done = stop
    yield "same", _shown(new, done, end)


def _starts(old: Version, new: Version, edit: Edit) -> tuple[int, int]:
    """In characters. In code, the space before an edit is part of it if that differs."""
    sides = (old, edit.old_start), (new, edit.new_start)
    first, second = (each.starts[at] if at < len(each) else 0 for each, at in sides)
    if all(edit.sizes) and all(each.line_of(at).is_verbatim for each, at in sides):
        before, after = (each.space_start(at) for each, at in sides)
        if old.flat.text[before:first] != new.flat.text[after:second]:
            return before, after
    return first, second


def _replaces_label(new: Version, edit: Edit) -> bool:
    """Whether a figure that could not be taken for a clause's number stands in the place of one."""
    start = edit.new_start
    return start in new.unit_starts and new.keys[start][0].isdigit() and not new.opening(start)


def _bridged(edits: list[Edit], new: Version) -> list[Edit]:
    """Two edits with only a sign between them read better as one: a date, or an amount."""
    result: list[Edit] = []
    for edit in edits:
        last = result[-1] if result else None
        between = new.keys[last.new_end : edit.new_start] if last else []
        if last and between in ([], ["-"], ["/"], [":"]) and all(last.sizes) and all(edit.sizes):
            result[-1] = Edit(last.old_start, edit.old_end, last.new_start, edit.new_end)
        elif any(edit.sizes):
            result.append(edit)
    return result


def _space_before(version: Version, token: int) -> str:
    return " " * (0 < token < len(version) and version.starts[token] > version.ends[token - 1])


def _extent(version: Version, span: slice) -> tuple[int, int]:
    """In characters, with the number before it and any markup that it touches."""
    if span.start == span.stop:
        return 0, 0
    start, end = version.starts[span.start], version.ends[span.stop - 1]
    first, last = version.line_of(span.start), version.line_of(span.stop - 1)
    before = (each.start for each in version.layout_spans.get(span.start, ()))
    start = min([start, *(at for at in before if at >= first.start)])
    if span.stop == len(version) or version.starts[span.stop] > last.end:
        end = last.start + len(version.flat.text[last.start : last.end].rstrip())
    if (first.table or first.is_verbatim) and version.space_start(span.start) == first.start:
        start = first.start
    return start, end


def _shown(version: Version, start: int, end: int) -> str:
    """Rows, code and items keep their lines. Wrapped lines are joined, without running headers."""
    text, pieces = version.flat.text, []
    if start < end and all(version.flat.line_at(at).is_verbatim for at in (start, end - 1)):
        return _EMPTY_LINES.sub("\n", text[start:end])
    for token in range(version.token_at(start), version.token_at(end) + 1):
        for layout_span in version.layout_spans.get(token, ()):
            is_margin = layout_span.kind in ("running", "page number")
            is_line = version.flat.line_at(layout_span.start).start == layout_span.start
            if is_margin and is_line and start <= layout_span.start and layout_span.end <= end:
                pieces.append(text[start : layout_span.start])
                start = layout_span.end
        if token in version.unit_starts and token < len(version):
            line = version.line_of(token)
            if start < line.start <= end and version.starts[token - 1] < line.start:
                pieces += text[start : line.start].rstrip(), "\0"
                start = line.start
    joined = _BREAK_IN_CHINESE.sub("", "".join([*pieces, text[start:end]]))
    return _SPACE.sub(" ", joined).replace("\0", "\n")


def _place(version: Version, span: slice, token: int) -> Place:
    """A sentence can run over a page, so the page is that of the first word that differs."""
    if not len(version):
        return Place()
    at = version.starts[min(token, max(span.stop - 1, span.start), len(version) - 1)]
    if span.start == span.stop and span.start:
        at = version.starts[span.start - 1]
    place = version.flat.place(at, at)
    is_numbered = span.stop > span.start and (place.lines or place.rows)
    return version.flat.place(*_extent(version, span)) if is_numbered else place


def _header(version: Version, span: slice) -> str:
    if span.start == span.stop:
        return ""
    section = version.line_of(span.start).section
    in_body = version.flat.line_in_section(version.starts[span.start]) >= section.header.count("\n")
    return section.header if in_body else ""
