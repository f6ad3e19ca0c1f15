"""Anthropic's Messages."""

import hashlib
import json
from itertools import count
from typing import ClassVar

from tests.support.servers.claude_cache import ClaudeCache, blocks_of, unmarked
from tests.support.servers.pictures import anthropic_picture, read_blocks
from tests.support.servers.script import (
    Seen,
    pieces,
    require,
    require_names,
    require_only,
    require_plain_objects,
    text_of,
)


def anthropic_error(code, message):
    return {"type": "error", "error": {"type": code, "message": message}}


def signature(body, messages):
    """Ties a thinking block to all that came before it, apart from cache marks."""
    system = [unmarked(block) for block in blocks_of(body["system"])]
    prefix = json.dumps([system, body.get("tools"), messages], sort_keys=True)
    return hashlib.sha256(prefix.encode()).hexdigest()


class MessagesProtocol:
    model = "anthropic/claude-sonnet-5-6"
    variables = ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL")
    prefix, path = "", "/v1/messages"
    failures: ClassVar = {
        "key": (401, "authentication_error", "invalid x-api-key {key}"),
        "credit": (400, "invalid_request_error", "Your credit balance is too low."),
        "rate": (429, "rate_limit_error", "Too many input tokens per minute."),
        "model": (404, "not_found_error", "model: claude"),
        "overflow": (400, "invalid_request_error", "prompt is too long"),
        "tools": (400, "invalid_request_error", "tiny:latest does not support tools"),
        "pictures": (400, "invalid_request_error", "Input tag does not match the expected tags"),
        "overloaded": (529, "overloaded_error", "Overloaded"),
        "broken": (500, "api_error", "Something went wrong with {key}."),
    }
    error = staticmethod(anthropic_error)
    stream_error = anthropic_error("overloaded_error", "Overloaded")
    unfinished = -2

    def __init__(self):
        self._ids = count(1)
        self.cache = ClaudeCache()

    def read(self, body):
        allowed = "model system messages max_tokens stream tools tool_choice cache_control"
        require_only(body, allowed)
        require(body.get("tool_choice", {}).get("type") in (None, "auto", "none"), "Forced choice")
        tools = [tool["name"] for tool in body.get("tools", [])]
        require_names(tools)
        require_plain_objects(tool["input_schema"] for tool in body.get("tools", []))
        messages = body["messages"]
        require(messages[0]["role"] == messages[-1]["role"] == "user", "The user begins and ends")
        said, waiting, ids, pictures = [], [], [], []
        for at, message in enumerate(messages):
            blocks = message["content"]
            require(blocks, "A message is empty")
            answered = [block.get("tool_use_id") for block in blocks[: len(waiting)]]
            require(set(answered) == set(waiting), "Each tool_use needs its tool_result first")
            results = [block for block in blocks if block["type"] == "tool_result"]
            require(len(results) == len(waiting), "A tool_result answers no tool_use")
            waiting = []
            for block in blocks:
                if block["type"] == "thinking":
                    is_bound = block["signature"] == signature(body, messages[:at])
                    require(is_bound, "A thinking block is bound to a different conversation")
                elif block["type"] == "tool_use":
                    require(tools, "tool_use needs tools")
                    require(block.keys() == {"type", "id", "name", "input"}, "Extra inputs")
                    require(isinstance(block["input"], dict), "input must be an object")
                    require_names([block["name"]])
                    waiting.append(block["id"])
                    ids.append(block["id"])
                else:
                    content = block["text"] if block["type"] == "text" else block["content"]
                    text, images = read_blocks(content, "text", anthropic_picture)
                    require(not (images and block.get("is_error")), "An error holds only text")
                    pictures += images
                    require(text.strip(), "Text must not be empty")
                    said.append((message["role"] if block["type"] == "text" else "tool", text))
        require(not waiting, "A tool_use has no tool_result")
        require_names(ids)
        return Seen(body, text_of(body["system"]), said, tools, body["max_tokens"], pictures)

    def whole(self, say, body):
        content = [
            {"type": "thinking", "thinking": "", "signature": signature(body, body["messages"])},
            {"type": "text", "text": say.text},
        ]
        for name, arguments in say.calls:
            use = {"id": f"toolu_{next(self._ids)}", "name": name, "input": arguments}
            content.append({"type": "tool_use", **use})
        usual = "tool_use" if say.calls else "end_turn"
        return {
            "type": "message",
            "role": "assistant",
            "content": content,
            "stop_reason": {"length": "max_tokens", "refusal": "refusal"}.get(say.ending, usual),
            "usage": self._input_usage(say, body) | {"output_tokens": say.output_tokens},
        }

    def _input_usage(self, say, body):
        if say.input_tokens is not None:
            return {"input_tokens": say.input_tokens}
        messages = [block for message in body["messages"] for block in message["content"]]
        sent, read, written = self.cache.charge(body, blocks_of(body["system"]), messages)
        return {
            "input_tokens": sent - read - written,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": written,
        }

    def stream(self, say, body):
        whole = self.whole(say, body)
        usage = whole["usage"] | {"output_tokens": 1}
        begun = whole | {"content": [], "stop_reason": None, "usage": usage}
        yield {"type": "message_start", "message": begun}
        yield {"type": "ping"}
        arguments = (text for _, text in say.arguments())
        for index, block in enumerate(whole["content"]):
            name = {"thinking": "signature", "text": "text", "tool_use": "input"}[block["type"]]
            empty = block | {name: {} if name == "input" else ""}
            yield {"type": "content_block_start", "index": index, "content_block": empty}
            if name == "input":
                parts = pieces(next(arguments))
                deltas = [{"type": "input_json_delta", "partial_json": part} for part in parts]
            else:
                parts = pieces(block[name]) if name == "text" else [block[name]]
                deltas = [{"type": f"{name}_delta", name: part} for part in parts]
            for delta in deltas:
                yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        delta, usage = {"stop_reason": whole["stop_reason"]}, {"output_tokens": say.output_tokens}
        yield {"type": "message_delta", "delta": delta, "usage": usage}
        yield {"type": "message_stop"}
