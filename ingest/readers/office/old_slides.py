"""The binary .ppt of PowerPoint 97 to 2003: a tree of records, laid down in [MS-PPT]."""

import struct
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from olefile import OleFileIO

from ingest.document import Document
from ingest.errors import LOCKED, Unreadable
from ingest.readers.office.slides import Slide, presentation
from ingest.readers.source import Source

_ENCRYPTED = 0xF3D1C4DF
_SLIDES, _NOTES = 0, 2
_TITLE_ROLES = (0, 6)


class _Type(IntEnum):
    NOTES_ATOM = 1009
    SLIDE_ENTRY = 1011
    TEXT_ROLE = 3999
    WIDE_TEXT = 4000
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
        slide = slides[page_id] = Slide()
        for role, text in _texts(records):
            if role in _TITLE_ROLES and not slide.title:
                slide.title = text
            else:
                slide.body.append(text)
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
    for record in records:
        if record.type == _Type.TEXT_ROLE:
            role = record.number
        elif record.type in (_Type.WIDE_TEXT, _Type.NARROW_TEXT):
            encoding = "utf-16-le" if record.type == _Type.WIDE_TEXT else "latin-1"
            text = str(record.body, encoding, "replace").replace("\v", "\n").strip()
            if text not in ("", "*"):  # The star stands for a slide number or a date.
                yield role, text
