"""Where a passage holds code or settings, which are quoted with their line breaks."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePath
from textwrap import dedent

from assistant.analysis.statements import Span
from ingest import Passage

LONGEST_RUN = 8
"""So many settings with no blank line between them make one block."""

_CODE_FILE = re.compile(
    r""".*\.(?: ya?ml | toml | ini | cfg | conf | properties | tf | (?:nd)?json[lc]? | log | s?css
              | pyi? | [cm]?[jt]sx? | java | kts? | scala | [ch](?:pp)? | cc | cs | go | rs | swift
              | rb | php | pl | lua | r | (?:ba|z)?sh | ps1 | bat | sql | proto | gradle )
      | (?:make|docker|just)file""",
    re.VERBOSE,
)
_ONE_RECORD_A_LINE = (".log", ".jsonl", ".ndjson")
_FENCE = re.compile(r"^[ \t]*(?:`{3,}|~{3,})([^`\n]*)$", re.MULTILINE)
_PARAGRAPH = re.compile(r"(?:^.*\S.*(?:\n|\Z))+", re.MULTILINE)
_FILLED_LINE = re.compile(r"^([ \t]*)(\S.*)", re.MULTILINE)
_LINE_OF_CODE = re.compile(
    r"""(?: \$ | >>> ) \ .* | .*[{}] [,;]? | .*\S\(.*\) [:;]? | </?\w.*> | \[[\w. -]+\]
      | (?:export\ )? [\w.\[\]-]+ \ ?=\ ?\S.* | (?:-\ )? "?[a-z_][\w.-]*"?: (?:\ \S+)?
      | (?:import|from) \ [\w.]+ (?:\ (?:import|as)\ .*|;)? | .*\ --?[a-z][\w-]* (?:[ =].*[^.])?""",
    re.VERBOSE,
)
_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)]) ")
_LONGEST_LINE = 200


def code_spans(passage: Passage) -> list[Span]:
    """In order, and with any fences."""
    text = passage.text
    name = PurePath(passage.source.lower())
    if _CODE_FILE.fullmatch(name.name):
        return list(_blocks(text, 1 if name.suffix in _ONE_RECORD_A_LINE else LONGEST_RUN))
    if fenced := _fenced(text):
        return fenced
    spans: list[Span] = []
    for paragraph in () if passage.page else _PARAGRAPH.finditer(text):
        start, end = paragraph.span()
        if _is_code(paragraph[0], text[:start].rstrip().endswith(":")):
            goes_on = spans and not text[spans[-1][1] : start].strip()
            spans.append((spans.pop()[0] if goes_on else start, end))
    return spans


def without_fences(code: str) -> str:
    return dedent(_FENCE.sub("", code)).strip("\n").rstrip()


def _blocks(text: str, longest_run: int) -> Iterator[Span]:
    """Each line at the margin with what is indented under it, and with its comment."""
    lines = list(_FILLED_LINE.finditer(text))
    margin = min((len(line[1]) for line in lines if line[2][0] not in "{}[]"), default=0)
    start, run = 0, 1
    for last, line in pairwise(lines):
        if len(line[1]) > margin or line[2][0] in ")]}" or last[2].startswith(("#", "//", "@")):
            continue
        is_apart = line.start() > last.end() + 1 or len(last[1]) > margin
        if is_apart or run >= longest_run or line[2].endswith((":", "{")):
            yield start, line.start()
            start, run = line.start(), 0
        run += 1
    yield start, len(text)


def _fenced(text: str) -> list[Span]:
    """A passage may start or end within a block."""
    fences = list(_FENCE.finditer(text))
    edges = [fence.span() for fence in fences]
    if fences and not fences[0][1].strip():
        is_last = not text[fences[0].end() :].strip()
        if is_last or (len(fences) > 1 and fences[1][1].strip()):
            edges.insert(0, (0, 0))
    edges.append((len(text), len(text)))
    return [(first[0], last[1]) for first, last in zip(edges[::2], edges[1::2], strict=False)]


def _is_code(paragraph: str, is_introduced: bool) -> bool:
    lines = paragraph.rstrip().split("\n")
    if _ITEM.match(paragraph) or max(map(len, lines)) > _LONGEST_LINE:
        return False
    if is_introduced and all(line.startswith(("   ", "\t")) for line in lines):
        return not paragraph.rstrip().endswith(".")
    like_code = sum(bool(_LINE_OF_CODE.fullmatch(line.strip())) for line in lines)
    return like_code > len(lines) / 2 and (is_introduced or len(lines) > 1)
