"""The two containers of office files: zip archives of XML, and the older compound files."""

import posixpath
from functools import cached_property
from typing import Self
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring
from zipfile import BadZipFile, ZipFile

from ingest.errors import ARCHIVE, BINARY, LOCKED, Skipped, Unreadable
from ingest.limits import MAX_UNPACKED_BYTES
from ingest.readers.source import Source

MIN_SCAN_BYTES = 10_000
"""A smaller picture in a document is an ornament."""

_BY_FOLDER = {"word": "office.writing", "xl": "office.sheets", "ppt": "office.slides"}
_BY_MEDIA_TYPE = {
    b"opendocument.text": "office.writing",
    b"epub": "office.writing",
    b"opendocument.spreadsheet": "office.sheets",
    b"opendocument.presentation": "office.slides",
    b"opendocument.graphics": "office.slides",
}
_BY_STREAM = {
    "WordDocument": "office.writing",
    "Workbook": "office.sheets",
    "Book": "office.sheets",
    "PowerPoint Document": "office.old_slides",
    "__properties_version1.0": "mail.outlook",
}


class Package:
    """A zip archive within the limit. Reading an entry stops at the size that it declares."""

    def __init__(self, source: Source) -> None:
        self._file = source.open()
        try:
            self._archive = ZipFile(self._file)
        except BadZipFile:
            self._file.close()
            raise Unreadable("damaged: cut short, or not a valid zip archive inside") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    @cached_property
    def sizes(self) -> dict[str, int]:
        return {entry.filename: entry.file_size for entry in self._archive.infolist()}

    def read(self, name: str) -> bytes:
        return self._archive.read(name) if name in self.sizes else b""

    def xml(self, name: str) -> Element:
        """An empty element if there is no such entry."""
        return fromstring(self.read(name) or b"<missing/>")

    def links(self, name: str, kind: str) -> dict[str, str]:
        """The entries of one kind that an Office entry refers to, by their ids."""
        folder, file = posixpath.split(name)
        return {
            link.get("Id", ""): posixpath.normpath(
                posixpath.join("/", folder, unquote(link.get("Target", "")))
            ).lstrip("/")
            for link in self.xml(posixpath.join(folder, "_rels", f"{file}.rels"))
            if link.get("Type", "").endswith(f"/{kind}")
        }


def local_name(name: str) -> str:
    return name.rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """An attribute in a namespace, whichever of its versions the file uses."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


def reader_of_package(source: Source) -> str | None:
    with Package(source) as package:
        by_folder = (_BY_FOLDER.get(name.partition("/")[0]) for name in package.sizes)
        is_office = "[Content_Types].xml" in package.sizes
        if not (is_office or "mimetype" in package.sizes or source.extension == "epub"):
            if source.extension in ("pages", "numbers", "key"):
                raise Unreadable("Apple's own format is not read; export it as PDF or Office")
            raise Skipped(ARCHIVE)
        if sum(package.sizes.values()) > MAX_UNPACKED_BYTES:
            raise Unreadable(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**30} GB")
        if b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise Unreadable(LOCKED)
        if {"META-INF/rights.xml", "META-INF/sinf.xml", "META-INF/license.lcpl"} & {*package.sizes}:
            raise Unreadable("locked with rights management")
        media_type = package.read("mimetype")
        by_type = (module for part, module in _BY_MEDIA_TYPE.items() if part in media_type)
        return next(by_type, None) or next(filter(None, by_folder), None)


def reader_of_compound_file(source: Source) -> str:
    from olefile import OleFileIO

    with source.open() as file, OleFileIO(file) as compound:
        if compound.exists("EncryptedPackage"):
            raise Unreadable(LOCKED)
        for stream, module in _BY_STREAM.items():
            if compound.exists(stream):
                return module
    raise Skipped(BINARY)
