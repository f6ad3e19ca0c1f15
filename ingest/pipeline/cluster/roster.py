"""The workers that a cluster has at each moment, and which of them is given the next task."""

import asyncio
from collections.abc import Container
from dataclasses import dataclass, field

from ingest.errors import IbidError
from ingest.reports import Problem


class ClusterLost(IbidError):
    """The cluster can do no more. No file is to blame."""


@dataclass(eq=False)
class Node:
    """One Dask worker."""

    address: str
    threads: int
    is_checked: bool = False
    refusal: str = ""
    tasks: int = 0
    mishaps: int = 0
    """Calls that failed on it, and then succeeded on this machine."""
    gone: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def is_usable(self) -> bool:
        return self.is_checked and not self.refusal


class Roster:
    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        self.refused: list[Problem] = []
        self.threads = 0
        """Of the usable nodes."""
        self.has_lost_usable = False
        self.failure = ""
        self._changed = asyncio.Event()
        self._queue = asyncio.Lock()

    def update(self, threads: dict[str, int]) -> list[Node]:
        """Take the scheduler's list, and return the nodes that are new."""
        for address in self.nodes.keys() - threads.keys():
            (node := self.nodes.pop(address)).gone.set()
            self.has_lost_usable |= node.is_usable
        new = [Node(address, threads[address]) for address in threads if address not in self.nodes]
        self.nodes |= {node.address: node for node in new}
        self._recount()
        return new

    def judge(self, node: Node, refusal: str) -> None:
        """Admit the node or, with a reason, give it no more work."""
        if refusal and not node.refusal:
            node.refusal = refusal
            self.refused.append(Problem(node.address, refusal))
        node.is_checked = True
        self._recount()

    def fail(self, failure: str) -> None:
        """End all that waits for a node, now or later."""
        self.failure = self.failure or failure
        self.update({})

    async def take(self, preferred: Container[Node] = ()) -> Node:
        """Wait for a node with room. Each holds one task in reserve, to cover the round trip."""
        async with self._queue:
            while not self.failure:
                nodes = self.nodes.values()
                if free := [n for n in nodes if n.is_usable and n.tasks <= n.threads]:
                    node = min(
                        free,
                        key=lambda n: (
                            n.tasks == n.threads,
                            n not in preferred,
                            n.tasks / n.threads,
                        ),
                    )
                    node.tasks += 1
                    return node
                self._changed.clear()
                await self._changed.wait()
        raise ClusterLost(self.failure)

    def release(self, node: Node) -> None:
        node.tasks -= 1
        self._changed.set()

    def _recount(self) -> None:
        self.threads = sum(node.threads for node in self.nodes.values() if node.is_usable)
        self._changed.set()
