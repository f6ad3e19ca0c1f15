"""A group of tools, and the one way in which a model's call is run."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from assistant.errors import ToolError
from assistant.tools.consent import Consent
from assistant.tools.paging import Pager, Part, Remainder, Show, ToolResult, as_parts, plainly
from assistant.tools.tool import OUTPUT_LIMIT, Tool
from ingest import IbidError

_LONGEST_ERROR = 2_000


class ToolSet:
    """Tools under unique names.

    A member is a `Tool`, a plain function, another `ToolSet`, or an object with `@tool` methods.
    A subclass's own `@tool` methods are members. Later changes to a nested set show in this one.
    """

    def __init__(self, members: Iterable[object] = (), *, name: str = "") -> None:
        self.name = name
        self._members: list[Tool | ToolSet] = []
        self._parents: list[ToolSet] = []
        self._pager = Pager()
        self._read_more = Tool(self.read_more)
        self.add(*_tool_methods(self), *members)

    def add(self, *members: object) -> None:
        """Raises `ValueError` if a name is taken, here or in a set that holds this one."""
        for member in map(_as_member, members):
            holders = list(self._with_ancestors())
            if any(member is holder for holder in holders):
                raise ValueError("A tool set cannot hold itself")
            taken = {self._read_more.name, *(tool.name for holder in holders for tool in holder)}
            for tool in [member] if isinstance(member, Tool) else member:
                if tool.name in taken:
                    raise ValueError(f"There is already a tool named {tool.name}")
            self._members.append(member)
            if isinstance(member, ToolSet):
                member._parents.append(self)

    def remove(self, target: str | Tool | ToolSet) -> None:
        """Take out a tool or a nested set, or the one of that name, at any depth."""
        wanted = target.name if isinstance(target, Tool) else target
        if not self._remove(wanted):
            raise KeyError(f"There is no tool or tool set {target!r}")

    def replace_all(self, *members: object) -> None:
        for member in list(self._members):
            self._remove(member if isinstance(member, ToolSet) else member.name)
        self.add(*members)

    def __iter__(self) -> Iterator[Tool]:
        for member in self._members:
            yield from [member] if isinstance(member, Tool) else member

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        return any(tool.name == name for tool in self)

    def offered(self) -> list[Tool]:
        """What a model is told about: every tool, then `read_more`."""
        tools = list(self)
        return [*tools, self._read_more] if tools else []

    def read_more(self, cursor: int) -> Remainder:
        """Get the next page of a tool's output.

        Args:
            cursor: The number given at the end of the page before.
        """
        return self._pager.remainder(cursor)

    async def run(
        self,
        name: str,
        arguments: str | Mapping[str, Any],
        *,
        consent: Consent | None = None,
        show: Show = plainly,
        room: int | None = None,
    ) -> ToolResult:
        """Run one call. Every failure but cancellation comes back as an error result.

        Args:
            arguments: As the model sent them: JSON text or a mapping.
            consent: Asked before anything but reading. Without it the answer is no.
            show: Writes a passage for the model. Called only for those on the page returned.
            room: Characters that the request can still hold.
        """
        from assistant.tools.calling import call

        try:
            tool = self._find(name)
            value = await call(tool, arguments, consent)
            if not isinstance(value, Remainder):
                page_size = max(tool.output_limit, (room or 0) if tool.fills_context else 0)
                value = Remainder(tuple(as_parts(value)), page_size, self._checker(tool))
            return self._pager.page(value, show, room)
        except Exception as error:
            kind = "" if isinstance(error, IbidError) else f"{type(error).__name__}: "
            longest = min(_LONGEST_ERROR, max(room or OUTPUT_LIMIT, 200))
            return ToolResult(f"Error: {kind}{error}"[:longest], is_error=True)

    def is_current(self, parts: Sequence[Part]) -> bool:
        """Whether the unread pages of an output of this set's tools may still be shown."""
        return True

    def with_replaced(self, old: ToolSet, new: ToolSet) -> ToolSet:
        """A copy in which a nested set's tools are those of another, with the same names."""
        for name in {tool.name for tool in new} - {tool.name for tool in old}:
            new.remove(name)
        replaced = ToolSet()
        replaced._members = [new if member is old else member for member in self._members]
        return replaced

    async def start(self) -> list[str]:
        """Connect any nested set that needs it. Returns a sentence for each that failed."""
        import asyncio

        failures = await asyncio.gather(*(nested.start() for nested in self._sets()))
        return [failure for group in failures for failure in group]

    def close(self) -> None:
        """End any process that a nested set started."""
        for nested in self._sets():
            nested.close()

    def _find(self, name: str) -> Tool:
        tools = {tool.name: tool for tool in self.offered()}
        if name not in tools:
            raise ToolError(f"There is no tool named {name!r}. There are: {', '.join(tools)}.")
        return tools[name]

    def _checker(self, tool: Tool) -> Callable[[Sequence[Part]], bool]:
        checks = [
            self.is_current,
            *(each._checker(tool) for each in self._sets() if tool.name in each),
        ]
        return lambda parts: all(check(parts) for check in checks)

    def _sets(self) -> list[ToolSet]:
        return [member for member in self._members if isinstance(member, ToolSet)]

    def _with_ancestors(self) -> Iterator[ToolSet]:
        yield self
        for parent in self._parents:
            yield from parent._with_ancestors()

    def _remove(self, wanted: str | ToolSet) -> bool:
        for member in self._members:
            if member is wanted or member.name == wanted:
                self._members.remove(member)
                if isinstance(member, ToolSet):
                    member._parents.remove(self)
                return True
        return any(nested._remove(wanted) for nested in self._sets())


def _tool_methods(owner: object) -> list[Tool]:
    attributes = {k: v for base in reversed(type(owner).__mro__) for k, v in vars(base).items()}
    return [getattr(owner, name) for name, value in attributes.items() if isinstance(value, Tool)]


def _as_member(member: object) -> Tool | ToolSet:
    if isinstance(member, Tool | ToolSet):
        return member
    if inspect.isroutine(member):
        return Tool(member)
    if methods := _tool_methods(member):
        return ToolSet(methods, name=type(member).__name__)
    raise TypeError(f"{member!r} is not a function, a tool, a tool set or an object with tools")
