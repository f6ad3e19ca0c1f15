"""The third stage of an ingest: give passages their vectors."""

import hashlib
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from ingest.encoders import Embedder, load_embedder
from ingest.encoders.model_cache import canonical, fingerprint
from ingest.options import DEFAULT_EMBEDDER
from ingest.pipeline.workers import THIS_MACHINE, Workers
from ingest.reports import OnProgress, Progress
from ingest.store.catalog import Catalog
from ingest.store.indexed_text import embedded_text
from ingest.store.stores import Stores
from ingest.text.language import LATIN_LANGUAGES

TEXTS_PER_SAVE = 256
CHROMA_HEAD_START = 1000
"""Chroma loads while this many texts are still to embed. Any sooner, it would only hold memory."""


def adopt_embedder(stores: Stores) -> None:
    """If another embedder has been chosen, give up the vectors that the last one made."""
    vectors = stores.catalog.vectors
    current = vectors.embedder()
    name = canonical(stores.options.embedder or current[0] or DEFAULT_EMBEDDER)
    if (name, fingerprint(name)) != current:
        if name != DEFAULT_EMBEDDER:
            # A mistyped name must not cost the vectors that there are.
            load_embedder(name, stores.options).embed(["test"])
        vectors.start_over(name, fingerprint(name))


def embed(
    stores: Stores,
    passages: Sequence[int],
    on_progress: OnProgress,
    embedder: Embedder | None = None,
    workers: Workers = THIS_MACHINE,
) -> int:
    """Return how many texts went through the embedder; the rest had a vector already."""
    if not passages:
        return 0
    catalog, chroma = stores.catalog, stores.chroma
    if len(passages) <= CHROMA_HEAD_START:
        chroma.start()
    embedder = embedder or stores.embedder()
    name = catalog.vectors.embedder()[0] or DEFAULT_EMBEDDER
    under_way: deque[_Batch] = deque()
    coming: set[bytes] = set()

    def texts() -> Iterator[list[str]]:
        for start in range(0, len(passages), TEXTS_PER_SAVE):
            numbers = passages[start : start + TEXTS_PER_SAVE]
            under_way.append(batch := _batch_of(catalog, numbers, embedder.multilingual, coming))
            coming.update(batch.missing)
            yield list(batch.missing.values())

    embedded = done = 0
    indexing: Future[bool] | None = None
    on_progress(Progress("embedding", 0, len(passages)))
    # Chroma builds each shard in its own process while the next is embedded.
    with ThreadPoolExecutor(1, thread_name_prefix="indexing") as background:
        for made in workers.embed(name, embedder, texts()):
            batch = under_way.popleft()
            catalog.vectors.add(batch.keys, dict(zip(batch.missing, made, strict=True)))
            coming.difference_update(batch.missing)
            embedded, done = embedded + len(batch.missing), done + batch.size
            on_progress(Progress("embedding", done, len(passages)))
            if done - batch.size < len(passages) - CHROMA_HEAD_START <= done:
                background.submit(chroma.start)
            if done % chroma.best_batch == 0:
                if indexing:
                    indexing.result()
                indexing = background.submit(chroma.catch_up)
    return embedded


class _Batch(NamedTuple):
    size: int
    keys: dict[int, bytes]
    """Of each passage's vector."""
    missing: dict[bytes, str]
    """The texts to embed, by their keys."""


def _batch_of(
    catalog: Catalog, passages: Sequence[int], multilingual: bool, coming: set[bytes]
) -> _Batch:
    """`coming` has the keys of the vectors that earlier batches have yet to store."""
    batch, unreadable = _Batch(len(passages), {}, {}), []
    for passage in catalog.texts.passages(passages):
        if not multilingual and passage.language not in LATIN_LANGUAGES:
            unreadable.append(passage.id)
            continue
        text = embedded_text(passage)
        key = batch.keys[passage.id] = hashlib.sha256(text.encode()).digest()[:16]
        if key not in coming and not catalog.vectors.has(key):
            batch.missing[key] = text
    catalog.vectors.forgo(unreadable)
    return batch
