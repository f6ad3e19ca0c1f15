"""Searching among some of Chroma's vectors, within the quotas of Chroma Cloud."""

import heapq
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any, Protocol

CLOUD_BATCH = 300
"""The most records in one write or one result."""
CLOUD_IDS = 1000
"""The most ids that one query may name."""
CONCURRENT_QUERIES = 5
SURPLUS = 2

Neighbours = list[list[tuple[float, int]]]
"""For each query, distances with the numbers of their passages, the closest first."""


class Searchable(Protocol):
    def count(self) -> int: ...

    def query(self, vectors: Any, limit: int, among: Sequence[int] | None = None) -> Neighbours: ...


def merged(results: Iterable[Neighbours], limit: int) -> Neighbours:
    return [heapq.nsmallest(limit, chain(*rows)) for rows in zip(*results, strict=True)]


def nearest_by_dropping(
    index: Searchable, vectors: Any, limit: int, among: Sequence[range]
) -> Neighbours | None:
    """Search everything, and drop what is out of scope. None if that leaves too few.

    Most scopes hold nearly everything, and then this is far quicker than naming their ids.
    """
    spans = sorted(filter(None, among), key=lambda span: span.start)
    starts = [span.start for span in spans]
    wide = max(SURPLUS * limit * index.count() // sum(map(len, spans)), limit)
    found = [
        [(far, n) for far, n in row if n in spans[bisect_right(starts, n) - 1]][:limit]
        for row in index.query(vectors, min(wide, CLOUD_BATCH))
    ]
    return found if all(len(row) == limit for row in found) else None


def nearest_by_ids(
    index: Searchable, vectors: Any, limit: int, among: Sequence[int], batch: int
) -> Neighbours:
    """Name the passages, `batch` of them in each query."""
    batches = [among[start : start + batch] for start in range(0, len(among), batch)]
    with ThreadPoolExecutor(CONCURRENT_QUERIES) as threads:
        return merged(threads.map(lambda ids: index.query(vectors, limit, ids), batches), limit)
