"""A collection's vectors in embedded Chroma, parted into shards by passage number.

Each vector that joins a graph costs more than the one before, as the graph deepens and outgrows the
processor's cache. Shards keep that cost level, and let a part be rebuilt without the rest.
"""

import os
import shutil
from collections.abc import Sequence
from typing import Any

from ingest.store.catalog import Catalog
from ingest.store.catalog.vectors import EVERY_PASSAGE
from ingest.store.chroma_queries import Neighbours, merged
from ingest.store.chroma_shard import Shard, ShardState
from ingest.store.chroma_sizes import SHARD_VECTORS
from ingest.store.seal import chroma_seal
from ingest.system.portability import allow_many_open_files


class EmbeddedChroma:
    """The seal keeps the list of shards, and how far each has followed the catalog's log."""

    def __init__(self, catalog: Catalog) -> None:
        allow_many_open_files()  # Each shard holds about a dozen.
        self._catalog = catalog
        self._folder = catalog.folder / "chroma"
        self._seal = chroma_seal(catalog.folder)
        self._shards: list[Shard] = []
        self.epoch = self.position = 0
        self._build = ""
        """Tells this index from one that another process built anew to the same position."""

    def load(self) -> bool:
        """False if it is missing or may be damaged."""
        sealed = self._seal.state()
        if sealed.get("catalog") != self._catalog.id:
            return False
        if sealed != self._state():
            # Embedded Chroma does not see another process's writes until it is reopened.
            self._replace_shards([ShardState(**each) for each in sealed["shards"]])
            self.epoch, self.position = sealed["epoch"], sealed["position"]
            self._build = sealed["build"]
        return True

    def save(self) -> None:
        self._seal.close(self._state())  # Even reading touches Chroma's files.

    def start_over(self, epoch: int) -> None:
        self.drop()
        self._folder.mkdir(exist_ok=True)
        self.epoch, self.position, self._build = epoch, 0, os.urandom(8).hex()

    def drop(self) -> None:
        self._replace_shards([ShardState(0)])
        shutil.rmtree(self._folder, ignore_errors=True)

    def step(self, end: int) -> float:
        """Bring the shards up to `end`, but build one at most. Return the share of the way."""
        has_built = False
        for shard, span in self._with_spans():
            if shard.state.position >= end:
                continue
            changes = self._catalog.vectors.changes(shard.state.position, end, within=span)
            added, dropped = changes.added, changes.dropped
            if (added or dropped) and shard.is_worn_by(len(added), len(dropped)):
                if has_built:
                    break
                self._rebuild(shard, span, end)
                has_built = True
            else:
                shard.update(added, dropped)
            shard.state.position = end
        if any(shard.state.position < end for shard in self._shards):
            done = sum(each.state.count for each in self._shards if each.state.position >= end)
            return done / (max(done, self._catalog.vectors.count()) + 1)
        if all(shard.state.position == end for shard in self._shards):
            # The range of a shard that was emptied falls to the one before it.
            self._shards[1:-1] = [shard for shard in self._shards[1:-1] if shard.state.built]
        self.position = max(self.position, end)
        return 1

    def count(self) -> int:
        return sum(shard.state.count for shard in self._shards)

    def query(self, vectors: Any, limit: int, among: Sequence[int] | None = None) -> Neighbours:
        results: list[Neighbours] = [[[] for _ in vectors]]
        for shard, span in self._with_spans():
            inside = None if among is None else [number for number in among if number in span]
            if shard.state.count and inside != []:
                results.append(shard.query(vectors, limit, inside))
        return merged(results, limit)

    def _rebuild(self, shard: Shard, span: range, end: int) -> None:
        """A shard that comes out large leaves the rest of its range to a new one."""
        numbers = self._catalog.vectors.changes(0, end, within=span).added
        shard.build(taken := numbers[:SHARD_VECTORS])
        is_last = shard is self._shards[-1]
        if taken != numbers or (is_last and len(taken) > SHARD_VECTORS / 2):
            state = ShardState(taken[-1] + 1, position=end if taken == numbers else 0)
            rest = Shard(self._folder, self._catalog.vectors, state)
            self._shards.insert(self._shards.index(shard) + 1, rest)
            if len(taken) == SHARD_VECTORS:
                shard.close()  # A long ingest then holds only one in memory.

    def _with_spans(self) -> list[tuple[Shard, range]]:
        starts = [shard.state.start for shard in self._shards]
        stops = [*starts[1:], EVERY_PASSAGE[0].stop]
        return [*zip(self._shards, map(range, starts, stops), strict=True)]

    def _replace_shards(self, states: list[ShardState]) -> None:
        for shard in self._shards:
            shard.close()
        self._shards = [Shard(self._folder, self._catalog.vectors, state) for state in states]

    def _state(self) -> dict[str, Any]:
        return {
            "catalog": self._catalog.id,
            "epoch": self.epoch,
            "position": self.position,
            "build": self._build,
            "shards": [vars(shard.state) for shard in self._shards],
        }
