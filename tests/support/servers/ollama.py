"""Ollama's own protocol."""

import json

from assistant.util.tokens import estimate
from tests.support.servers.chat import OPENAI_FAILURES
from tests.support.servers.pictures import decoded
from tests.support.servers.script import Seen, pieces, require, require_only


class OllamaProtocol:
    model = "ollama/qwen3"
    variables = ("OLLAMA_API_KEY", "OLLAMA_HOST")
    prefix, path = "", "/api/chat"
    failures = OPENAI_FAILURES
    stream_type = "application/x-ndjson"
    unfinished = -1

    def __init__(self):
        self.stream_error = json.dumps(self.error(None, "The server is overloaded."))
        self.window, self.longest_window = 4096, 40_960
        self.capabilities = ["completion", "tools"]
        self.pages = {
            "/api/ps": lambda: {
                "models": [{"name": "qwen3:latest", "context_length": self.window}]
            },
            "/api/show": lambda: {
                "capabilities": self.capabilities,
                "model_info": {
                    "general.architecture": "qwen3",
                    "qwen3.context_length": self.longest_window,
                },
            },
        }

    @staticmethod
    def error(code, message):
        return {"error": message}

    def read(self, body):
        require_only(body, "model messages stream tools options truncate shift think")
        require(body["truncate"] is body["shift"] is False, "The prompt could be cut in silence")
        system, *messages = body["messages"]
        called = []
        for message in messages:
            if message["role"] == "tool":
                require(message["tool_name"] == called.pop(0), "A result names another tool")
            for call in message.get("tool_calls", []):
                require(isinstance(call["function"]["arguments"], dict), "Arguments are an object")
                called.append(call["function"]["name"])
        tools = [tool["function"]["name"] for tool in body.get("tools", [])]
        said = [(message["role"], message["content"]) for message in messages]
        seen = Seen(body, system["content"], said, tools, body["options"]["num_predict"])
        seen.pictures = [decoded(data) for each in messages for data in each.get("images", [])]
        require("vision" in self.capabilities or not seen.pictures, "The model has no vision")
        room = min(body["options"]["num_ctx"], self.longest_window)
        require(estimate(seen.text) + seen.max_tokens <= room, "The reply has no room")
        return seen

    def whole(self, say, body):
        calls = [{"function": {"name": name, "arguments": given}} for name, given in say.calls]
        return {
            "message": {"content": say.text, "thinking": say.thinking, "tool_calls": calls},
            "done": True,
            "done_reason": say.ending,
            "prompt_eval_count": say.input_tokens,
            "eval_count": say.output_tokens,
        }

    def stream(self, say, body):
        whole = self.whole(say, body)
        parts = [{"thinking": piece} for piece in pieces(say.thinking)]
        parts += [{"content": piece} for piece in pieces(say.text)]
        parts += [{"tool_calls": [call]} for call in whole["message"]["tool_calls"]]
        events = [{"message": part, "done": False} for part in parts]
        for event in [*events, whole | {"message": {"content": ""}}]:
            yield json.dumps(event, ensure_ascii=False)
