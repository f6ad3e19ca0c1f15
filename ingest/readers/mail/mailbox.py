"""An mbox file: messages one after another, each behind a line that starts with "From "."""

import math
import mmap
import re
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from itertools import pairwise

from ingest.document import Document, Place
from ingest.readers.layout.members import Member, ocr_member, with_members
from ingest.readers.source import Source

BYTES_IN_A_PART = 16 * 2**20

# A sentence may start with "From " too, but has no time in it and no header after it.
_SEPARATOR = re.compile(
    rb"From (?<=[\r\n]From )(?:-|[^\r\n]{0,200}\d:\d\d)[^\r\n]{0,200}\r*[\r\n](?=[!-9;-~]+:)"
)
_ESCAPED = re.compile(rb">(?<=[\r\n]>)(?=>*From )")


def read(source: Source) -> Document:
    document = Document([], parts=math.ceil(source.size / BYTES_IN_A_PART))
    messages = _messages(source, lambda _, start: start // BYTES_IN_A_PART == source.part)
    return with_members(document, messages)


def run_ocr(source: Source, place: Place) -> str:
    return ocr_member(members(source, (place.part or "").partition(", ")[0]), place)


def members(source: Source, label: str) -> Iterator[Member]:
    return _messages(source, lambda each, _: each == label)


def _messages(source: Source, is_wanted: Callable[[str, int], bool]) -> Iterator[Member]:
    content = source.content
    with (
        source.open() as file,
        nullcontext(content)
        if isinstance(content, bytes)
        else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        starts = [0, *(match.start() for match in _SEPARATOR.finditer(data)), len(data)]
        for number, (start, end) in enumerate(pairwise(starts), 1):
            if is_wanted(label := f"message {number}", start):
                yield Member(label, source.inner("message.eml", _ESCAPED.sub(b"", data[start:end])))
