"""Gather differences into the passages that a reader is shown."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from assistant.jobs.compare.alignment import Edit
from assistant.jobs.compare.changes import Change
from assistant.jobs.compare.describing import describe
from assistant.jobs.compare.differences import Difference, Differences
from assistant.jobs.compare.version import Version

CONTEXT = 60
"""The most tokens beside a difference, where its sentence goes on for longer."""
LONG_PASSAGE = 400

_FOOTNOTE = re.compile(r"\s*[\d⁰¹²³⁴-⁹*†]")


def list_changes(old: Version, new: Version, found: Differences) -> list[Change]:
    changes: list[tuple[Edit, Change]] = []
    moved_out = sorted((move.old_start, move.old_end) for move in found.moves)
    moved_in = sorted((move.new_start, move.new_end) for move in found.moves)
    for span, group in _grouped(old, new, found.in_place):
        if group[0].kind != "units":
            changes.append((span, describe(old, new, span, group)))
            continue
        removed = list(_passages(old, span.old, moved_out))
        added = list(_passages(new, span.new, moved_in))
        if len(removed) == len(added) == 1 and _is_one_unit(old, removed[0], new, added[0]):
            edits = [Edit(*removed[0], *added[0])]
        else:
            edits = [Edit(*each, span.new_start, span.new_start) for each in removed]
            edits += [Edit(span.old_end, span.old_end, *each) for each in added]
        changes += ((e, describe(old, new, e, [Difference(e, "words")])) for e in edits)
    for move, differences in found.moves.items():
        if not (_floats(old, move.old) or _floats(new, move.new)):
            changes.append((move, describe(old, new, move, differences, moved=True)))
        elif any(each.kind != "layout" for each in differences):
            changes.append((move, describe(old, new, move, differences)))
    changes.sort(key=lambda each: (each[0].new_start, each[0].new_end, each[0].old_start))
    return [change for _, change in changes]


def _grouped(
    old: Version, new: Version, differences: list[Difference]
) -> Iterator[tuple[Edit, list[Difference]]]:
    """The differences of each sentence, with its extent. Whole units stand alone."""
    first = Difference(Edit(0, 0, 0, 0), "units")
    last = Difference(Edit(len(old), len(old), len(new), len(new)), "units")
    group: list[Difference] = []
    start = 0, 0
    for before, after in pairwise([first, *differences, last]):
        at = before.edit.old_end, before.edit.new_end
        size = after.edit.old_start - at[0]
        is_long = max(at[0] - start[0], at[1] - start[1]) > LONG_PASSAGE
        must_cut = "units" in (before.kind, after.kind) or is_long or size > 2 * CONTEXT
        if cuts := _cuts(old, new, at, size, must_cut):
            ending = 0 if before.kind == "units" else cuts[0]
            if any(each.kind != "layout" for each in group):
                yield Edit(start[0], at[0] + ending, start[1], at[1] + ending), group
            opening = size if after.kind == "units" else cuts[1]
            group, start = [], (at[0] + opening, at[1] + opening)
        group.append(after)


def _cuts(
    old: Version, new: Version, at: tuple[int, int], size: int, must_cut: bool
) -> tuple[int, int] | None:
    """In the matched tokens between two differences, where the first and the last unit end."""
    near = {*range(min(size, CONTEXT) + 1), *range(max(size - CONTEXT, 0), size + 1)}
    in_old = {step for step in near if at[0] + step in old.unit_starts}
    in_new = {step for step in near if at[1] + step in new.unit_starts}
    steps = in_old & in_new or in_old | in_new
    if not steps and not must_cut:
        return None
    if not steps and size <= CONTEXT:
        return size, 0
    return min([*steps, size, CONTEXT]), max([*steps, 0, size - CONTEXT])


def _passages(
    version: Version, span: slice, moved: list[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    """What did not move, cut so that each piece has one place and can be cited."""
    holes = moved[bisect_left(moved, (span.start, 0)) : bisect_left(moved, (span.stop, 0))]
    for (_, start), (stop, _) in pairwise([(0, span.start), *holes, (span.stop, 0)]):
        if start >= stop:
            continue
        for bound in version.bounds[version.unit_of(start) + 1 : version.unit_of(stop)]:
            is_elsewhere = version.line_of(bound).section is not version.line_of(start).section
            if is_elsewhere or bound - start > LONG_PASSAGE:
                yield start, bound
                start = bound
        yield start, stop


def _is_one_unit(
    old: Version, removed: tuple[int, int], new: Version, added: tuple[int, int]
) -> bool:
    sides = (old, removed), (new, added)
    return all(each.unit_of(start) == each.unit_of(end - 1) for each, (start, end) in sides)


def _floats(version: Version, span: slice) -> bool:
    """Whether it is a footnote or a text box, which stands wherever the layout puts it."""
    opening, line = version.opening(span.start), version.line_of(span.start)
    if (opening and opening.kind == "note") or line.section.place.headings == ("Text boxes",):
        return True
    page = line.section.place.page
    ends_page = span.stop == len(version) or version.line_of(span.stop).section.place.page != page
    is_marked = not (opening or line.table) and _FOOTNOTE.match(line.text)
    return bool(page and ends_page and is_marked)
