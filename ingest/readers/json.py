"""JSON as it is written, line for line, but with its escapes spelt out so that words are found."""

import re

from ingest.document import Document
from ingest.readers.plain_text import whole
from ingest.readers.source import Source

_ESCAPES = re.compile(r"\\[\\/nrt]|(?:\\u[0-9a-fA-F]{4})+")
_SPELT = {"\\\\": "\\\\", "\\/": "/", "\\n": " ", "\\r": " ", "\\t": " "}


def read(source: Source) -> Document:
    return Document([whole(_ESCAPES.sub(_spelt, source.text()), "code")])


def _spelt(escape: re.Match[str]) -> str:
    if escape[0] in _SPELT:
        return _SPELT[escape[0]]
    units = bytes.fromhex(escape[0].replace("\\u", ""))
    return units.decode("utf-16-be", "replace").replace("\n", " ")
