"""One call of a tool: its arguments, the user's consent and the time limit."""

import asyncio
import inspect
import json
from collections.abc import Callable, Mapping
from typing import Any
from weakref import WeakValueDictionary

from assistant.errors import ToolError
from assistant.tools.consent import Change, Consent, ConsentRequest, Risk
from assistant.tools.tool import Tool
from assistant.util.threads import in_thread

_changing: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


async def call(tool: Tool, given: str | Mapping[str, Any], consent: Consent | None) -> Any:
    raw = _parsed(given)
    arguments = tool.validate(raw)
    if tool.risk is Risk.READ:
        return await _limited(tool, tool.function, arguments)
    # One change at a time, so that each preview sees what the calls before it did.
    async with _changing.setdefault(id(asyncio.get_running_loop()), asyncio.Lock()):
        change = await _preview(tool, raw, arguments)
        request = ConsentRequest(tool.name, raw, change.risk, change.summary, change.diff)
        if change.risk is not Risk.READ and not await _granted(consent, request):
            raise ToolError(
                f"The user did not allow this, so nothing was done: {change.summary}. "
                "Do not try again unless they ask."
            )
        if await _preview(tool, raw, arguments) != change:
            raise ToolError("Nothing was done: it changed while the user was being asked.")
        return await _limited(tool, tool.function, arguments)


def _parsed(given: str | Mapping[str, Any]) -> dict[str, Any]:
    try:
        arguments = json.loads(given.strip() or "{}") if isinstance(given, str) else given
    except ValueError as error:
        raise ToolError(f"Invalid arguments. They are not JSON: {error}") from None
    if not isinstance(arguments, Mapping | None):
        raise ToolError("Invalid arguments. They must be one JSON object.")
    return dict(arguments or {})


async def _preview(tool: Tool, raw: dict[str, Any], arguments: dict[str, Any]) -> Change:
    if tool.preview:
        change: Change = await _limited(tool, tool.preview, arguments)
        return change
    shown = json.dumps(raw, indent=2, ensure_ascii=False, default=str) if raw else ""
    return Change(tool.risk, f"Run {tool.name}", shown)


async def _granted(consent: Consent | None, request: ConsentRequest) -> bool:
    answer = consent(request) if consent else False
    return (await answer if inspect.isawaitable(answer) else answer) is True


async def _limited(tool: Tool, function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    task = asyncio.ensure_future(_invoke(function, arguments))
    try:
        await asyncio.wait([task], timeout=tool.timeout)
        if task.done() and not task.cancelled():
            return task.result()
    finally:
        task.cancel()
    warning = "" if tool.risk is Risk.READ else " It may still take effect."
    raise ToolError(f"{tool.name} did not finish within {tool.timeout:g} s.{warning}")


async def _invoke(function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    try:
        if inspect.iscoroutinefunction(function):
            return await function(**arguments)
        result = await in_thread(lambda: function(**arguments))
        return await result if inspect.isawaitable(result) else result
    except SystemExit as error:
        raise ToolError(f"The tool exited with status {error.code}.") from None
