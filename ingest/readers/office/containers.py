"""The two containers of office files: zip archives of XML, and the older compound files."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from io import TextIOWrapper
from typing import Self
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import BadZipFile, ZipFile

from ingest.errors import BINARY, LOCKED, Skipped, Unreadable
from ingest.limits import check_unpacked_size
from ingest.readers.source import Source

MIN_SCAN_BYTES = 10_000
"""A smaller picture in a document is an ornament."""

_PICTURE_EXTENSIONS = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp")
_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,9}")
_BY_FOLDER = {"word": "office.word", "xl": "office.sheets", "ppt": "office.slides"}
_BY_MEDIA_TYPE = {
    b"opendocument.text": "office.open_text",
    b"epub": "ebook",
    b"opendocument.spreadsheet": "office.sheets",
    b"opendocument.presentation": "office.slides",
    b"opendocument.graphics": "office.slides",
}
_BY_STREAM = {
    "WordDocument": "office.old_text",
    "Workbook": "office.sheets",
    "Book": "office.sheets",
    "PowerPoint Document": "office.old_slides",
    "__properties_version1.0": "mail.outlook",
}


class Package:
    """A zip archive within the limit. Reading an entry stops at the size that it declares."""

    def __init__(self, source: Source) -> None:
        self.source = source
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

    def required_xml(self, name: str) -> Element:
        if name not in self.sizes:
            raise Unreadable(f"damaged: {name} is missing from it")
        return self.xml(name)

    def stream(self, name: str) -> Iterator[Element]:
        """The elements of a long entry, each once it is complete. Clear them when done."""
        with self._archive.open(name) as file:
            for _, element in iterparse(file):
                yield element

    def text_blocks(self, name: str) -> Iterator[str]:
        """A long entry in UTF-8, a piece at a time."""
        if name in self.sizes:
            with TextIOWrapper(self._archive.open(name), "utf-8", "replace") as file:
                yield from iter(partial(file.read, 2**20), "")

    def main_entry(self, usual: str) -> str:
        named = self.links("", "officeDocument").values()
        return next((name for name in named if name in self.sizes), usual)

    def picture_size(self, name: str) -> int:
        """0 for an entry that is not a picture that OCR can read."""
        return self.sizes.get(name, 0) if name.lower().endswith(_PICTURE_EXTENSIONS) else 0

    def pictures(self, names: Iterable[str]) -> list[tuple[int, Callable[[], bytes]]]:
        sizes = {name: self.picture_size(name) for name in names}
        return [(size, partial(self.read, name)) for name, size in sizes.items() if size]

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


@lru_cache(4096)
def local_name(name: str) -> str:
    return name.rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """An attribute in a namespace, whichever of its versions the file uses."""
    for key, value in element.items():
        if key != name and local_name(key) == name:
            return value
    return ""


def whole_number(text: str, default: int = 0) -> int:
    return int(text) if _WHOLE_NUMBER.fullmatch(text) else default


def reader_of_package(source: Source) -> str | None:
    with Package(source) as package:
        by_folder = (_BY_FOLDER.get(name.partition("/")[0]) for name in package.sizes)
        is_office = "[Content_Types].xml" in package.sizes
        if not (is_office or "mimetype" in package.sizes or source.extension == "epub"):
            if source.extension in ("pages", "numbers", "key"):
                raise Unreadable("Apple's own format is not read; export it as PDF or Office")
            return "archive"
        check_unpacked_size(sum(package.sizes.values()))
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
