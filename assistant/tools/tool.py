"""A function that a model may call."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable
from functools import cached_property, partial
from types import MethodType
from typing import TYPE_CHECKING, Any, Self, overload

from assistant.tools.consent import Change, Risk

if TYPE_CHECKING:
    from assistant.tools.schema import Parameters

TIME_LIMIT = 60.0
OUTPUT_LIMIT = 12_000

_VALID_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


class Tool:
    """A function or method, sync or async, described by its signature and docstring.

    It may return text, a `Passage`, a list of both, or anything that has a JSON form. Passages
    are numbered, so the model can cite them.

    Args:
        risk: Anything but `Risk.READ` runs only with consent.
        preview: Takes the function's arguments and returns the `Change` that they would make.
        timeout: Seconds, not counting the wait for consent.
        output_limit: Characters in one page of output.
        fills_context: Its page grows past `output_limit` to the room that a request has left.
        schema: A JSON Schema, for a function whose signature is only `**arguments`.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        name: str | None = None,
        description: str | None = None,
        risk: Risk = Risk.READ,
        preview: Callable[..., Change] | None = None,
        timeout: float = TIME_LIMIT,
        output_limit: int = OUTPUT_LIMIT,
        fills_context: bool = False,
        schema: dict[str, Any] | None = None,
    ) -> None:
        self.name: str = name or getattr(function, "__name__", "")
        if not _VALID_NAME.fullmatch(self.name):
            raise ValueError(f"A tool's name is 1 to 64 letters, digits, _ or -, not {self.name!r}")
        self.function = function
        self.risk = Risk(risk)
        self.preview = preview
        self.timeout = timeout
        self.output_limit = output_limit
        self.fills_context = fills_context
        self._description = description
        self._schema = schema

    @property
    def description(self) -> str:
        return self._description or self._parameters.description or self.name

    @property
    def schema(self) -> dict[str, Any]:
        """The JSON Schema of the arguments."""
        return self._schema or self._parameters.schema

    def validate(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """The arguments as the function's own types, or a `ToolError` that names each fault."""
        from assistant.tools.schema import check_against

        if self._schema:
            check_against(self._schema, arguments)
            return arguments
        return self._parameters.validate(arguments)

    @cached_property
    def _parameters(self) -> Parameters:
        # Pydantic is slow to load, and a run without a language model never needs a schema.
        from assistant.tools.schema import Parameters

        return Parameters(self.function)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> Self:
        if instance is None:
            return self
        bound = copy.copy(self)
        vars(bound).pop("_parameters", None)
        bound.function = MethodType(self.function, instance)
        if self.preview:
            bound.preview = MethodType(self.preview, instance)
        return bound

    def __repr__(self) -> str:
        return f"<Tool {self.name}>"


@overload
def tool(function: Callable[..., Any], /) -> Tool: ...
@overload
def tool(**options: Any) -> Callable[[Callable[..., Any]], Tool]: ...
def tool(
    function: Callable[..., Any] | None = None, /, **options: Any
) -> Tool | Callable[[Callable[..., Any]], Tool]:
    """Make a `Tool` of a function or method: `@tool`, or `@tool(risk=Risk.WRITE, timeout=5)`."""
    return Tool(function, **options) if function else partial(Tool, **options)
