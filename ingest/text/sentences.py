"""Where sentences begin and end, in any script."""

import re

_BOUNDARY = re.compile(
    r"""
      [.!?…؟۔।։]+ ["'”’»)\]]* (?:\[\d{1,3}\])* (?P<gap>\s+)
    | [。！？]+ [”’」』）]* \s*
    | \n [ \t]* \n \s*
    | \n (?= [ \t]* (?: [-*•▪|\#>] | \d{1,3}[.)] ) [ \t] )
    | (?<=\|) \n
    """,
    re.VERBOSE,
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:[^\W\d_]|Mrs?|Ms|Dr|Prof|St|Mt|Nos?|Nr|vs|Fig|Eq|Sec|Art|Gen|Rev|ca|cf|approx|bzw|al)"
    r"|(?:^|\n)[ \t]*\d{1,3})$"
)
_LOOK_BACK = 12


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Spans without their surrounding space. List items and table rows count as sentences."""
    ends = [match.end() for match in _BOUNDARY.finditer(text) if not _goes_on(text, match)]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = text[start:end]
        if stripped := piece.strip():
            start += len(piece) - len(piece.lstrip())
            spans.append((start, start + len(stripped)))
    return spans


def _goes_on(text: str, boundary: re.Match[str]) -> bool:
    gap, stop = boundary["gap"], boundary.start()
    if gap is None or gap.count("\n") > 1:
        return False
    if text[boundary.end() : boundary.end() + 1].islower():
        return True
    return text[stop] == "." and bool(_ABBREVIATION.search(text, max(0, stop - _LOOK_BACK), stop))
