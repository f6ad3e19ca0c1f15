"""Find the bodies of private keys, whole or cut off at either end."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ingest.text.secrets.values import Span

_MARKER = re.compile(
    r"(?:(?P<begin>BEGIN)|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?[-–—]{0,5}"
    r"|(?P<putty>Private-Lines: \d+)"
)
_MATERIAL = re.compile(r"[A-Za-z\d+/]{40}")
# Lines of a key are parted by line ends, by \n in JSON, by quotes in code and by > in mail.
_GAP = r"""(?:[\s"',>#*]|\\[nr]|\+(?=\s)){1,80}+"""
_FIELDS = r"(?:\s*+(?:Proc-Type|DEK-Info|Version|Comment): [^\n]{0,80}+(?=\n)){0,4}"
_LINE = r"[A-Za-z\d+/=]"
_BODY = re.compile(
    rf"{_FIELDS}(?:{_GAP})?(?P<body>{_LINE}{{20,}}+(?:{_GAP}{_LINE}{{20,}}+)*+"
    rf"""(?:{_GAP}{_LINE}++(?=[ \t]*+(?:[\n"'\\]|$)))?)"""
)
_BODY_BACKWARDS = re.compile(
    rf"[-–— ]*+\s*+(?P<body>(?:{_LINE}{{1,19}}+\s++){{0,2}}"
    rf"{_LINE}{{20,}}+(?:\s++{_LINE}{{20,}}+)*+)"
)
_LONGEST_KEY = 20_000


def find_private_keys(text: str) -> Iterator[Span]:
    if "PRIVATE KEY" not in text and "Private-Lines" not in text:
        return
    for before, after in pairwise([None, *_MARKER.finditer(text), None]):
        start, end = before.end() if before else 0, after.start() if after else len(text)
        is_opened = before is not None and before.lastgroup is not None
        is_closed = after is not None and after.lastgroup is None
        if is_opened and is_closed and end - start <= _LONGEST_KEY:
            # All between the markers, since OCR and mail put spaces and signs into the lines.
            if _MATERIAL.search(between := text[start:end]):
                yield end - len(between.lstrip()), start + len(between.rstrip("-–— ").rstrip())
        elif is_opened and (key := _BODY.match(text, start, end)):
            yield key.span("body")
        elif is_closed and (key := _BODY_BACKWARDS.match(text[start:end][::-1])):
            yield end - key.end("body"), end - key.start("body")
