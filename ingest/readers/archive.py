"""Zip, tar and compressed files, read in place. Each file within is cited by its path."""

import bz2
import gzip
import lzma
import math
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from io import BufferedIOBase
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

from ingest.discovery.exclusions import why_not_file, why_not_folder
from ingest.document import Document, Place
from ingest.errors import LOCKED, Skipped, Unreadable
from ingest.limits import MAX_ARCHIVE_FILES, MAX_FILE_BYTES, check_file_size, check_unpacked_size
from ingest.readers import ocr_source, read_source
from ingest.readers.layout.members import Labels, Member, ocr_member, with_members
from ingest.readers.source import Source

BYTES_IN_A_PART = 4 * 2**20
MOST_TAR_PARTS = 8
"""Each part of a tar file is reached by unpacking all that comes before it."""

_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], BufferedIOBase]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ": lzma.LZMAFile,
}
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DAMAGE = (BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, OSError, NotImplementedError)
_BLOCK = 2**20


class _Entry(NamedTuple):
    path: str
    size: int
    position: int
    """About where it lies in the archive, which decides the part that reads it."""
    read: Callable[[], bytes]


def read(source: Source) -> Document:
    if single := single_file(source):
        return read_source(single)
    parts = 1 if source.depth else math.ceil(source.size / BYTES_IN_A_PART)
    parts = parts if _is_zip(source) else min(parts, MOST_TAR_PARTS)

    def is_in_part(_: str, position: int) -> bool:
        return min(position * parts // source.size, parts - 1) == source.part

    document = with_members(Document([], parts=parts), _members(source, is_in_part), quietly=True)
    if parts == 1 and not document.sections and not document.scans:
        raise Skipped("an archive with no documents in it")
    return document


def run_ocr(source: Source, place: Place) -> str:
    if single := single_file(source):
        return ocr_source(single, place)
    return ocr_member(members(source, (place.part or "").partition(", ")[0]), place)


def members(source: Source, label: str) -> Iterator[Member]:
    return _members(source, lambda each, _: each == label)


def _members(source: Source, is_wanted: Callable[[str, int], bool]) -> Iterator[Member]:
    labels = Labels()
    for count, entry in enumerate(_zipped(source) if _is_zip(source) else _tarred(source), 1):
        if count > MAX_ARCHIVE_FILES:
            raise Unreadable(f"holds more than the limit of {MAX_ARCHIVE_FILES:,} files")
        steps = [step for step in entry.path.replace("\\", "/").split("/") if step.strip(".")]
        if not steps or _is_left_out(steps):
            continue
        if is_wanted(label := labels.unused("/".join(steps)), entry.position):
            yield Member(label, partial(_unpacked, source, steps[-1], entry))


def _is_left_out(steps: list[str]) -> bool:
    """As it would be from a folder."""
    is_hidden = any(step.startswith(".") for step in steps)
    return is_hidden or any(map(why_not_folder, steps[:-1])) or bool(why_not_file(steps[-1]))


def _unpacked(source: Source, name: str, entry: _Entry) -> Source:
    check_file_size(entry.size)
    source.count_unpacked(entry.size)
    try:
        return source.inner(name, entry.read())
    except _DAMAGE as error:
        raise Unreadable(f"damaged: {error}") from None


def _is_zip(source: Source) -> bool:
    return source.head.startswith(b"PK\x03\x04")


def _zipped(source: Source) -> Iterator[_Entry]:
    with source.open() as file, ZipFile(file) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        check_unpacked_size(sum(entry.file_size for entry in entries))
        if entries and all(entry.flag_bits & _ENCRYPTED for entry in entries):
            raise Unreadable(LOCKED)
        for entry in entries:
            content = partial(_unzip, archive, entry)
            yield _Entry(_name(entry), entry.file_size, entry.header_offset, content)


def _name(entry: ZipInfo) -> str:
    """Many programs write names in UTF-8 without saying so, and zipfile takes them for DOS's."""
    if entry.flag_bits & _UTF8_NAME:
        return entry.filename
    try:
        return entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename


def _unzip(archive: ZipFile, entry: ZipInfo) -> bytes:
    if entry.flag_bits & _ENCRYPTED:
        raise Unreadable(LOCKED)
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)


def _tarred(source: Source) -> Iterator[_Entry]:
    with (
        _decompressed(source) as (file, stream),
        tarfile.open(fileobj=stream, mode="r|") as archive,
    ):
        for entry in archive:
            check_unpacked_size(entry.offset_data + entry.size)
            content = archive.extractfile(entry) if entry.isfile() else None  # Not a link.
            if content:
                yield _Entry(entry.name, entry.size, file.tell(), content.read)


@contextmanager
def _decompressed(source: Source) -> Iterator[tuple[IO[bytes], IO[bytes] | BufferedIOBase]]:
    """The file as it is stored, and as it unpacks."""
    with source.open() as file:
        openers = (each for mark, each in _COMPRESSIONS.items() if source.head.startswith(mark))
        opener = next(openers, None)
        yield file, opener(file) if opener else file


def single_file(source: Source) -> Source | None:
    """What a compressed file such as sales.csv.gz holds, unless that is a tar file."""
    if not source.head.startswith(tuple(_COMPRESSIONS)):
        return None
    with _decompressed(source) as (_, stream):
        blocks = [stream.read(_BLOCK)]
        if blocks[0][257:262] == b"ustar":
            return None
        while blocks[-1] and len(blocks) * _BLOCK <= MAX_FILE_BYTES + _BLOCK:
            blocks.append(stream.read(_BLOCK))
    check_file_size(size := sum(map(len, blocks)))
    source.count_unpacked(size)
    has_suffix = source.extension in ("gz", "bz2", "xz")
    name = source.name.rpartition(".")[0] if has_suffix else source.name.removesuffix("z")
    if reason := why_not_file(name):
        raise Skipped(reason)
    return replace(source.inner(name, b"".join(blocks)), part=source.part)
