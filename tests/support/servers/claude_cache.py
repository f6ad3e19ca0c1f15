"""Claude's prompt cache, by the rules in Anthropic's documentation."""

import json

from assistant.util.tokens import estimate
from tests.support.servers.script import require

SHORTEST_PREFIX = 1024
MOST_MARKS = 4
LOOK_BACK = 20


def unmarked(block):
    return {name: value for name, value in block.items() if name != "cache_control"}


def billed(usage):
    """Input tokens, weighted by their price."""
    read, written = usage.cache_read_tokens, usage.cache_write_tokens
    return usage.input_tokens - 0.9 * read + 0.25 * written


class ClaudeCache:
    def __init__(self):
        self.prefixes = set()

    def charge(self, body, system, messages):
        """The tokens sent, read and written. `system` and `messages` are lists of blocks."""
        blocks = [*body.get("tools", []), *system, *messages]
        marks = {at for at, block in enumerate(blocks) if "cache_control" in block}
        marks |= {len(blocks) - 1} if "cache_control" in body else set()
        require(len(marks) <= MOST_MARKS, "Too many cache_control marks")
        prefix, total, ends = None, 0, []
        for at, block in enumerate(blocks):
            is_message = at >= len(blocks) - len(messages)
            text = json.dumps(unmarked(block), ensure_ascii=False)
            prefix = hash((prefix, text, is_message and str(body.get("tool_choice"))))
            total += estimate(text)
            ends.append((prefix, total))
        seen = [end for mark in marks for end in ends[max(mark - LOOK_BACK, 0) : mark + 1]]
        read = max((size for prefix, size in seen if prefix in self.prefixes), default=0)
        kept = [ends[mark] for mark in marks if ends[mark][1] >= SHORTEST_PREFIX]
        self.prefixes.update(prefix for prefix, _ in kept)
        return total, read, max([read, *(size for _, size in kept)]) - read


def blocks_of(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content
