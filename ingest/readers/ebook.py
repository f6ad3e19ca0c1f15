"""EPUB: web pages in a zip archive, with a list that gives their order."""

import posixpath
import re
from functools import cache, partial
from urllib.parse import unquote

from ingest.document import Document, Place
from ingest.errors import Unreadable
from ingest.readers import html
from ingest.readers.office.containers import Package
from ingest.readers.office.manuscript import Manuscript
from ingest.readers.source import Source
from ingest.text.decoding import decode

# As HTML, <title/> or <script/> would stay open and take in the whole page.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-zA-Z][\w:]*+)([^<>]*)/>")


def read(source: Source) -> Document:
    with Package(source) as package:
        manuscript, title = _manuscript(package)
        document = manuscript.document()
    document.title = title or document.title
    return document


def run_ocr(source: Source, place: Place) -> str:
    with Package(source) as package:
        return _manuscript(package)[0].run_ocr(source, place)


def _manuscript(package: Package) -> tuple[Manuscript, str]:
    root = package.required_xml("META-INF/container.xml").find(".//{*}rootfile")
    entry = "" if root is None else root.get("full-path", "")
    book = package.required_xml(entry)
    items = book.iterfind("{*}manifest/{*}item")
    names = {item.get("id"): _resolved(entry, item.get("href", "")) for item in items}
    manuscript = Manuscript(pictures=package.pictures(names.values()))
    encrypted = package.xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    locked = {unquote(each.get("URI", "")) for each in encrypted}
    text = cache(lambda name: decode(package.read(name)))

    def stylesheet(page: str, link: str) -> str:
        return text(_resolved(page, link))

    order = (names.get(each.get("idref"), "") for each in book.iterfind("{*}spine/{*}itemref"))
    for name in dict.fromkeys(order):
        if name in locked:
            raise Unreadable("locked with rights management")
        page = _SELF_CLOSED.sub(r"<\1\2></\1>", decode(package.read(name)))
        html.write_page(page, manuscript.flow, partial(stylesheet, name))
    return manuscript, book.findtext("{*}metadata//{*}title") or ""


def _resolved(base: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link)))
