"""Org mode."""

import re
from collections.abc import Iterator

from ingest.document import Document
from ingest.readers.layout.outline import Block, Heading, outline, run_end
from ingest.readers.source import Source

_HEADING = re.compile(r"(\*+) (.*)")
_TAGS = re.compile(r"\s:[\w@:]+:\s*$")
_CODE = re.compile(r"\s*#\+begin_(src|example)", re.IGNORECASE)
_TITLE = re.compile(r"^#\+title:(.*)", re.IGNORECASE | re.MULTILINE)


def read(source: Source) -> Document:
    text = source.text()
    lines = text.split("\n")
    title = _TITLE.search(text)
    return outline(lines, _marks(lines), title[1].strip() if title else "")


def _marks(lines: list[str]) -> Iterator[Heading | Block]:
    number = 0
    while number < len(lines):
        line = lines[number]
        end = number + 1
        if heading := _HEADING.match(line):
            yield Heading(number, end, len(heading[1]), _TAGS.sub("", heading[2]))
        elif code := _CODE.match(line):
            closer = f"#+end_{code[1].lower()}"
            closers = (n for n in range(end, len(lines)) if lines[n].strip().lower() == closer)
            end = next(closers, len(lines) - 1) + 1
            yield Block(number, end, "code")
        elif line.lstrip().startswith("|"):
            end = run_end(lines, number, "|")
            rules = (n + 1 - number for n in range(number + 1, end) if "|-" in lines[n])
            yield Block(number, end, "table", next(rules, 0))
        number = end
