"""Markdown. Only its blocks matter here, and a full parser takes thirty times as long."""

import re
from collections.abc import Iterator

from ingest.document import Document
from ingest.readers.front_matter import read_front_matter
from ingest.readers.layout.outline import MAX_HEADING_CHARACTERS, Block, Heading, Trail, outline
from ingest.readers.layout.typography import GAP, lowered, raised, without_gaps
from ingest.readers.source import Source

_MARK = re.compile(
    r" {0,3}(?P<hashes>#{1,6})\s"
    r"|[ \t]*+(?P<fence>`{3,}+(?!.*`)|~{3,})"
    r"| {0,3}(?P<underline>=++|--++)[ \t]*+$"
    r"|(?P<ruler>(?=[^|]*+\|)(?=[^-]*+-)[ \t|:-]++$)"
)
_DECORATION = re.compile(r"!?\[([^\]]*)\]\([^)]*\)|\{#[^}]*\}|\*\*|`|\s#+\s*$")
# Code comes first, since what it holds stays as it is written.
_INLINE = re.compile(
    r"(?m:^[ \t]*+(?P<fence>`{3,}+(?!.*`)|~{3,}+)(?s:.*?)(?:^[ \t]*+(?P=fence)|\Z))"
    r"|(?m:(?<=\n\n)(?:(?: {4}|\t)(?![ \t]*+(?:[-*+]|\d+[.)]) ).*\n)+)"
    r"|(?P<ticks>`{1,2}+)[^\n]{1,500}?(?P=ticks)|\\[~<]"
    r"|(?P<gone>(?<!~)~~(?![\s~])(?:[^\n~]|~(?!~)|\n(?!\n)){1,5000}+(?<!\s)~~"
    r"|<(?P<tag>del|s|strike)>(?:(?!</?(?P=tag)>)(?s:.))*+</(?P=tag)>"
    r"|<!--(?:(?!-->|<!--)(?s:.))*+-->)"
    r"|<(?P<shift>su[pb])>(?P<small>[^<\n]*+)</(?P=shift)>",
    re.IGNORECASE,
)
_MAY_CHANGE = re.compile(r"~~|<(?:!--|del>|s>|strike>|su[pb]>)", re.IGNORECASE)
_ITEM = re.compile(r"( *)(\d{1,9})[.)] ")


def read(source: Source) -> Document:
    return parse(source.text())


def parse(text: str, trail: Trail | None = None) -> Document:
    identity, start, text = read_front_matter(text)
    if _MAY_CHANGE.search(text):
        text = without_gaps(_INLINE.sub(_as_shown, text))
    lines = text.split("\n")
    marks = list(_marks(lines, start))
    for end, following in zip([start, *(m.end for m in marks)], [*marks, None], strict=True):
        _count_items(lines, range(end, following.start if following else len(lines)))
    document = outline(lines, marks, identity.title, trail)
    document.stated[""] = identity
    return document


def _as_shown(found: re.Match[str]) -> str:
    """What is left out leaves its line ends, so that lines keep their numbers."""
    if found["gone"]:
        return GAP + f"\n{GAP}" * found[0].count("\n")
    if shift := found["shift"]:
        return (raised if shift.lower() == "sup" else lowered)(found["small"])
    return found[0]


def _count_items(lines: list[str], span: range) -> None:
    """A list that is written as 1., 1., 1. is shown as 1., 2., 3."""
    lists: dict[int, tuple[str, int]] = {}  # By indentation: the number as written, and as shown.
    for at in span:
        line = lines[at]
        if item := _ITEM.match(line):
            indent = len(item[1])
            written, shown = lists.get(indent, ("", 0))
            shown = shown + 1 if written == item[2] else int(item[2])
            lists = {above: each for above, each in lists.items() if above < indent}
            lists[indent] = item[2], shown
            if written == item[2]:
                lines[at] = f"{item[1]}{shown}{line[item.end(2) :]}"
        elif lists and line[:1].strip() and (not lines[at - 1].strip() or line[0] in "-*+"):
            lists = {}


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
