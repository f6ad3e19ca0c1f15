"""Source code, cut at its definitions. Their names serve as headings: Ledger > total."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ingest.document import Document, Place, Section
from ingest.readers.layout.outline import Trail
from ingest.readers.plain_text import whole
from ingest.readers.source import Source

SHORTEST_SECTION = 160
"""In characters. A shorter definition shares its section with the next."""

_MODIFIERS = "pub public private protected internal static export default async abstract final "
_MODIFIERS += "open override sealed data case inline unsafe extern local partial suspend virtual"
_KEYWORDS = "def defp defmodule class fn func fun function sub struct enum trait impl interface "
_KEYWORDS += "module object record protocol extension message service"
_NOT_TYPES = "return new else throw await yield if for while switch case do catch using assert "
_NOT_TYPES += "raise print not and or in with elif from import delete echo go defer del lambda"


def _any(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_DEFINITION = re.compile(
    rf"(?P<indent>[ \t]{{0,8}})(?:{_any(_MODIFIERS)}(?:\(\w+\))? )*+(?:"
    rf"{_any(_KEYWORDS)}(?:<[^>]*>)?\*? (?:\([^)]*\) )?(?P<keyword>[\w.:$]*[\w$][?!]?)"
    r"(?=\s*(?:$|[(<{\[:=]|(?:extends|implements|do|for|where)\b))"
    r"|type (?P<type>\w+) (?:struct|interface)\b"
    r"|(?:const|let|var) (?P<arrow>[\w$]+)[^=]*= (?:async )?(?:function\b|\([^)]*\)[^=]*=>)"
    r"|(?P<assigned>[\w.]+) *<- *function\b"
    r"|(?i:create (?:or replace )?(?:table|view|function|procedure|trigger) (?:if not exists )?)"
    r"(?P<sql>[\w.]+)"
    rf"|(?!{_any(_NOT_TYPES)}\b)(?:[\w:<>\[\],*&]++ +[*&]*){{0,4}}"
    rf"(?!{_any(_NOT_TYPES)}\b)(?P<typed>[\w:~]++) ?\([^;()]*\)[\w\s,:<>\[\]]*(?P<brace>\{{)?\s*$)"
)
_PREFACE = ("#", "//", "/*", "*", "@", "--", "[", "template")
_LONGEST_LINE = 300


def read(source: Source) -> Document:
    file = whole(source.text(), "code")
    lines = file.text.split("\n")[:-1]
    trail = Trail()
    sections: list[Section] = []
    start, headings = 0, trail.headings
    for top, indent, name in _definitions(lines):
        trail.enter(indent, name)
        if sum(map(len, lines[start:top])) >= SHORTEST_SECTION:
            sections.append(_section(lines, start, top, headings))
            start, headings = top, trail.headings
        elif not sections and not headings:
            headings = trail.headings
        else:  # Only what the definitions have in common can head them.
            pairs = zip(headings, trail.headings, strict=False)
            headings = tuple(old for old, new in pairs if old == new)
    return Document([*sections, _section(lines, start, len(lines), headings)] if start else [file])


def _section(lines: list[str], start: int, end: int, headings: tuple[str, ...]) -> Section:
    section = whole("\n".join(lines[start:end]), "code")
    last = start + section.text.count("\n")
    return replace(section, place=Place(lines=(start + 1, last), headings=headings))


def _definitions(lines: list[str]) -> Iterator[tuple[int, int, str]]:
    """The first line of each, with its comments and decorators; its indentation; and its name."""
    free = 0
    for number, line in enumerate(lines):
        if len(line) > _LONGEST_LINE or not (found := _DEFINITION.match(line)):
            continue
        opens = found["brace"] or "".join(lines[number + 1 : number + 2]).strip() == "{"
        if found["typed"] and not opens:
            continue
        top = number
        while top > free and lines[top - 1].lstrip().startswith(_PREFACE):
            top -= 1
        free = number + 1
        names = found.group("keyword", "type", "arrow", "assigned", "sql", "typed")
        yield top, len(found["indent"]), next(filter(None, names))
