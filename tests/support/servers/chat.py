"""Chat Completions."""

import json
from itertools import count

from tests.support.servers.claude_cache import ClaudeCache, blocks_of
from tests.support.servers.pictures import chat_picture, read_blocks
from tests.support.servers.script import (
    Seen,
    pieces,
    require,
    require_names,
    require_only,
    require_plain_objects,
    text_of,
)

OPENAI_FAILURES = {
    "key": (401, "invalid_api_key", "Incorrect API key provided: {key}."),
    "credit": (429, "insufficient_quota", "You exceeded your current quota."),
    "rate": (429, "rate_limit_exceeded", "Too many tokens per minute for this context window."),
    "over rate": (429, "rate_limit_exceeded", "Request too large for it: Limit 3000, Requested 9."),
    "model": (404, "model_not_found", "The model does not exist."),
    "overflow": (400, "context_length_exceeded", "Your input exceeds the context window."),
    "tools": (400, None, "registry.ollama.ai/library/tiny:latest does not support tools"),
    "pictures": (404, 404, "No endpoints found that support image input"),
    "overloaded": (503, None, "The server is overloaded."),
    "broken": (500, None, "Something went wrong with {key}."),
}
REASONING_MISSING = "The `reasoning_content` in the thinking mode must be passed back to the API."


def _signed(call_id):
    return {"google": {"thought_signature": f"signed {call_id}"}}


def openai_error(code, message):
    return {"error": {"message": message, "type": "invalid_request_error", "code": code}}


class ChatProtocol:
    model = "openrouter/openai/gpt-6.1-terra"
    variables = ("OPENROUTER_API_KEY", "OPENROUTER_BASE_URL")
    prefix, path = "/v1", "/v1/chat/completions"
    failures = OPENAI_FAILURES
    error = staticmethod(openai_error)
    stream_error = openai_error(503, "The provider is overloaded.")
    unfinished = -3

    def __init__(self):
        self._ids = count(1)
        self.cache = ClaudeCache()

    def read(self, body):
        allowed = "model messages stream stream_options tools tool_choice"
        is_claude = body.get("model", "").startswith("anthropic/")
        require_only(
            body, f"{allowed} max_tokens max_completion_tokens {'cache_control' * is_claude}"
        )
        require_plain_objects(tool["function"]["parameters"] for tool in body.get("tools", []))
        require(body.get("stream") or "stream_options" not in body, "stream_options needs stream")
        tools = [tool["function"]["name"] for tool in body.get("tools", [])]
        require_names(tools)
        system, *messages = body["messages"]
        require(system["role"] == "system" and system["content"], "No system message")
        require(messages[0]["role"] == "user", "The first message must be the user's")
        require(messages[-1]["role"] != "assistant", "The last message is the assistant's")
        waiting, ids, said, pictures = [], [], [], []
        for message in messages:
            text, images = read_blocks(message["content"] or "", "text", chat_picture)
            require(message["role"] == "user" or not images, "Only the user may send an image")
            said.append((message["role"], text))
            pictures += images
            if message["role"] == "tool":
                require(message["tool_call_id"] in waiting, "A tool message answers no call")
                waiting.remove(message["tool_call_id"])
            else:
                require(not waiting, "A tool call has no result")
            calls = message.get("tool_calls", [])
            require(message.get("tool_calls") != [], "tool_calls is empty")
            require(calls or text.strip(), "A message is empty")
            for call in calls:
                require_names([call["function"]["name"]])
                require(isinstance(json.loads(call["function"]["arguments"]), dict), "Arguments")
                waiting.append(call["id"])
                ids.append(call["id"])
        require(not waiting, "A tool call has no result")
        require_names(ids)
        if "gemini" in body.get("model", ""):
            asked = max(at for at, message in enumerate(messages) if message["role"] == "user")
            firsts = [each["tool_calls"][0] for each in messages[asked:] if "tool_calls" in each]
            require(all(c.get("extra_content") == _signed(c["id"]) for c in firsts), "No signature")
        if "deepseek" in body.get("model", ""):
            callers = [message for message in messages if "tool_calls" in message]
            require(all(each.get("reasoning_content") for each in callers), REASONING_MISSING)
        limit = body.get("max_tokens") or body.get("max_completion_tokens")
        return Seen(body, text_of(system["content"]), said, tools, limit, pictures)

    def whole(self, say, body):
        message = {"role": "assistant", "content": say.text or None, "tool_calls": []}
        if say.ending == "refusal":
            message |= {"content": None, "refusal": say.text}
        for name, arguments in say.arguments():
            function = {"name": name, "arguments": arguments}
            call = {"id": f"call_{next(self._ids)}", "type": "function", "function": function}
            if "gemini" in body["model"] and not message["tool_calls"]:
                call["extra_content"] = _signed(call["id"])
            message["tool_calls"].append(call)
        if say.thinking:
            message["reasoning_content"] = say.thinking
        finish = "length" if say.ending == "length" else "tool_calls" if say.calls else "stop"
        return {
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": self._input_usage(say, body) | {"completion_tokens": say.output_tokens},
        }

    def _input_usage(self, say, body):
        if say.input_tokens is not None:
            return {"prompt_tokens": say.input_tokens}
        system, *messages = body["messages"]
        sent, read, written = self.cache.charge(body, blocks_of(system["content"]), messages)
        details = {"cached_tokens": read, "cache_write_tokens": written}
        return {"prompt_tokens": sent, "prompt_tokens_details": details}

    def stream(self, say, body):
        whole = self.whole(say, body)
        [choice] = whole["choices"]
        yield ": keep-alive"
        yield chunk(role="assistant", content="")
        for piece in pieces(say.thinking):
            yield chunk(reasoning_content=piece)
        for piece in pieces(say.text):
            yield chunk(refusal=piece) if say.ending == "refusal" else chunk(content=piece)
        calls = list(enumerate(choice["message"]["tool_calls"]))
        for index, call in calls:
            function = call["function"] | {"arguments": ""}
            yield chunk(tool_calls=[call | {"index": index, "function": function}])
        for index, call in calls:
            for piece in pieces(call["function"]["arguments"]):
                yield chunk(tool_calls=[{"index": index, "function": {"arguments": piece}}])
        yield chunk(choice["finish_reason"])
        yield {"choices": [], "usage": whole["usage"] if "stream_options" in body else None}
        yield "data: [DONE]"


def chunk(finish=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
