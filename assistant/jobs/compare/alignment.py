"""Align two rows of tokens in near linear time.

What each has only once pins them together, and rapidfuzz aligns the short gaps that are left.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

PHRASE = 5
SMALL_GAP = 12
WINDOW = 4000
"""The most tokens that are aligned exactly at once, since that takes quadratic time."""


class Block(NamedTuple):
    """Tokens that are the same in both."""

    old: int
    new: int
    size: int


class Edit(NamedTuple):
    """A range of tokens in each version."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int

    @property
    def old(self) -> slice:
        return slice(self.old_start, self.old_end)

    @property
    def new(self) -> slice:
        return slice(self.new_start, self.new_end)

    @property
    def sizes(self) -> tuple[int, int]:
        return self.old_end - self.old_start, self.new_end - self.new_start


def align(old: list[str], new: list[str], within: Edit, pins: Sequence[Block] = ()) -> list[Block]:
    """The matches in order. `pins` are likely ones, in any order."""
    blocks = heaviest_chain(pins)
    for step in (_unique_phrases, _repeated_phrases, _nearest_edits):
        for gap in list(gaps(blocks, within)):
            ends, gap = trim(old, new, gap)
            blocks += ends
            if min(gap.sizes):
                found = step(old[gap.old], new[gap.new])
                blocks += (Block(gap.old_start + a, gap.new_start + b, n) for a, b, n in found)
        blocks = joined(sorted(blocks))
    return blocks


def gaps(blocks: Iterable[Block], within: Edit) -> Iterator[Edit]:
    old, new = within.old_start, within.new_start
    for block in [*blocks, Block(within.old_end, within.new_end, 0)]:
        if block.old > old or block.new > new:
            yield Edit(old, block.old, new, block.new)
        old, new = block.old + block.size, block.new + block.size


def trim(old: list[str], new: list[str], gap: Edit) -> tuple[list[Block], Edit]:
    """What both sides begin and end with, and the rest."""
    first, second = old[gap.old], new[gap.new]
    head = Prefix.similarity(first, second)
    tail = Postfix.similarity(first[head:], second[head:])
    rest = Edit(gap.old_start + head, gap.old_end - tail, gap.new_start + head, gap.new_end - tail)
    ends = Block(gap.old_start, gap.new_start, head), Block(rest.old_end, rest.new_end, tail)
    return [block for block in ends if block.size], rest


def joined(blocks: Iterable[Block]) -> list[Block]:
    result: list[Block] = []
    for block in blocks:
        last = result[-1] if result else None
        if last and (last.old + last.size, last.new + last.size) == block[:2]:
            result[-1] = Block(last.old, last.new, last.size + block.size)
        elif block.size:
            result.append(block)
    return result


def heaviest_chain(blocks: Sequence[Block]) -> list[Block]:
    """Of blocks that do not overlap, those in the same order on both sides with the most tokens."""
    ordered = sorted(blocks)
    # For each end in the new version, the best chain so far. Both lists rise.
    ends, weights, tips = [-1], [0], [-1]
    previous = []
    for number, block in enumerate(ordered):
        at = bisect_right(ends, block.new)
        previous.append(tips[at - 1])
        weight = weights[at - 1] + block.size
        outdone = slice(at, bisect_right(weights, weight, at))
        ends[outdone], weights[outdone], tips[outdone] = [block.new], [weight], [number]
    chain, number = [], tips[-1]
    while number >= 0:
        chain.append(ordered[number])
        number = previous[number]
    return chain[::-1]


def positions(items: Iterable[Hashable]) -> dict[Hashable, list[int]]:
    found = defaultdict(list)
    for position, item in enumerate(items):
        found[item].append(position)
    return found


def _unique_phrases(old: list[str], new: list[str]) -> list[Block]:
    return _phrases(old, new, 1) if max(len(old), len(new)) > SMALL_GAP else []


def _repeated_phrases(old: list[str], new: list[str]) -> list[Block]:
    """In text with nothing unique, phrases that both have equally often are paired in order."""
    return _phrases(old, new, len(old)) if max(len(old), len(new)) > WINDOW else []


def _phrases(old: list[str], new: list[str], most: int) -> list[Block]:
    in_old, in_new = (
        positions(map(hash, zip(*(keys[n:] for n in range(PHRASE)), strict=False)))
        for keys in (old, new)
    )
    starts = sorted(
        pair
        for phrase, places in in_old.items()
        if len(places) == len(in_new.get(phrase, ())) <= most
        for pair in zip(places, in_new[phrase], strict=True)
    )
    # Only a phrase's first token is pinned, so that none overlap. Trimming adds the rest.
    return heaviest_chain(joined(Block(a, b, 1) for a, b in starts if old[a] == new[b]))


def _nearest_edits(old: list[str], new: list[str]) -> Iterator[Block]:
    """Through a long gap a window moves on, and only the first half of each is trusted."""
    a = b = 0
    while a < len(old) and b < len(new):
        first, second = old[a : a + WINDOW], new[b : b + WINDOW]
        is_last = a + WINDOW >= len(old) and b + WINDOW >= len(new)
        for tag, start, end, other_start, other_end in Levenshtein.opcodes(first, second).as_list():
            if tag == "equal":
                yield Block(a + start, b + other_start, end - start)
            if not is_last and max(end, other_end) > WINDOW / 2:
                break
        a, b = a + end, b + other_end
