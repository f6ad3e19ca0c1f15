"""Where a request to Claude asks for its prompt to be cached.

A cached prefix costs 1.25 times its price to write and a tenth to read. Most turns take one
request, and the next has other passages, so it is tool rounds that write. Any other request writes
only what its own reading pays for, and so never costs more than it would without a cache.
"""

import time
from dataclasses import dataclass

from assistant.messages import Usage
from assistant.providers.base import Json, Request
from assistant.util.tokens import estimate

MARK = {"cache_control": {"type": "ephemeral"}}
LIFE_SECONDS = 285  # Five minutes from the start of the last request that used it, less a margin.
WRITTEN_PER_READ = 3  # Reading a token saves what writing 3.6 costs, and our counts are rough.


@dataclass(frozen=True, slots=True)
class Marks:
    system: list[Json]
    """The system prompt as blocks: the part that every turn shares, and the rest."""
    parameters: Json
    """The mark that covers the messages too, if there is one."""


class PromptCache:
    def __init__(self) -> None:
        self._cached: list[int] = []
        """Hashes of the prefixes that the last marked request left in the cache."""
        self._since = 0.0
        self._marked: list[int] = []

    def marks(self, request: Request) -> Marks:
        parts = [request.system[: request.shared], request.system[request.shared :]]
        parts = [part for part in parts if part.strip()]
        prefixes = [hash((repr(request.tools), *parts[: n + 1])) for n in range(len(parts))]
        is_fresh = time.time() - self._since < LIFE_SECONDS
        count = sum(is_fresh and prefix in self._cached for prefix in prefixes)
        if request.must_answer:
            pass  # No request will follow that could read it.
        elif request.messages[-1].role == "tool":
            count = len(parts) + 1
        elif count and _last_turn_used_tools(request):
            sizes = [*map(estimate, parts), estimate(repr(request.messages))]
            tools = sum(estimate(f"{t.description} {t.parameters}") for t in request.tools)
            room = WRITTEN_PER_READ * (tools + sum(sizes[:count]))
            while count < len(sizes) and (room := room - sizes[count]) >= 0:
                count += 1
        self._marked = prefixes[:count]
        blocks = [{"type": "text", "text": part} for part in parts]
        system = [block | MARK if n < count else block for n, block in enumerate(blocks)]
        return Marks(system, MARK if count > len(parts) else {})

    def note(self, usage: Usage, started: float) -> None:
        """Remember what the last request, which began at `started`, left in the cache."""
        if self._marked:
            is_cached = usage.cache_read_tokens or usage.cache_write_tokens
            self._cached, self._since = self._marked if is_cached else [], started


def _last_turn_used_tools(request: Request) -> bool:
    """Then this one is likely to."""
    return [message.role for message in request.messages[-3:]] == ["tool", "assistant", "user"]
