"""What a test has a server say, and what the server saw, in the same form for each protocol."""

import json
import re
import threading
from dataclasses import dataclass, field


@dataclass
class Say:
    text: str = ""
    calls: list = field(default_factory=list)
    """Pairs of a name and its arguments. Arguments given as a string are sent as they are."""
    ending: str = "stop"
    """Or "length", "refusal", "cut" (the body just ends), "reset", "overloaded" (in mid-stream)."""
    input_tokens: int | None = 1000
    """With None, a server for Claude counts them, and keeps a prompt cache."""
    output_tokens: int = 100
    thinking: str = ""
    """On the protocols that send it as text."""
    hold: threading.Event | None = None
    """The stream pauses in its middle until this is set."""

    def arguments(self):
        return [(name, a if isinstance(a, str) else json.dumps(a)) for name, a in self.calls]


@dataclass
class Fail:
    kind: str
    """One of "key", "credit", "rate", "model", "overflow", "tools", "pictures", "overloaded",
    "broken", or on OpenAI's protocols "over rate"."""


@dataclass
class Raw:
    """A list is sent as server-sent events, a dictionary as JSON, and a string as a page."""

    body: list | dict | str
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Seen:
    body: dict
    system: str
    messages: list
    """Pairs of a role (user, assistant or tool) and its text."""
    tools: list
    """Their names."""
    max_tokens: int
    pictures: list = field(default_factory=list)
    """Decoded, as Pillow's images."""
    headers: dict = field(default_factory=dict)
    query: str = ""

    @property
    def question(self):
        return [text for role, text in self.messages if role == "user"][-1]

    @property
    def results(self):
        return [text for role, text in self.messages if role == "tool"]

    @property
    def text(self):
        return "\n".join([self.system, *(text for _, text in self.messages)])

    def number_of(self, words):
        """The citation number of the first passage that holds these words."""
        passages = re.findall(r"<passage>\n\[(\d+)\](.*?)</passage>", self.text, re.DOTALL)
        return next(int(number) for number, text in passages if words in text)


class Rejected(Exception):
    """The real service would answer 400."""


def require(condition, message):
    if not condition:
        raise Rejected(message)


def require_only(body, allowed):
    require(not body.keys() - set(allowed.split()), f"Unsupported parameter in {sorted(body)}")
    require(None not in body.values(), "A parameter is null")
    require(body.get("tools") != [], "The list of tools is empty")
    require("tool_choice" not in body or "tools" in body, "tool_choice needs tools")


def require_names(names):
    require(all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) for name in names), f"Bad name: {names}")
    require(len(set(names)) == len(names), f"Not unique: {names}")


def require_plain_objects(schemas):
    for schema in schemas:
        require(schema["type"] == "object", "A tool's schema is not an object")
        require(not schema.keys() & {"anyOf", "oneOf", "allOf"}, "Not supported at the top level")


def text_of(content):
    if isinstance(content, list):
        require(all(block["text"].strip() for block in content), "Text must not be empty")
        return "".join(block["text"] for block in content)
    return content


def pieces(text, size=7):
    return [text[at : at + size] for at in range(0, len(text), size)]
