"""Join neighbours into groups, such that a change to one item disturbs only the groups near it."""

import zlib
from collections.abc import Callable, Sequence

Fits = Callable[[int, int], bool]


def pack(strengths: Sequence[tuple[float, str]], fits: Fits) -> list[slice]:
    """Groups of items of which no two neighbours would fit together.

    Each item has the strength of the boundary before it, and its text. The weakest boundaries are
    closed first, and the text decides among equals. Filling groups from the start would instead
    move every boundary that follows an edit. `fits` takes a group's start and stop.
    """
    count = len(strengths)
    start_of, stop_of = list(range(-1, count)), list(range(1, count + 2))
    ranks = [(strength, zlib.crc32(text.encode(errors="replace"))) for strength, text in strengths]
    for boundary in sorted(range(1, count), key=ranks.__getitem__):
        start, stop = start_of[boundary], stop_of[boundary]
        if fits(start, stop):
            stop_of[start], start_of[stop] = stop, start
    groups, start = [], 0
    while start < count:
        groups.append(slice(start, start := stop_of[start]))
    return groups
