"""Which module reads a file. The content has the last word, since extensions are often wrong."""

import re

from ingest.errors import Skipped, Unreadable
from ingest.readers.source import Source

READERS = {
    "pdf": "pdf",
    "office.word": "docx docm dotx",
    "office.open_text": "odt ott",
    "office.old_text": "doc dot rtf",
    "office.flat_opendocument": "fodt fods fodp",
    "ebook": "epub",
    "office.sheets": "xlsx xlsm xlsb xltx xls ods ots",
    "office.slides": "pptx pptm ppsx potx odp otp odg",
    "office.old_slides": "ppt pps",
    "mail.internet": "eml mht mhtml",
    "mail.mailbox": "mbox mbx",
    "mail.outlook": "msg",
    "html": "html htm xhtml shtml",
    "markdown": "md markdown mdown mkd mdx qmd rmd",
    "restructured_text": "rst rest",
    "org": "org",
    "delimited": "csv tsv tab psv",
    "json": "json jsonl ndjson geojson",
    "xml": "xml rss atom svg opml kml gpx dita xliff",
    "notebook": "ipynb",
    "subtitles": "srt vtt sbv ass ssa",
    "archive": "zip tar gz tgz bz2 xz",
    "source_code": "py pyi js mjs cjs jsx ts tsx java kt kts scala groovy c h cc cpp cxx hpp cs fs "
    "go rs swift m mm rb php pl pm lua r jl dart ex exs zig nim sh bash zsh fish ps1 sql proto",
    "images": "png jpg jpeg jfif tif tiff bmp gif webp avif jp2 heic heif",
}
"""Modules of this package, with their extensions. `plain_text` reads all others.

Each has `read(Source) -> Document`. One that reports scans has `run_ocr(Source, Place) -> str`.
"""

_BY_EXTENSION = {
    extension: module for module, extensions in READERS.items() for extension in extensions.split()
}
_SIGNATURE = re.compile(
    rb"(?P<pdf>(?:\xef\xbb\xbf)?\s*%PDF-)|(?P<rtf>\s*\{\\rtf)|(?P<zip>PK\x03\x04)"
    rb"|(?P<compound>\xd0\xcf\x11\xe0)|(?P<image>\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*)"
    rb"|(?P<archive>\x1f\x8b\x08|BZh[1-9]1AY|\xfd7zXZ\0|(?s:.{257})ustar[\0 ])"
    rb"|(?P<mailbox>From \S+ +(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) [^\r\n]*\r*[\r\n][\w-]+:)"
)
_BY_SIGNATURE = {
    "pdf": "pdf",
    "rtf": "office.old_text",
    "archive": "archive",
    "image": "images",
    "mailbox": "mail.mailbox",
}
_BINARY_READERS = ("pdf", "office.", "mail.outlook", "ebook", "archive")
_PAGE = re.compile(rb"<!doctype html|<html|<table", re.IGNORECASE)
_MARKUP = re.compile(rb"[\x80-\xff]{0,3}\s*<(?:\?xml\s|!DOCTYPE\s|[\w:.-]+\s[^<>]*xmlns[:=])", re.I)
_ELEMENTS = re.compile(rb"[\x80-\xff]{0,3}\s*<(?:!--|[\w:.-]+)[^<>]*>\s*<")
_NOT_XML = ("txt", "log", "svelte", "jsx", "tsx")
_WEB_PAGE = re.compile(rb"<!doctype html|<html", re.IGNORECASE)
_MAIL = re.compile(rb"(?:Return-Path|Received|Delivered-To|MIME-Version|Message-ID): ", re.I)


def reader_of(source: Source) -> str:
    if not source.head:
        raise Skipped("empty")
    by_extension = _BY_EXTENSION.get(source.extension, "plain_text")
    match = _SIGNATURE.match(source.head)
    signature = match and match.lastgroup
    if signature in ("zip", "compound"):
        from ingest.readers.office import containers

        if signature == "compound":
            return containers.reader_of_compound_file(source)
        return containers.reader_of_package(source) or by_extension
    if signature and (signature, source.extension) != ("mailbox", "eml"):
        return _BY_SIGNATURE[signature]
    if by_extension == "office.flat_opendocument":
        return by_extension if b"<office:document " in source.head else "xml"
    if by_extension.startswith(_BINARY_READERS) or not source.extension:
        return _without_signature(source, by_extension)
    if by_extension in ("plain_text", "source_code") and source.extension not in ("vue", "php"):
        return _markup_reader(source) or by_extension
    return by_extension


def _markup_reader(source: Source) -> str | None:
    """Hundreds of extensions stand for XML, which shows what it is in its first lines."""
    start = source.head[:2048].replace(b"\0", b"")  # The letters are the same in UTF-16.
    is_undeclared = source.extension not in _NOT_XML and _ELEMENTS.match(start)
    if not _MARKUP.match(start) and not is_undeclared:
        return None
    return "html" if _WEB_PAGE.search(start) else "xml"


def _without_signature(source: Source, by_extension: str) -> str:
    """Web applications export pages, mail archives and plain text under Office's old extensions."""
    start = source.head[:2048]
    if source.extension == "pdf" and b"%PDF-" in start:
        return "pdf"
    if _MAIL.match(start):
        return "mail.internet"
    if start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and _PAGE.search(start):
        return "html"
    if reader := _markup_reader(source):
        return reader
    if source.extension == "xls" and start.count(b"\n") > 1 and re.search(rb"[\t;,]", start):
        return "delimited"
    if source.extension in ("", "dot") or (source.extension in ("doc", "msg") and b"\n" in start):
        return "plain_text"
    raise Unreadable(f"damaged: not a valid {source.extension.upper()} file")
