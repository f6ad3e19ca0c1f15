"""reStructuredText."""

import re
from collections.abc import Iterator

from ingest.document import Document
from ingest.readers.layout.outline import Block, Heading, outline, run_end
from ingest.readers.source import Source

_ADORNMENT = re.compile(r"""([=\-~^"'`#*+_:.])\1\1++\s*$""")
_CODE = re.compile(r"\s*\.\. (?:code|code-block|sourcecode)::")
_GRID_RULE = re.compile(r"\s*\+[-=]++\+[-=+]*+\s*$")
_SIMPLE_RULE = re.compile(r"\s*=++(?: ++=++)++\s*$")


def read(source: Source) -> Document:
    lines = source.text().split("\n")
    return outline(lines, _marks(lines))


def _marks(lines: list[str]) -> Iterator[Heading | Block]:
    styles: dict[tuple[str, bool], int] = {}  # Levels go by the order in which styles appear.
    number = free = 0
    while number < len(lines):
        line = lines[number]
        mark: Heading | Block | None = None
        if _ADORNMENT.match(line) and number > free and (title := lines[number - 1].strip()):
            overlined = number - 2 >= free and lines[number - 2] == line
            level = styles.setdefault((line[0], overlined), len(styles) + 1)
            mark = Heading(number - 1 - overlined, number + 1, level, title)
        elif _CODE.match(line):
            mark = Block(number, _indented_end(lines, number), "code")
        elif _GRID_RULE.match(line):
            end = run_end(lines, number, ("+", "|"))
            rules = (n + 1 - number for n in range(number, end) if "+=" in lines[n])
            mark = Block(number, end, "table", next(rules, 0))
        elif _SIMPLE_RULE.match(line):
            end = next((n for n in range(number, len(lines)) if not lines[n].strip()), len(lines))
            rules = (n + 1 - number for n in range(number + 1, end) if lines[n] == line)
            mark = Block(number, end, "table", next(rules, 0))
        if mark:
            yield mark
            number = free = mark.end
        else:
            number += 1


def _indented_end(lines: list[str], start: int) -> int:
    indent = len(lines[start]) - len(lines[start].lstrip())
    outdented = (n for n in range(start + 1, len(lines)) if lines[n][: indent + 1].strip())
    return next(outdented, len(lines))
