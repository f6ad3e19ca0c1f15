"""Where an answer cites: [1], [1][2], [1, 2], [1-3] or [Source 1, p. 2], outside code."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

LONGEST_RANGE = 20

_NUMBERS = r"\d{1,6}(?: ?[-–] ?\d{1,6})?"
_MARK = re.compile(
    rf"(?<!\\)[\[【](?:\^|(?i:source|passage)s? )?({_NUMBERS}(?: ?[,;，] ?{_NUMBERS})*)"
    rf"(?:, (?:pp?\.|pages?|lines?|rows?) ?{_NUMBERS})?[\]】]"
)
_FENCED = re.compile(
    r"^[ \t>]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}).*?(?:\n[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)",
    re.MULTILINE | re.DOTALL,
)
INLINE_CODE = re.compile(r"(?<![`\\])(`+)(?!`)(?:[^\n]|\n(?!\n)){1,1000}?(?<!`)\1(?!`)")


@dataclass(frozen=True, slots=True)
class Mark:
    start: int
    end: int
    numbers: tuple[int, ...]


def written(numbers: Iterable[int]) -> str:
    return "".join(f"[{number}]" for number in numbers)


def blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def without_code(answer: str) -> str:
    """The same length: blocks of code, and what looks like a mark in inline code, become space."""
    text = _FENCED.sub(lambda block: "\n" * len(block[0]), answer)
    return INLINE_CODE.sub(lambda code: _MARK.sub(blank, code[0]), text)


def find_marks(answer: str) -> list[Mark]:
    text = without_code(answer)
    marks = []
    for match in _MARK.finditer(text):
        numbers = _numbers(match[1])
        # Sources count from 1, so `items[0]` and the interval [0, 1] cite nothing.
        if numbers and 0 not in numbers:
            marks.append(Mark(match.start(), match.end(), numbers))
    return marks


def _numbers(inside: str) -> tuple[int, ...]:
    numbers: list[int] = []
    for item in re.split("[,;，]", inside):
        ends = [int(end) for end in re.split("[-–]", item)]
        if not 0 <= ends[-1] - ends[0] <= LONGEST_RANGE:
            return ()
        numbers += range(ends[0], ends[-1] + 1)
    return tuple(numbers)
