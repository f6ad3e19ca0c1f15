"""Bullets, rules, Markdown's signs, and what readers write for footnotes and pictures."""

import re
from collections.abc import Iterator

from assistant.jobs.compare.layout.flat_text import FENCE, FlatText, LayoutSpan, Line

# A dash before a figure may be its sign, so it is a bullet only beside items that open with words.
_BULLET = re.compile(r"[ \t]*+([•◦▪▫■●○‣⁃∙·➢►\uf000-\uf0ff]|[-–*+](?=[ \t]))")
_FIGURE = re.compile(r"\s*[$£€¥(]?\d")
_RULE = re.compile(r"(?=.*(?:[-=_*~^] ?){3})[-=_*~^:+\s]++")
_LEADER = re.compile(r"[._·…](?: ?[._·…]){3,}+")
_NOTE = re.compile(r"\(note (?P<mark>\w{1,4})\)|^Note (?P<body>\w{1,4}):", re.MULTILINE)
_PICTURE = re.compile(r"\(Picture: (?:[^()\n]|\([^()\n]*\))*+\)")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

# Each group is a piece of markup.
_MARKDOWN = [
    re.compile(r"^( {0,3}#{1,6} |(?: {0,3}>(?! ?[\d=]))+)", re.MULTILINE),
    re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,3})(?=[^\s*_])(?s:.{1,500}?)(?<=[^\s\\])(\1)(?![\w*])"),
    re.compile(r"(`+)|(\\)[!-/:-@\[-`{-~]|(</?(?:br|[biup]|em|strong|div|span)\b[^<>\n]*>)"),
]
_LINK = re.compile(r"(!?\[)[^\[\]]{0,500}(\]\((?:[^()\s]|\([^()\s]*\))*+(?: \"[^\"]*\")?\))")


def find_markup(flat: FlatText, *, same_format: bool) -> Iterator[LayoutSpan]:
    """Links' targets and pictures' descriptions count only if both documents can have them."""
    is_markdown = bool(flat.file.readers & {"markdown", "restructured_text"})
    for number, line in enumerate(flat.lines):
        if line.section.kind == "code":
            if is_markdown and FENCE.match(line.text):
                yield LayoutSpan(line.start, line.end, "markup")
        elif line.is_repeated or _is_rule(line, is_markdown):
            yield LayoutSpan(line.start, line.end, "markup")
        elif not line.table and (bullet := _bullet(flat.lines, number)):
            start, end = (line.start + at for at in bullet.span(1))
            yield LayoutSpan(start, end, "item", "-" * (bullet[1] not in "-–+"))
    for found in _NOTE.finditer(flat.plain) if not flat.is_typeset else ():
        mark = found["mark"]
        printed = mark.translate(_RAISED) if mark else found["body"]
        yield LayoutSpan(*found.span(), "markup" if mark else "note", printed)
    patterns = [_LEADER, *([] if same_format else [_PICTURE])]
    if is_markdown:
        patterns += [*_MARKDOWN, *([] if same_format else [_LINK])]
    for pattern in patterns:
        for found in pattern.finditer(flat.plain):
            if not _is_data(flat.line_at(found.start()), flat):
                groups = range(1, pattern.groups + 1) or [0]
                yield from (LayoutSpan(*found.span(n), "markup") for n in groups if found[n])


def _is_rule(line: Line, is_markdown: bool) -> bool:
    """In a table, dashes stand for nil."""
    may_be = not line.table or (is_markdown and "--" in line.text)
    return may_be and len(line.text) < 1000 and bool(_RULE.fullmatch(line.text))


def _bullet(lines: list[Line], number: int) -> re.Match[str] | None:
    text = lines[number].text
    bullet = _BULLET.match(text)
    if bullet and bullet[1] in "-–+" and _FIGURE.match(text, bullet.end()):
        around = lines[max(number - 2, 0) : number] + lines[number + 1 : number + 3]
        items = (line.text for line in around if line.text.startswith(bullet[0] + " "))
        if bullet[1] == "+" or all(_FIGURE.match(item, bullet.end()) for item in items):
            return None
    return bullet


def _is_data(line: Line, flat: FlatText) -> bool:
    """Whether it is in a sheet or is code. Markdown's code shares a section with its lead-in."""
    if flat.file.readers == {"markdown"}:
        return line.is_verbatim
    return line.section.kind == "code" or bool(line.section.place.rows)
