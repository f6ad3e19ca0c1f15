"""Ollama's own protocol, the only one on which it can be asked for a larger window.

Hosted models, and proxies that pass on nothing else, are spoken to in Chat Completions.
"""

import json
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import aclosing
from dataclasses import asdict, replace

from assistant.errors import ContextOverflow
from assistant.events import Notice, Text
from assistant.messages import Message, Usage
from assistant.providers.base import Json, Reply, Request
from assistant.providers.chat_completions import ChatProvider
from assistant.providers.chat_deltas import ThinkFilter
from assistant.providers.context_window import asking, loaded_window
from assistant.providers.failures import Failure
from assistant.providers.portable import received_call, with_pictures_apart
from assistant.settings import Settings
from ingest.system.endpoints import Endpoint

DEFAULT_WINDOW = 4096
PROMPT_TOKENS = 8192
"""Room for passages, tools and a few turns. A whole budget would take gigabytes more memory."""


class OllamaProvider(ChatProvider):
    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        super().__init__(endpoint, settings)
        self._is_hosted = endpoint.model.endswith("cloud") or "//ollama.com" in endpoint.url
        is_chosen = settings.context_tokens != Settings().context_tokens
        enough = PROMPT_TOKENS + max(settings.reply_tokens, PROMPT_TOKENS)
        self._wanted = (
            settings.context_tokens if is_chosen else min(settings.context_tokens, enough)
        )
        self._unasked = DEFAULT_WINDOW
        self._is_native = False
        self._may_think = True

    async def context_window(self) -> int | None:
        if self._is_hosted or self._is_native:
            return self.window
        self.window = await loaded_window(self.endpoint, afresh=False)
        self._unasked = self.window or DEFAULT_WINDOW
        async with asking(self.endpoint) as http:
            model = {"model": self.endpoint.model}
            shown = await http.post("/api/show", json=model, timeout=self.endpoint.timeout)
            facts = shown.json()
            # A model without vision may drop pictures in silence, and then invent what they show.
            self.takes_pictures &= "vision" in facts.get("capabilities", ())
            info = facts["model_info"]
            longest = int(info[f"{info['general.architecture']}.context_length"])
            self.window = min(longest, max(self._wanted, self._unasked))
            self._is_native = True
            self.path = f"{self.endpoint.url.removesuffix('/v1')}/api/chat"
        return self.window or DEFAULT_WINDOW

    async def reply(self, request: Request) -> AsyncGenerator[Text | Notice | Reply, None]:
        """A model that thinks until its room is used up is asked again to answer at once."""
        spent = Usage()
        while True:
            async with aclosing(super().reply(request)) as events:
                async for event in events:
                    if not isinstance(event, Reply):
                        yield event
                    elif self._may_think and self._is_native and _only_thought(event):
                        spent, self._may_think = event.usage, False
                    else:
                        yield replace(event, usage=event.usage + spent)
                        return
            yield Notice(f"{self.name} used all its room to think. Going on without thinking.")

    def encode(self, request: Request) -> Json:
        if not self._is_native:
            return super().encode(request)
        body: Json = {
            "messages": [{"role": "system", "content": request.system}, *_wire(request.messages)],
            "options": {"num_ctx": self.window, "num_predict": request.max_tokens},
            "truncate": False,  # Report a long prompt, and do not cut it.
            "shift": False,  # Nor drop the passages to make room for a long reply.
        }
        if request.tools and not request.must_answer:  # It has no `tool_choice`.
            body["tools"] = [{"type": "function", "function": asdict(t)} for t in request.tools]
        return body if self._may_think else body | {"think": False}

    def decode(self, events: AsyncIterator[Json]) -> AsyncGenerator[Text | Reply, None]:
        return _decode(events) if self._is_native else super().decode(events)

    def adapt(self, failure: Failure, body: Json) -> bool:
        if "memory" in failure.message and (self.window or 0) > self._unasked:
            self.window = self._unasked
            raise ContextOverflow(f"{self.name} has no memory for a larger window.", self.window)
        return super().adapt(failure, body)

    def carried_over(self, message: Message) -> Message:
        return replace(message, native=None) if self._is_native else super().carried_over(message)

    def _usage(self, usage: Json) -> Usage:
        return replace(super()._usage(usage), cost=None if self._is_hosted else 0.0)


def _only_thought(reply: Reply) -> bool:
    return reply.cut_short and not (reply.message.content.strip() or reply.message.tool_calls)


def _wire(messages: Sequence[Message]) -> Iterator[Json]:
    names: dict[str, str] = {}
    for message in with_pictures_apart(messages):
        wire: Json = {"role": message.role, "content": message.content}
        if message.pictures:
            wire["images"] = [picture.base64 for picture in message.pictures]
        if message.role == "tool":
            wire |= {"tool_call_id": message.call_id, "tool_name": names[message.call_id]}
        if message.tool_calls:
            names = {call.id: call.name for call in message.tool_calls}
            wire["tool_calls"] = [
                {"id": c.id, "function": {"name": c.name, "arguments": json.loads(c.arguments)}}
                for c in message.tool_calls
            ]
            wire |= message.native or {}
        yield wire


async def _decode(events: AsyncIterator[Json]) -> AsyncGenerator[Text | Reply, None]:
    text, thinking, visible, calls = "", "", ThinkFilter(), []
    last: Json = {}
    async for last in events:
        if last.get("error"):
            raise Failure(last)
        part = last["message"]
        thinking += part.get("thinking") or ""
        for call in part.get("tool_calls") or []:
            function = call["function"]
            calls.append(received_call(call.get("id"), function["name"], function.get("arguments")))
        if piece := visible.add(part.get("content") or "", is_last=bool(last.get("done"))):
            text += piece
            yield Text(piece)
    if not last.get("done"):
        raise Failure(kind="cut")
    yield Reply(
        Message("assistant", text, tuple(calls), native={"thinking": thinking} if thinking else {}),
        Usage(last.get("prompt_eval_count") or 0, last.get("eval_count") or 0),
        cut_short=last.get("done_reason") == "length",
    )
