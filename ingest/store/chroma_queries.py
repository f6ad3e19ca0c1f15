"""Searching among some of Chroma's vectors, within the quotas of Chroma Cloud."""

import heapq
from bisect import bisect_right
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any

import chromadb

CLOUD_BATCH = 300
"""The most records in one write or one result."""
CLOUD_IDS = 1000
"""The most ids that one query may name."""
CONCURRENT_QUERIES = 5
SURPLUS = 2


def nearest_of_all(collection: chromadb.Collection, vectors: Any, limit: int) -> list[list[int]]:
    found = collection.query(vectors, n_results=limit, include=[])
    return [[*map(int, ids)] for ids in found["ids"]]


def nearest_by_dropping(
    collection: chromadb.Collection, vectors: Any, limit: int, among: Sequence[range]
) -> list[list[int]] | None:
    """Search everything, and drop what is out of scope. None if that leaves too few.

    Most scopes hold nearly everything, and then this is far quicker than naming their ids.
    """
    spans = sorted(filter(None, among), key=lambda span: span.start)
    starts = [span.start for span in spans]
    wide = max(SURPLUS * limit * collection.count() // sum(map(len, spans)), limit)
    found = [
        [number for number in numbers if number in spans[bisect_right(starts, number) - 1]][:limit]
        for numbers in nearest_of_all(collection, vectors, min(wide, CLOUD_BATCH))
    ]
    return found if all(len(numbers) == limit for numbers in found) else None


def nearest_by_ids(
    collection: chromadb.Collection, vectors: Any, limit: int, among: Sequence[int], batch: int
) -> list[list[int]]:
    """Name the passages, `batch` of them in each query."""

    def search(start: int) -> list[list[tuple[float, int]]]:
        ids = [*map(str, among[start : start + batch])]
        found = collection.query(vectors, n_results=limit, ids=ids, include=["distances"])
        rows = zip(found["distances"] or [], found["ids"], strict=True)
        return [[*zip(distances, map(int, ids), strict=True)] for distances, ids in rows]

    with ThreadPoolExecutor(CONCURRENT_QUERIES) as threads:
        results = list(threads.map(search, range(0, len(among), batch)))
    return [
        [number for _, number in heapq.nsmallest(limit, chain(*rows))]
        for rows in zip(*results, strict=True)
    ]
