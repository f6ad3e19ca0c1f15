"""Anthropic's Messages protocol."""

import json
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Iterator
from itertools import groupby
from types import ModuleType
from typing import Any

from assistant.events import Text
from assistant.messages import Message, Usage
from assistant.providers.base import Json, Reply, Request
from assistant.providers.failures import Failure
from assistant.providers.http import RemoteProvider
from assistant.providers.portable import received_call
from ingest.system.endpoints import NO_KEY


class AnthropicProvider(RemoteProvider):
    sdk_name = "anthropic"
    path = "/v1/messages"
    optional = ("cache_control",)
    limit_names = ("max_tokens",)

    def connect(self, sdk: ModuleType) -> Any:
        options = self.endpoint.client_options(sdk, sdk.DefaultAsyncHttpxClient)
        is_token = self.endpoint.key_variable == "ANTHROPIC_AUTH_TOKEN"
        options["auth_token" if is_token else "api_key"] = self.endpoint.key or NO_KEY
        options["base_url"] = options["base_url"].removesuffix("/v1")
        return sdk.AsyncAnthropic(open_telemetry=False, **options)

    def encode(self, request: Request) -> Json:
        marks = self.cache.marks(request)
        by_speaker = groupby(request.messages, lambda message: message.role == "assistant")
        body: Json = {
            "system": marks.system,
            "messages": [
                {"role": "assistant" if is_assistant else "user", "content": [*_blocks(messages)]}
                for is_assistant, messages in by_speaker
            ],
            **self.limit(request),
            **marks.parameters,
        }
        if request.tools:
            body["tools"] = [
                {
                    "name": tool.name,
                    "description": tool.description,
                    "input_schema": tool.parameters,
                }
                for tool in request.tools
            ]
            if request.must_answer:
                body["tool_choice"] = {"type": "none"}
        return body

    async def decode(self, events: AsyncIterator[Json]) -> AsyncGenerator[Text | Reply, None]:
        message: Json = {}
        blocks: dict[int, Json] = {}
        async for event in events:
            match event.get("type", "message"):
                case "message":
                    message, blocks = event, dict(enumerate(event["content"]))
                    message["stop_reason"] = message.get("stop_reason") or "end_turn"
                case "message_start":
                    message = event["message"]
                case "content_block_start":
                    block = blocks[event["index"]] = event["content_block"]
                    if block.get("text"):
                        yield Text(block["text"])
                case "content_block_delta":
                    block, delta = blocks[event["index"]], event["delta"]
                    for name in delta.keys() & {"text", "thinking", "signature", "partial_json"}:
                        block[name] = (block.get(name) or "") + delta[name]
                    if delta.get("text"):
                        yield Text(delta["text"])
                case "message_delta":
                    counts = {name: n for name, n in (event.get("usage") or {}).items() if n}
                    message |= event["delta"] | {"usage": (message.get("usage") or {}) | counts}
                case "error":
                    raise Failure(event)
        yield _reply(message, list(blocks.values()))


def _blocks(messages: Iterable[Message]) -> Iterator[Json]:
    for message in messages:
        if message.role == "tool":
            result = {"tool_use_id": message.call_id, "content": _output(message)}
            yield {"type": "tool_result", **result} | (
                {"is_error": True} if message.is_error else {}
            )
            continue
        uses = (
            {"type": "tool_use", "id": c.id, "name": c.name, "input": json.loads(c.arguments)}
            for c in message.tool_calls
        )
        # Thinking goes back unchanged and in its place; empty text would be rejected.
        for block in message.native or [{"type": "text", "text": message.content}]:
            if block["type"] == "tool_use":
                yield next(uses)
            elif block["type"] != "text":
                yield block
            elif block["text"].strip():
                yield {"type": "text", "text": block["text"]}
        yield from uses


def _output(result: Message) -> str | list[Json]:
    sources = [
        {"type": "base64", "media_type": picture.media_type, "data": picture.base64}
        for picture in result.pictures
    ]
    images: list[Json] = [{"type": "image", "source": source} for source in sources]
    return [{"type": "text", "text": result.content}, *images] if images else result.content


def _reply(message: Json, blocks: list[Json]) -> Reply:
    reason = message.get("stop_reason")
    if reason is None:
        raise Failure(kind="cut")
    if reason == "refusal":
        raise Failure((message.get("stop_details") or {}).get("explanation") or "", kind="refusal")
    if reason == "schema_enforcement_failed":
        raise Failure("It could not write a valid tool call.")
    text = "".join(block["text"] for block in blocks if block["type"] == "text")
    calls = tuple(
        received_call(
            block.get("id"), block["name"], block.get("partial_json") or block.get("input")
        )
        for block in blocks
        if block["type"] == "tool_use"
    )
    usage = message.get("usage") or {}
    read = usage.get("cache_read_input_tokens") or 0
    written = usage.get("cache_creation_input_tokens") or 0
    sent = (usage.get("input_tokens") or 0) + read + written
    return Reply(
        Message("assistant", text, calls, native=blocks),
        Usage(sent, usage.get("output_tokens") or 0, read, written, cost=None),
        cut_short=reason in ("max_tokens", "model_context_window_exceeded"),
    )
