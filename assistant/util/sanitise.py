"""Text from documents and models, made fit to show in a terminal or on a page."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_INVISIBLE = re.compile("[\r\u202a-\u202e\u2066-\u2069]")
_LINE_BREAKS = re.compile("[\v\f\x85\u2028\u2029]")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def safe(text: str) -> str:
    """The text without control characters, or any that reorder what is shown.

    Each character is judged alone, so it does not matter where a stream was cut into chunks.
    """
    return _CONTROLS.sub("\ufffd", _LINE_BREAKS.sub("\n", _INVISIBLE.sub("", text)))


def parse_markdown(markdown: str) -> "list[Token]":
    """HTML, images and link definitions stay as typed: they could hide text or load something."""
    tokens = _parser().parse(safe(markdown))
    for token in tokens:
        for child in token.children or ():
            child.content = safe(child.content)  # Parsing decodes `&#x202e;` and `%1b`.
            if child.type == "softbreak":
                child.type = "hardbreak"
    return tokens


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return parser.disable(["image", "reference"])
