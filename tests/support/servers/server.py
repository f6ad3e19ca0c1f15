"""The HTTP side, which the protocols share."""

import json
import threading
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.servers.chat import ChatProtocol
from tests.support.servers.messages import MessagesProtocol
from tests.support.servers.ollama import OllamaProtocol
from tests.support.servers.responses import ResponsesProtocol
from tests.support.servers.script import Fail, Raw, Rejected, Say

PROTOCOLS = {"openai": ResponsesProtocol, "anthropic": MessagesProtocol, "chat": ChatProtocol}


class ScriptedServer(ThreadingHTTPServer):
    """A reply is a string, Say, Fail or Raw, or a function from the Seen request to one of them."""

    def __init__(self, protocol):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.name = protocol
        self.protocol = (PROTOCOLS | {"ollama": OllamaProtocol})[protocol]()
        self.model = self.protocol.model
        self.key = f"sk-{protocol}-0123456789"
        self.url = f"http://127.0.0.1:{self.server_port}{self.protocol.prefix}"
        self.replies = deque()
        self.default = None
        """The reply once the queue is empty."""
        self.pages = getattr(self.protocol, "pages", {})
        """JSON for any other path."""
        self.requests = []
        self.rejections = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def environment(self):
        variables = zip(self.protocol.variables, (self.key, self.url), strict=True)
        return {"IBID_MODEL": self.model, "IBID_DOWNLOAD_VOCABULARY": "false", **dict(variables)}

    def queue(self, *replies):
        self.replies.extend(replies)

    def stop(self):
        self.shutdown()
        self.server_close()

    def reply_to(self, body, headers, query):
        try:
            seen = self.protocol.read(body)
            seen.headers, seen.query = headers, query
            self.requests.append(seen)
            reply = self.replies.popleft() if self.replies else self.default
            reply = reply(seen) if callable(reply) else reply
            if reply is None:
                raise Rejected("No reply is scripted")
        except Exception as error:
            self.rejections.append(repr(error))
            return Raw(self.protocol.error("invalid_request_error", repr(error)), 400)
        if isinstance(reply, Fail):
            status, code, message = self.protocol.failures[reply.kind]
            error = self.protocol.error(code, message.format(key=self.key))
            return Raw(error, status, {"retry-after-ms": "1"})
        return Say(reply) if isinstance(reply, str) else reply


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_GET(self):
        page = self.server.pages.get(self.path.partition("?")[0])
        self._send(Raw(page() if callable(page) else page) if page else Raw("Not found", 404))

    def do_POST(self):
        protocol = self.server.protocol
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        path, _, query = self.path.partition("?")
        if path != protocol.path:
            return self.do_GET()
        reply = self.server.reply_to(body, {k.lower(): v for k, v in self.headers.items()}, query)
        if isinstance(reply, Raw):
            return self._send(reply)
        if not body.get("stream"):
            return self._send(Raw(protocol.whole(reply, body)))
        events = list(protocol.stream(reply, body))
        if reply.ending in ("cut", "reset", "overloaded"):
            events = events[: protocol.unfinished]
        if reply.ending == "overloaded":
            events.append(protocol.stream_error)
        headers = {"content-length": "999999"} if reply.ending == "reset" else {}
        headers["content-type"] = getattr(protocol, "stream_type", "text/event-stream")
        return self._send(Raw(events, headers=headers), reply.hold)

    def _send(self, reply, hold=None):
        kinds = {list: "text/event-stream", dict: "application/json", str: "text/html"}
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in {"content-type": kinds[type(reply.body)], **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            if not isinstance(reply.body, list):
                text = reply.body if isinstance(reply.body, str) else json.dumps(reply.body)
                self.wfile.write(text.encode())
                return
            for at, event in enumerate(reply.body):
                if hold and at == len(reply.body) - 3:
                    hold.wait(30)
                if isinstance(event, dict):
                    name = f"event: {event['type']}\n" if "type" in event else ""
                    event = f"{name}data: {json.dumps(event)}"
                self.wfile.write(f"{event}\n\n".encode())

    def log_message(self, *arguments):
        pass
