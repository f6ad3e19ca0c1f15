"""Among the sentences and rows that found no match in their place, find those that moved."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from assistant.jobs.compare.alignment import Block, Edit
from assistant.jobs.compare.matching import matched_by_unit
from assistant.jobs.compare.version import Version

IN_PLACE = 0.7
"""A sentence that keeps this share of its tokens where it is was edited, and did not move."""
ALIKE = 0.6
ALIKE_BESIDE_A_MOVE = 0.5
SHORTEST_EDITED = 5
LONGEST_UNIT = 2000
MOST_USES = 3
"""A pair of words that more sentences have says little about where one went."""

Unit = tuple[str, ...]


def find_moves(old: Version, new: Version, blocks: list[Block]) -> list[Edit]:
    matched = matched_by_unit(old, new, blocks)
    loose_old, loose_new = _loose(old, matched[0]), _loose(new, matched[1])
    seeds = sorted(
        (-common, a, b)
        for a, b in _candidates(loose_old, loose_new)
        if (common := _common(loose_old[a], loose_new[b], bool(old.line_of(old.bounds[a]).table)))
        > max(matched[0][a], matched[1][b])
    )
    moves = []
    for _, a, b in seeds:
        if a in loose_old and b in loose_new:
            seed = loose_old.pop(a), loose_new.pop(b)
            first = _grown(seed, (a, b), -1, loose_old, loose_new)
            last = _grown(seed, (a, b), 1, loose_old, loose_new)
            old_span = old.bounds[first[0]], old.bounds[last[0] + 1]
            moves.append(Edit(*old_span, new.bounds[first[1]], new.bounds[last[1] + 1]))
    return moves


def _loose(version: Version, matched: Counter[int]) -> dict[int, Unit]:
    """Rows are much alike, so any that is not wholly matched may have been paired wrongly."""
    return {
        unit: tuple(version.keys[start:end])
        for unit, (start, end) in enumerate(pairwise(version.bounds))
        if matched[unit] < end - start <= LONGEST_UNIT
        and (matched[unit] < IN_PLACE * (end - start) or version.line_of(start).table)
    }


def _candidates(old: dict[int, Unit], new: dict[int, Unit]) -> Iterator[tuple[int, int]]:
    copies: defaultdict[Unit, deque[int]] = defaultdict(deque)
    users: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for number, unit in new.items():
        copies[unit].append(number)
        for pair in set(pairwise(unit)):
            users[pair].append(number)
    for number, unit in old.items():
        if same := copies.get(unit):
            yield number, same.popleft()
            continue
        found = (users.get(pair, ()) for pair in pairwise(unit))
        votes = Counter(user for some in found if len(some) <= MOST_USES for user in some)
        yield from ((number, other) for other, _ in votes.most_common(2))


def _common(old: Unit, new: Unit, is_row: bool) -> int:
    """How many tokens two units share, if that makes one a version of the other."""
    if old == new:
        return len(old) if any(key[0].isalnum() for key in old) else 0
    common = LCSseq.similarity(old, new)
    is_alike = common >= SHORTEST_EDITED and 2 * common >= ALIKE * (len(old) + len(new))
    return common if is_alike and not (is_row and old[0] != new[0]) else 0


def _grown(
    edge: tuple[Unit, Unit],
    at: tuple[int, int],
    step: int,
    old: dict[int, Unit],
    new: dict[int, Unit],
) -> tuple[int, int]:
    """Take the neighbours that moved along. One version may cut a unit that the other does not."""
    while True:
        first, second = old.get(at[0] + step, ()), new.get(at[1] + step, ())
        known = LCSseq.similarity(*edge)
        for more in ((first, second), (first, ()), ((), second)):
            longer = [a + b if step > 0 else b + a for a, b in zip(edge, more, strict=True)]
            gain = LCSseq.similarity(longer[0], longer[1]) - known
            if gain and gain >= ALIKE_BESIDE_A_MOVE * max(map(len, more)):
                break
        else:
            return at
        at = at[0] + step * bool(more[0]), at[1] + step * bool(more[1])
        old.pop(at[0], None)
        new.pop(at[1], None)
        edge = more if all(more) else (longer[0], longer[1])
