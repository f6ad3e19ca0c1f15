"""The binary .ppt of PowerPoint 97 to 2003: a tree of records, laid down in [MS-PPT]."""

import struct
from collections.abc import Iterator
from enum import IntEnum
from itertools import zip_longest
from typing import NamedTuple

from olefile import OleFileIO

from ingest.document import Document
from ingest.errors import LOCKED, Unreadable
from ingest.readers.layout.flow import Paragraph
from ingest.readers.layout.typography import Run, join_runs, shift_of
from ingest.readers.office.slides import Slide, presentation
from ingest.readers.source import Source

_ENCRYPTED = 0xF3D1C4DF
_SLIDES, _NOTES = 0, 2
_TITLE_ROLES = (0, 6)
_HIDDEN = 4
# Formatting is a mask and then the settings that it names, in this order and with these sizes.
_PARAGRAPH_SETTINGS = {0xF: 2, 1 << 7: 2, 1 << 4: 2, 1 << 6: 2, 1 << 5: 4}
_PARAGRAPH_SETTINGS |= {1 << bit: 2 for bit in (11, 12, 13, 14, 8, 10, 15)}
_TAB_STOPS = 1 << 20
_LATER_PARAGRAPH_SETTINGS = {1 << 16: 2, 7 << 17: 2, 1 << 21: 2}
_CHARACTER_SETTINGS = {0xFFFF: 2, 1 << 18: 4} | {1 << bit: 2 for bit in (16, 21, 22, 23, 17)}
_POSITION = 1 << 19


class _Type(IntEnum):
    NOTES_ATOM = 1009
    SLIDE_ENTRY = 1011
    SHOW_SETTINGS = 1017
    TEXT_ROLE = 3999
    WIDE_TEXT = 4000
    TEXT_FORMATTING = 4001
    NARROW_TEXT = 4008
    SLIDE_LIST = 4080


class _Record(NamedTuple):
    type: int
    instance: int
    is_container: bool
    body: memoryview

    @property
    def number(self) -> int:
        return int.from_bytes(self.body[:4], "little")


def read(source: Source) -> Document:
    with source.open() as file, OleFileIO(file) as compound:
        token, last_edit = struct.unpack_from("<II", compound.openstream("Current User").read(), 12)
        stream = memoryview(compound.openstream("PowerPoint Document").read())
    if token == _ENCRYPTED:
        raise Unreadable(LOCKED)
    root, offsets = _directory(stream, last_edit)

    def pages(kind: int) -> Iterator[tuple[int, list[_Record]]]:
        """Each page's id and records. Text is in the list of pages, or in the page's drawing."""
        listed: list[list[_Record]] = []
        for each in _records(_record(stream, offsets[root]).body):
            if (each.type, each.instance) == (_Type.SLIDE_LIST, kind):
                for record in _records(each.body):
                    listed += [[]] if record.type == _Type.SLIDE_ENTRY else []
                    listed[-1].append(record)
        for entry, *records in listed:
            (page_id,) = struct.unpack_from("<I", entry.body, 12)
            yield page_id, [*records, *_atoms(_record(stream, offsets[entry.number]))]

    slides: dict[int, Slide] = {}
    for page_id, records in pages(_SLIDES):
        if any(r.type == _Type.SHOW_SETTINGS and r.body[10] & _HIDDEN for r in records):
            slides[-page_id] = Slide()  # It keeps its number, and its notes do not find it.
            continue
        slide = slides[page_id] = Slide()
        for role, text in _texts(records):
            if role in _TITLE_ROLES and not slide.title:
                slide.title = text
            else:
                slide.body.append(Paragraph(text))
    for _, records in pages(_NOTES):
        for record in records:
            if record.type == _Type.NOTES_ATOM and record.number in slides:
                slides[record.number].add_notes([text for _, text in _texts(records)])
    return presentation(list(slides.values()))


def _directory(stream: memoryview, edit: int) -> tuple[int, dict[int, int]]:
    """The root's id and where each object is now. Saves append, so deleted slides linger."""
    (root,) = struct.unpack_from("<I", _record(stream, edit).body, 16)
    offsets: dict[int, int] = {}
    while edit:
        earlier, directory = struct.unpack_from("<II", _record(stream, edit).body, 8)
        numbers = (
            number for (number,) in struct.iter_unpack("<I", _record(stream, directory).body)
        )
        for run in numbers:
            count, first = divmod(run, 2**20)
            for key, offset in zip(range(first, first + count), numbers, strict=False):
                offsets.setdefault(key, offset)
        edit = earlier if earlier < edit else 0
    return root, offsets


def _record(data: memoryview, at: int) -> _Record:
    flags, kind, length = struct.unpack_from("<HHI", data, at)
    return _Record(kind, flags >> 4, flags & 15 == 15, data[at + 8 : at + 8 + length])


def _records(data: memoryview) -> Iterator[_Record]:
    at = 0
    while at + 8 <= len(data):
        yield (record := _record(data, at))
        at += 8 + len(record.body)


def _atoms(container: _Record) -> Iterator[_Record]:
    for record in _records(container.body):
        yield from _atoms(record) if record.is_container else [record]


def _texts(records: list[_Record]) -> Iterator[tuple[int, str]]:
    role = -1
    for record, following in zip_longest(records, records[1:]):
        if record.type == _Type.TEXT_ROLE:
            role = record.number
        elif record.type in (_Type.WIDE_TEXT, _Type.NARROW_TEXT):
            encoding = "utf-16-le" if record.type == _Type.WIDE_TEXT else "latin-1"
            text = str(record.body, encoding, "replace").replace("\v", "\n")
            if following and following.type == _Type.TEXT_FORMATTING:
                text = join_runs(_runs(text, following.body))
            if text.strip() not in ("", "*"):  # The star stands for a slide number or a date.
                yield role, text.strip()


def _runs(text: str, formatting: memoryview) -> Iterator[Run]:
    """The paragraphs' formatting comes first, and is only stepped over."""

    def size(mask: int, settings: dict[int, int]) -> int:
        return sum(length for bits, length in settings.items() if mask & bits)

    at = done = 0
    while done <= len(text) and at + 10 <= len(formatting):
        count, _, mask = struct.unpack_from("<IHI", formatting, at)
        at += 10 + size(mask, _PARAGRAPH_SETTINGS)
        at += 2 + 4 * int.from_bytes(formatting[at : at + 2], "little") if mask & _TAB_STOPS else 0
        at += size(mask, _LATER_PARAGRAPH_SETTINGS)
        done += count
    done = 0
    while at + 8 <= len(formatting):
        count, mask = struct.unpack_from("<II", formatting, at)
        start = at + 8 + size(mask, _CHARACTER_SETTINGS)
        at = start + 2 * bool(mask & _POSITION)
        percent = int.from_bytes(formatting[start:at], "little", signed=True)
        yield Run(text[done : done + count], shift_of(percent / 4))
        done += count
    yield Run(text[done:])
