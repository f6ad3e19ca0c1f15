"""A search among some of Chroma's vectors, within the quotas of Chroma Cloud."""

import heapq
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import chromadb

CLOUD_BATCH = 300
"""The most records in one write or one result."""
CLOUD_IDS = 1000
"""The most ids that one query may name."""
CONCURRENT_QUERIES = 5
SURPLUS = 2
"""A scope is searched without ids if that should find this many times what is wanted."""


def nearest_ids(
    collection: chromadb.Collection,
    vectors: Any,
    limit: int,
    among: list[str] | None,
    most_ids: int | None,
) -> list[list[str]]:
    """For each vector, the closest ids. `most_ids` is the server's quota, if there is a server."""
    limit = min(limit, CLOUD_BATCH) if most_ids else limit
    if among is None:
        return collection.query(vectors, n_results=limit, include=[])["ids"]
    # Most scopes hold nearly everything, and it is quicker to drop a few results than to name ids.
    wide = SURPLUS * limit * collection.count() // len(among)
    if len(among) > CLOUD_IDS and (most_ids or wide <= CLOUD_BATCH):
        wanted = set(among)
        found = collection.query(vectors, n_results=min(wide, CLOUD_BATCH), include=[])["ids"]
        found = [[each for each in ids if each in wanted][:limit] for ids in found]
        if all(len(ids) == limit for ids in found):
            return found
    return _among(collection, vectors, limit, among, most_ids or len(among))


def _among(
    collection: chromadb.Collection, vectors: Any, limit: int, ids: list[str], batch: int
) -> list[list[str]]:
    def search(start: int) -> Any:
        some = ids[start : start + batch]
        return collection.query(vectors, n_results=limit, ids=some, include=["distances"])

    with ThreadPoolExecutor(CONCURRENT_QUERIES) as threads:
        results = list(threads.map(search, range(0, len(ids), batch)))
    rows = (
        (
            pair
            for each in results
            for pair in zip(each["distances"][n], each["ids"][n], strict=True)
        )
        for n in range(len(vectors))
    )
    return [[each for _, each in heapq.nsmallest(limit, row)] for row in rows]
