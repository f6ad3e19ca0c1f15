"""Match two versions as a reader would: in whole sentences, and not by stray common words."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from assistant.jobs.compare.alignment import Block, Edit, align, gaps, joined, positions
from assistant.jobs.compare.version import Version

SHORTEST_PIN = 6
LONGEST_SLIDE = 200
LONGEST_COINCIDENCE = 8
RELATED = 0.4
"""The share of its tokens that a sentence must keep to count as edited, and not as replaced."""


def match(
    old: Version,
    new: Version,
    within: Edit,
    keys: tuple[list[str], list[str]] | None = None,
    pins: list[Block] | None = None,
) -> list[Block]:
    """`keys` stand in for the versions' own, and `pins` for the sentences that both have once."""
    old_keys, new_keys = keys or (old.keys, new.keys)
    if pins is None:
        in_old = _units(old, old_keys, within.old)
        in_new = _units(new, new_keys, within.new)
        pins = [Block(at, in_new[unit], len(unit)) for unit, at in in_old.items() if unit in in_new]
    blocks = _slid(old, new, (old_keys, new_keys), align(old_keys, new_keys, within, pins), within)
    return _without_coincidences(old, new, blocks)


def matched_by_unit(old: Version, new: Version, blocks: list[Block]) -> list[Counter[int]]:
    """For each version, how many tokens of each unit are matched."""
    counts: list[Counter[int]] = [Counter(), Counter()]
    for block in blocks:
        for version, start, count in zip((old, new), block[:2], counts, strict=True):
            unit, end = version.unit_of(start), start + block.size
            while (low := version.bounds[unit]) < end:
                count[unit] += min(version.bounds[unit + 1], end) - max(low, start)
                unit += 1
    return counts


def _units(version: Version, keys: list[str], span: slice) -> dict[tuple[str, ...], int]:
    """Where each row and each longer sentence starts, if it is there only once."""
    bounds = version.bounds[version.unit_of(span.start) : version.unit_of(span.stop) + 1]
    units = [tuple(keys[start:end]) for start, end in pairwise(bounds)]
    return {
        units[at]: bounds[at]
        for at, *others in positions(units).values()
        if not others and (len(units[at]) >= SHORTEST_PIN or version.line_of(bounds[at]).table)
    }


def _slid(
    old: Version, new: Version, keys: tuple[list[str], list[str]], blocks: list[Block], within: Edit
) -> list[Block]:
    """An insertion that begins as its neighbour does can be cut in several ways: the neatest."""
    result = [Block(within.old_start, within.new_start, 0)]
    for after in [*blocks, Block(within.old_end, within.new_end, 0)]:
        before = result[-1]
        gap = Edit(before.old + before.size, after.old, before.new + before.size, after.new)
        if any(gap.sizes) and not all(gap.sizes):
            side = (old, keys[0], gap.old) if gap.sizes[0] else (new, keys[1], gap.new)
            shift = _neatest_shift(*side, before.size, after.size)
            result[-1] = before._replace(size=before.size + shift)
            after = Block(after.old + shift, after.new + shift, after.size - shift)
        result.append(after)
    return joined(result)


def _neatest_shift(version: Version, keys: list[str], span: slice, left: int, right: int) -> int:
    shifts = [0]
    for step in range(1, min(left, LONGEST_SLIDE) + 1):
        if keys[span.start - step] != keys[span.stop - step]:
            break
        shifts.append(-step)
    for step in range(min(right, LONGEST_SLIDE)):
        if keys[span.start + step] != keys[span.stop + step]:
            break
        shifts.append(step + 1)

    def neatness(shift: int) -> int:
        ends = span.start + shift, span.stop + shift
        return sum(2 * (at in version.unit_starts) + bool(version.opening(at)) for at in ends)

    return max(shifts, key=neatness)


def _without_coincidences(old: Version, new: Version, blocks: list[Block]) -> list[Block]:
    matched = matched_by_unit(old, new, blocks)

    def is_coincidence(piece: Block) -> bool:
        shares = []
        for version, start, count in zip((old, new), piece[:2], matched, strict=True):
            unit = version.unit_of(start)
            shares.append(count[unit] / (version.bounds[unit + 1] - version.bounds[unit]))
        opens_both = piece.old in old.unit_starts and piece.new in new.unit_starts
        if piece.size > LONGEST_COINCIDENCE or (opens_both and old.line_of(piece.old).table):
            return False
        return max(shares) < RELATED or (piece.size < 3 and min(shares) < RELATED / 2 < max(shares))

    pieces = (piece for block in blocks for piece in _ends_apart(old, new, block))
    return joined(piece for piece in pieces if not is_coincidence(piece))


def _ends_apart(old: Version, new: Version, block: Block) -> Iterator[Block]:
    """A block, with what it has of its first and its last unit cut off."""
    cuts = {0, block.size}
    for version, start in ((old, block.old), (new, block.new)):
        first = version.bounds[bisect_right(version.bounds, start)]
        last = version.bounds[version.unit_of(start + block.size - 1)]
        cuts.update(at - start for at in (first, last) if start < at < start + block.size)
    for low, high in pairwise(sorted(cuts)):
        yield Block(block.old + low, block.new + low, high - low)


def edits_between(old: Version, new: Version, blocks: list[Block], within: Edit) -> Iterator[Edit]:
    """What is not matched, with whole units apart from the ends of others."""
    for gap in gaps(blocks, within):
        old_start, old_end = _whole_units(old, gap.old)
        new_start, new_end = _whole_units(new, gap.new)
        if old_start == old_end and new_start == new_end:
            yield gap
            continue
        parts = [
            Edit(gap.old_start, old_start, gap.new_start, new_start),
            Edit(old_start, old_end, new_start, new_end),
            Edit(old_end, gap.old_end, new_end, gap.new_end),
        ]
        yield from (part for part in parts if any(part.sizes))


def _whole_units(version: Version, span: slice) -> tuple[int, int]:
    first = version.bounds[version.unit_of(span.start - 1) + 1]
    last = version.bounds[version.unit_of(span.stop)]
    return (first, last) if first <= last else (span.stop, span.stop)
