"""Markdown. Only its blocks matter here, and a full parser takes thirty times as long."""

import re
from collections.abc import Iterator

from ingest.document import Document
from ingest.readers.layout.outline import MAX_HEADING_CHARACTERS, Block, Heading, Trail, outline
from ingest.readers.source import Source

_MARK = re.compile(
    r" {0,3}(?P<hashes>#{1,6})\s"
    r"|[ \t]*+(?P<fence>`{3,}+(?!.*`)|~{3,})"
    r"| {0,3}(?P<underline>=++|--++)[ \t]*+$"
    r"|(?P<ruler>(?=[^|]*+\|)(?=[^-]*+-)[ \t|:-]++$)"
)
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=])(.*?\n)\1[ \t]*\n", re.DOTALL)
_TITLE_FIELD = re.compile(r"^title ?[:=](.*)", re.MULTILINE | re.IGNORECASE)
_DECORATION = re.compile(r"!?\[([^\]]*)\]\([^)]*\)|\{#[^}]*\}|\*\*|`|\s#+\s*$")


def read(source: Source) -> Document:
    return parse(source.text())


def parse(text: str, trail: Trail | None = None) -> Document:
    title, start = "", 0
    if front := _FRONT_MATTER.match(text):
        start = front[0].count("\n")
        if field := _TITLE_FIELD.search(front[2]):
            title = field[1].strip(" \t\"'>|")
    lines = text.split("\n")
    return outline(lines, _marks(lines, start), title, trail)


def _marks(lines: list[str], number: int) -> Iterator[Heading | Block]:
    free = number  # The first line that no mark has taken.
    while number < len(lines):
        match = _MARK.match(lines[number])
        mark = match and _mark(lines, number, match, free)
        if mark:
            yield mark
            number = free = mark.end
        else:
            number += 1


def _mark(lines: list[str], at: int, match: re.Match[str], free: int) -> Heading | Block | None:
    if hashes := match["hashes"]:
        return Heading(at, at + 1, len(hashes), _plain(lines[at][match.end() :]))
    below = range(at + 1, len(lines))
    if fence := match["fence"]:
        closers = (n for n in below if fence in lines[n] and not lines[n].strip(fence[0] + " \t"))
        return Block(at, next(closers, len(lines) - 1) + 1, "code")
    above = lines[at - 1].strip() if at > free else ""
    if match["ruler"] and "|" in above:
        return Block(
            at - 1, next((n for n in below if "|" not in lines[n]), len(lines)), "table", 2
        )
    if match["underline"] and above and (at - 1 == free or not lines[at - 2].strip()):
        return Heading(at - 1, at + 1, 1 if "=" in match["underline"] else 2, _plain(above))
    return None


def _plain(title: str) -> str:
    return _DECORATION.sub(r"\1", title[: 2 * MAX_HEADING_CHARACTERS]).strip()
