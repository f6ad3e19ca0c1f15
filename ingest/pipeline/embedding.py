"""The third stage of an ingest: give passages their vectors."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from ingest.encoders import Embedder, load_embedder
from ingest.encoders.model_cache import canonical, fingerprint
from ingest.options import DEFAULT_EMBEDDER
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
) -> int:
    """Return how many texts went through the embedder; the rest had a vector already."""
    if not passages:
        return 0
    if len(passages) <= CHROMA_HEAD_START:
        stores.chroma.start()
    embedder = embedder or stores.embedder()
    embedded = 0
    indexing: Future[bool] | None = None
    on_progress(Progress("embedding", 0, len(passages)))
    # Chroma builds each shard in its own process while the next is embedded.
    with ThreadPoolExecutor(1, thread_name_prefix="indexing") as background:
        for save, start in enumerate(range(0, len(passages), TEXTS_PER_SAVE), 1):
            batch = passages[start : start + TEXTS_PER_SAVE]
            embedded += _embed_batch(stores.catalog, batch, embedder)
            on_progress(Progress("embedding", start + len(batch), len(passages)))
            if start < len(passages) - CHROMA_HEAD_START <= start + TEXTS_PER_SAVE:
                background.submit(stores.chroma.start)
            if save * TEXTS_PER_SAVE % stores.chroma.best_batch == 0:
                if indexing:
                    indexing.result()
                indexing = background.submit(stores.chroma.catch_up)
    return embedded


def _embed_batch(catalog: Catalog, passages: Sequence[int], embedder: Embedder) -> int:
    vectors = catalog.vectors
    keys, missing, unreadable = {}, {}, []
    for passage in catalog.texts.passages(passages):
        if not embedder.multilingual and passage.language not in LATIN_LANGUAGES:
            unreadable.append(passage.id)
            continue
        text = embedded_text(passage)
        key = keys[passage.id] = hashlib.sha256(text.encode()).digest()[:16]
        if not vectors.has(key):
            missing[key] = text
    vectors.forgo(unreadable)
    made = list(embedder.embed(list(missing.values()))) if missing else []
    vectors.add(keys, dict(zip(missing, made, strict=True)))
    return len(missing)
