"""OpenAI's Responses protocol, which its reasoning models need for tools."""

from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from dataclasses import asdict
from types import ModuleType
from typing import Any

from assistant.events import Text
from assistant.messages import Message, Usage
from assistant.providers.base import Json, Reply, Request
from assistant.providers.failures import Failure
from assistant.providers.http import RemoteProvider
from assistant.providers.portable import received_call


class ResponsesProvider(RemoteProvider):
    sdk_name = "openai"
    path = "/responses"
    limit_names = ("max_output_tokens",)

    def connect(self, sdk: ModuleType) -> Any:
        return sdk.AsyncOpenAI(**self.endpoint.openai_options(sdk, sdk.DefaultAsyncHttpxClient))

    def encode(self, request: Request) -> Json:
        body: Json = {
            "instructions": request.system,
            "input": [item for message in request.messages for item in _items(message)],
            **self.limit(request),
            "store": False,  # The default keeps the user's documents for a month.
        }
        if request.tools:
            body["tools"] = [
                {"type": "function", **asdict(tool), "strict": False} for tool in request.tools
            ]
            if request.must_answer:
                body["tool_choice"] = "none"
        return body

    async def decode(self, events: AsyncIterator[Json]) -> AsyncGenerator[Text | Reply, None]:
        items: list[Json] = []
        pieces: list[str] = []
        response = None
        async for event in events:
            match event.get("type"):
                case "response.output_text.delta":
                    pieces.append(event["delta"])
                    yield Text(event["delta"])
                case "response.output_item.added" if pieces and event["item"]["type"] == "message":
                    yield Text("\n\n")
                case "response.output_item.done":
                    items.append(event["item"])
                case "response.completed" | "response.incomplete" | "response.failed":
                    response = {"status": event["type"].partition(".")[2]} | event["response"]
                case "error":
                    raise Failure(event)
                case None:
                    response = event
        if response is None:
            raise Failure(kind="cut")
        output = response.get("output") or []
        yield _reply(response, items if len(items) >= len(output) else output, "".join(pieces))


def _items(message: Message) -> Iterator[Json]:
    if message.role == "tool":
        images = [{"type": "input_image", "image_url": each.url} for each in message.pictures]
        parts = [{"type": "input_text", "text": message.content}, *images]
        output = parts if images else message.content
        yield {"type": "function_call_output", "call_id": message.call_id, "output": output}
        return
    calls = (
        {"type": "function_call", "call_id": c.id, "name": c.name, "arguments": c.arguments}
        for c in message.tool_calls
    )
    if message.native:  # Reasoning goes back unchanged, each item before the one that it led to.
        for item in message.native:
            yield item | next(calls) if item["type"] == "function_call" else item
    elif message.content:
        yield {"role": message.role, "content": message.content}
    yield from calls


def _reply(response: Json, items: list[Json], streamed: str) -> Reply:
    if response.get("error") or response.get("status") == "failed":
        raise Failure(response.get("error") or "")
    parts = [part for item in items if item["type"] == "message" for part in item["content"] or []]
    refusals = [part["refusal"] for part in parts if part["type"] == "refusal"]
    reason = (response.get("incomplete_details") or {}).get("reason")
    if refusals or reason == "content_filter":
        raise Failure(" ".join(refusals), kind="refusal")

    calls = [
        received_call(item.get("call_id"), item["name"], item.get("arguments"))
        for item in items
        if item["type"] == "function_call"
    ]
    text = "\n\n".join(part["text"] for part in parts if part["type"] == "output_text") or streamed
    usage = response.get("usage") or {}
    cache = usage.get("input_tokens_details") or {}
    return Reply(
        Message("assistant", text, tuple(calls), native=items),
        Usage(
            usage.get("input_tokens") or 0,
            usage.get("output_tokens") or 0,
            cache.get("cached_tokens") or 0,
            cache.get("cache_write_tokens") or 0,
            cost=None,
        ),
        cut_short=response.get("status") == "incomplete",
    )
