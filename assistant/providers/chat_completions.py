"""Chat Completions, as OpenRouter and other compatible servers speak it."""

from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import asdict
from types import ModuleType
from typing import Any

from assistant.events import Text
from assistant.messages import Message, Usage
from assistant.providers.base import Json, Reply, Request
from assistant.providers.chat_deltas import CallCollector, ThinkFilter, add_reasoning
from assistant.providers.failures import Failure
from assistant.providers.http import RemoteProvider
from assistant.providers.portable import with_pictures_apart


class ChatProvider(RemoteProvider):
    sdk_name = "openai"
    path = "/chat/completions"
    optional = ("stream_options", "tool_choice", "cache_control")
    limit_names = ("max_tokens", "max_completion_tokens")
    _wants_reasoning = False

    def connect(self, sdk: ModuleType) -> Any:
        return sdk.AsyncOpenAI(**self.endpoint.openai_options(sdk, sdk.DefaultAsyncHttpxClient))

    def encode(self, request: Request) -> Json:
        messages = [*map(_message, with_pictures_apart(request.messages))]
        if self._wants_reasoning and any(message.tool_calls for message in request.messages):
            for message in messages:  # That of earlier turns is gone, and a blank serves for it.
                if message["role"] == "assistant":
                    message.setdefault("reasoning_content", " ")
        system: Json = {"role": "system", "content": request.system}
        body: Json = {"messages": [system, *messages], **self.limit(request)}
        if self.endpoint.provider == "openrouter" and "anthropic/" in self.endpoint.model:
            marks = self.cache.marks(request)
            system["content"] = marks.system
            body |= marks.parameters
        if request.stream:
            body["stream_options"] = {"include_usage": True}
        if request.tools:
            body["tools"] = [{"type": "function", "function": asdict(t)} for t in request.tools]
            if request.must_answer:
                body["tool_choice"] = "none"
        return body

    async def decode(self, events: AsyncIterator[Json]) -> AsyncGenerator[Text | Reply, None]:
        pieces: list[str] = []
        calls, visible = CallCollector(), ThinkFilter()
        reasoning: Json = {}
        usage: Json = {}
        refusal, finish = "", None
        async for event in events:
            if event.get("error"):
                raise Failure(event)
            usage = event.get("usage") or usage
            for choice in (event.get("choices") or [])[:1]:
                delta = choice.get("delta") or choice.get("message") or {}
                finish = choice.get("finish_reason") or finish or ("message" in choice and "stop")
                if finish == "error":
                    raise Failure(choice.get("error") or "")
                refusal += delta.get("refusal") or ""
                add_reasoning(reasoning, delta)
                calls.add(delta.get("tool_calls") or [])
                if text := visible.add(_text(delta.get("content")), is_last=bool(finish)):
                    pieces.append(text)
                    yield Text(text)
        if refusal or finish == "content_filter":
            raise Failure(refusal, kind="refusal")
        if not finish:
            raise Failure(kind="cut")
        self._wants_reasoning |= "reasoning_content" in reasoning
        native = {"reasoning": reasoning, "extras": calls.extras()}
        message = Message("assistant", "".join(pieces), calls.finished(), native=native)
        yield Reply(message, self._usage(usage), cut_short=finish == "length")

    def adapt(self, failure: Failure, body: Json) -> bool:
        """Once tools have been used, DeepSeek and Kimi refuse a message without its reasoning."""
        if failure.status == 400 and "reasoning_content" in failure.text:
            had_it, self._wants_reasoning = self._wants_reasoning, True
            return not had_it
        return super().adapt(failure, body)

    def carried_over(self, message: Message) -> Message:
        """Gemini and DeepSeek demand their thinking back. Claude's is tied to the old prompt."""
        details = message.native["reasoning"].get("reasoning_details", []) if message.native else []
        is_claude = any(str(each.get("format")).startswith("anthropic") for each in details)
        is_claude = is_claude or "claude" in self.endpoint.model.lower()
        return super().carried_over(message) if is_claude else message

    def _usage(self, usage: Json) -> Usage:
        cache = usage.get("prompt_tokens_details") or {}
        return Usage(
            usage.get("prompt_tokens") or 0,
            usage.get("completion_tokens") or 0,
            cache.get("cached_tokens") or 0,
            cache.get("cache_write_tokens") or 0,
            cost=usage.get("cost") if self.endpoint.provider == "openrouter" else None,
        )


def _message(message: Message) -> Json:
    wire: Json = {"role": message.role, "content": message.content}
    if message.pictures:
        images = ({"type": "image_url", "image_url": {"url": p.url}} for p in message.pictures)
        wire["content"] = [{"type": "text", "text": message.content}, *images]
    if message.role == "tool":
        wire["tool_call_id"] = message.call_id
    if message.tool_calls:
        native = message.native or {"reasoning": {}, "extras": [{}] * len(message.tool_calls)}
        wire |= native["reasoning"] | {"content": message.content or None}
        wire["tool_calls"] = [
            {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
            | extra
            for c, extra in zip(message.tool_calls, native["extras"], strict=True)
        ]
    return wire


def _text(content: str | list[Json] | None) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content or ""
