"""XML as "name: text" without the brackets, each piece on the line that it has in the file."""

import re
from html import unescape
from xml.parsers import expat

from ingest.document import Document
from ingest.readers.layout.typography import PLAIN, Font, without_gaps
from ingest.readers.plain_text import whole
from ingest.readers.source import Source

# Feeds carry HTML as text.
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*+(?:\s[^<>]*+)?/?>")
_NOT_CONTENT = ("xmlns", "xsi:", "xml:")
# As articles, manuals and legislation name them.
_FONTS = {
    **dict.fromkeys(("sup", "superscript"), Font("raised")),
    **dict.fromkeys(("sub", "subscript", "inf"), Font("lowered")),
    **dict.fromkeys(("del", "strike", "line-through"), Font(struck=True)),
}


def read(source: Source) -> Document:
    text = source.text()
    try:
        return Document([whole(_Flattener(source.extension != "svg").flatten(text), "prose")])
    except expat.ExpatError:
        return Document([whole(text, "code")])


class _Flattener:
    def __init__(self, with_attributes: bool) -> None:
        self._with_attributes = with_attributes
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._text
        self._parser.CommentHandler = self._comment
        self._parser.UseForeignDTD(True)  # None is fetched, but unknown entities are no error.
        self._parser.SkippedEntityHandler = self._entity
        self._fonts = [PLAIN]
        self._pieces: list[str] = []
        self._line = 1
        self._label = ""
        self._has_text = [False]
        """For each open element. Within running text, a tag is only emphasis."""

    def flatten(self, text: str) -> str:
        self._parser.Parse(text, True)
        flat = _TAG.sub(lambda tag: " " + "\n" * tag[0].count("\n"), "".join(self._pieces))
        lines = (" ".join(unescape(without_gaps(line)).split()) for line in flat.split("\n"))
        return "\n".join(lines)

    def _put(self, text: str) -> None:
        behind = max(0, self._parser.CurrentLineNumber - self._line)
        self._pieces.append("\n" * behind + text.replace("\n", " "))
        self._line += behind

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        is_inline = self._has_text[-1]
        self._has_text.append(is_inline)
        font = _FONTS.get(name.rpartition(":")[2].lower()) if is_inline else None
        self._fonts.append(font or self._fonts[-1])
        if not is_inline:
            self._label = f" {name.rpartition(':')[2]}" if self._with_attributes else ""
        shown = [f"{k}: {v}" for k, v in attributes.items() if not k.startswith(_NOT_CONTENT)]
        if shown and self._with_attributes and self._fonts[-1] == PLAIN:
            self._put(f"{self._label} ({', '.join(shown)}) ")
            self._label = ""

    def _end(self, name: str) -> None:
        self._has_text.pop()
        self._fonts.pop()
        self._label = ""
        self._pieces.append("" if self._has_text[-1] else " ")

    def _text(self, text: str) -> None:
        if not text.isspace():
            self._has_text[-1] = True
            text = self._fonts[-1].shown(text)
            text, self._label = f"{self._label}: {text}" if self._label else text, ""
        self._put(text)

    def _entity(self, name: str, is_parameter: bool) -> None:
        """One from a DTD that is not at hand. Most have HTML's names, spelt out later."""
        if not is_parameter:
            self._text(f"&{name};")

    def _comment(self, text: str) -> None:
        self._put(f" {text} ")
