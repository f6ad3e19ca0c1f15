"""OpenAI's Responses."""

from itertools import count

from tests.support.servers.chat import OPENAI_FAILURES, openai_error
from tests.support.servers.pictures import read_blocks, responses_picture
from tests.support.servers.script import (
    Seen,
    pieces,
    require,
    require_names,
    require_only,
    require_plain_objects,
)


class ResponsesProtocol:
    model = "openai/gpt-6.2-sol"
    variables = ("OPENAI_API_KEY", "OPENAI_BASE_URL")
    prefix, path = "/v1", "/v1/responses"
    failures = OPENAI_FAILURES
    error = staticmethod(openai_error)
    unfinished = -1

    def __init__(self):
        error = {"code": "server_error", "message": "The server is overloaded."}
        self.stream_error = {"type": "response.failed", "response": {"error": error}}
        self._ids = count(1)
        self._after_reasoning = {}

    def read(self, body):
        allowed = "model instructions input max_output_tokens store stream tools tool_choice"
        require_only(body, allowed)
        require(body["store"] is False, "The request would be stored")
        require(all("strict" in tool for tool in body.get("tools", [])), "strict is required")
        tools = [tool["name"] for tool in body.get("tools", [])]
        require_names(tools)
        require_plain_objects(tool["parameters"] for tool in body.get("tools", []))
        items = body["input"]
        require(items[0].get("role") == "user", "The first item must be the user's")
        said, waiting, ids, pictures = [], [], [], []
        for before, item, after in zip([{}, *items], items, [*items[1:], {}], strict=False):
            kind = item.get("type", "message")
            if item.get("id") in self._after_reasoning.values():
                require(self._after_reasoning.get(before.get("id")) == item["id"], "No reasoning")
            if kind == "reasoning":
                require(item.get("encrypted_content") == f"sealed {item['id']}", "Not stored")
                require(self._after_reasoning[item["id"]] == after.get("id"), "Parted reasoning")
            elif kind == "function_call":
                require_names([item["name"]])
                waiting.append(item["call_id"])
                ids.append(item["call_id"])
            elif kind == "function_call_output":
                require(item["call_id"] in waiting, "An output answers no call")
                waiting.remove(item["call_id"])
                text, images = read_blocks(item["output"], "input_text", responses_picture)
                said.append(("tool", text))
                pictures += images
            else:
                require(not waiting, "A call has no output")
                require("id" not in item or "phase" in item, "A message has lost its phase")
                content = item["content"]
                text = content if isinstance(content, str) else content[0]["text"]
                require(text.strip(), "A message is empty")
                said.append((item["role"], text))
        require(not waiting, "A call has no output")
        require_names(ids)
        return Seen(
            body, body["instructions"], said, tools, body.get("max_output_tokens"), pictures
        )

    def whole(self, say, body):
        output = []
        if say.text:
            refusal = {"type": "refusal", "refusal": say.text}
            text = {"type": "output_text", "text": say.text, "annotations": []}
            content = [refusal if say.ending == "refusal" else text]
            phase = "commentary" if say.calls else "final_answer"
            output.append(
                {"type": "message", "role": "assistant", "content": content, "phase": phase}
            )
        for name, arguments in say.arguments():
            call = {"call_id": f"call_{next(self._ids)}", "name": name, "arguments": arguments}
            output.append({"type": "function_call", **call})
        for item in output:
            item["id"] = f"item_{next(self._ids)}"
        if output:
            name = f"rs_{next(self._ids)}"
            self._after_reasoning[name] = output[0]["id"]
            sealed = {"id": name, "summary": [], "encrypted_content": f"sealed {name}"}
            output.insert(0, {"type": "reasoning", **sealed})
        is_short = say.ending == "length"
        return {
            "object": "response",
            "status": "incomplete" if is_short else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if is_short else None,
            "error": None,
            "output": output,
            "usage": {"input_tokens": say.input_tokens, "output_tokens": say.output_tokens},
        }

    def stream(self, say, body):
        response = self.whole(say, body)
        yield {"type": "response.created", "response": {"status": "in_progress", "output": []}}
        for item in response["output"]:
            begun = {"type": item["type"], "id": item["id"]}
            yield {"type": "response.output_item.added", "item": begun}
            if item["type"] == "message":
                for piece in pieces(say.text):
                    yield {"type": f"response.{item['content'][0]['type']}.delta", "delta": piece}
            for piece in pieces(item.get("arguments", "")):
                yield {"type": "response.function_call_arguments.delta", "delta": piece}
            yield {"type": "response.output_item.done", "item": item}
        yield {"type": f"response.{response['status']}", "response": response}
