"""Embedded Chroma in shards of reduced vectors gives what an exact search gives."""

import random

import numpy as np
import pytest

from ingest.options import IndexOptions
from ingest.store import chroma_embedded, chroma_shard
from ingest.store.catalog import Catalog
from ingest.store.catalog.packing import packed, repacked, unpacked
from ingest.store.catalog.vectors import EVERY_PASSAGE
from ingest.store.chroma_worker import ChromaSession

DIMENSIONS = 384


def on_topic(topic, count, seed):
    """Unit vectors that lie near a space of the topic's own."""
    space = np.random.default_rng(topic).normal(size=(40, DIMENSIONS))
    rng = np.random.default_rng(seed)
    vectors = rng.normal(size=(count, 40)) @ space + rng.normal(size=(count, DIMENSIONS))
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def give(catalog, numbers, topic):
    catalog.database.run_many("INSERT INTO embeddings VALUES (?, NULL)", zip(numbers))
    keys = {number: str(number).encode() for number in numbers}
    vectors = on_topic(topic, len(numbers), numbers[0])
    catalog.vectors.add(keys, dict(zip(keys.values(), vectors, strict=True)))


def take(catalog, numbers):
    ends = numbers[0], numbers[-1]
    catalog.database.rows("DELETE FROM embeddings WHERE passage BETWEEN ? AND ?", *ends)
    catalog.database.rows("INSERT INTO vector_changes VALUES (NULL, ?, ?, 1)", *ends)


def exact(catalog, vector, among):
    numbers, stored = catalog.vectors.of(catalog.vectors.embedded(among))
    return [numbers[row] for row in np.argsort(-stored @ vector)[:5]]


@pytest.fixture
def catalog(tmp_path, monkeypatch):
    monkeypatch.setattr(chroma_embedded, "SHARD_VECTORS", 500)
    monkeypatch.setattr(chroma_shard, "REDUCED_FROM", 200)
    catalog = Catalog(tmp_path)
    yield catalog
    catalog.database.close()


def test_any_run_of_changes_leaves_search_exact(catalog):
    rng, held = random.Random(3), []
    blocks = [range(1000 * n, 1000 * n + rng.choice([20, 150, 700])) for n in range(1, 9)]
    rng.shuffle(blocks)  # Passages do not get their vectors in the order of their numbers.
    session = ChromaSession(catalog.folder, IndexOptions())
    for topic, block in enumerate(blocks):
        give(catalog, block, topic)
        held.append(block)
        if topic % 3 == 2:
            take(catalog, held.pop(rng.randrange(len(held) - 1)))
        [asked] = on_topic(topic, 1, 0)
        assert session.count() == sum(map(len, held))
        assert session.nearest(asked[None], 5, None) == [exact(catalog, asked, EVERY_PASSAGE)]
        for among in (held[:1], held[1:] or held):
            assert session.nearest(asked[None], 5, among) == [exact(catalog, asked, among)]
    assert len(list(catalog.folder.glob("chroma/*/components.npy"))) > 2
    session.drop()


def test_shards_are_smaller_than_their_vectors_and_go_with_them(catalog):
    def size():
        return sum(file.stat().st_size for file in catalog.folder.glob("chroma/*/*/*"))

    session = ChromaSession(catalog.folder, IndexOptions())
    give(catalog, range(1, 1001), 0)
    end = catalog.vectors.position()[1]
    assert session.advance(end, False) == (True, pytest.approx(0.5, abs=0.01))
    assert session.advance(end, False)[1] == 1
    assert 0 < size() < 0.6 * 1000 * DIMENSIONS * 4

    take(catalog, range(1, 1001))
    assert (session.count(), size()) == (0, 0)
    assert session.nearest(on_topic(0, 1, 0), 5, None) == [[]]


def test_a_stored_vector_keeps_its_cosines():
    vectors = on_topic(0, 200, 0)
    for pack in (packed, lambda vector: repacked(vector.astype("<f2").tobytes())):
        back = unpacked([pack(vector) for vector in vectors])
        assert np.abs(back @ vectors.T - vectors @ vectors.T).max() < 0.003
    assert not unpacked([packed(np.zeros(8, np.float32))]).any()
