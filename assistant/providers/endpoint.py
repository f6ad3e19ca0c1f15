"""Which server answers for a model, and with what key."""

from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True, slots=True, kw_only=True)
class Endpoint:
    provider: str
    model: str
    url: str
    key: str | None = field(default=None, repr=False)
    key_variable: str = ""
    is_custom: bool = False
    """The user runs or chose the server."""
    timeout: float = 300
    retries: int = 2
