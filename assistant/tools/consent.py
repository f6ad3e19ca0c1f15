"""What a tool call would do, and who may allow it."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Risk(StrEnum):
    READ = "read"
    """Runs freely."""
    WRITE = "write"
    """Adds something. The user may allow the tool for the rest of a chat."""
    DESTROY = "destroy"
    """Overwrites or deletes. The user is asked every time."""


@dataclass(frozen=True, slots=True)
class Change:
    """What one call would do, as its tool's `preview` describes it."""

    risk: Risk
    summary: str
    diff: str = ""


@dataclass(frozen=True, slots=True)
class ConsentRequest:
    """All of its text comes from the model, so show it as plain text."""

    tool: str
    arguments: Mapping[str, Any]
    risk: Risk
    summary: str
    """One line, such as "Overwrite plan.md"."""
    diff: str = ""
    """A unified diff; the arguments, if the tool has no preview."""


Consent = Callable[[ConsentRequest], bool | Awaitable[bool]]


def unified_diff(name: str, before: str | None, after: str | None) -> str:
    """None stands for a file that does not exist."""
    import difflib

    old, new = (before or "").splitlines(), (after or "").splitlines()
    header = [
        f"--- {name if before is not None else '/dev/null'}",
        f"+++ {name if after is not None else '/dev/null'}",
    ]
    if len(old) * len(new) > _LARGEST_COMPARISON:
        return "\n".join([*header, *(f"-{line}" for line in old), *(f"+{line}" for line in new)])
    return "\n".join([*header, *list(difflib.unified_diff(old, new, lineterm=""))[2:]])


# Matching lines can take the product of the two lengths. Past this, both texts are shown whole.
_LARGEST_COMPARISON = 25_000_000
