"""Adjust a document's own markup where anydoc would misread it or pass it over."""

import io
import re
from zipfile import ZipFile

from ingest.readers.office.containers import Package
from ingest.readers.source import Source

# Text deleted with changes tracked would pass for current, so it is marked as struck out.
_RTF_WORDS = re.compile(
    rb"(\\\\)|\\(?:(deleted)|(?:header|footer)[lrf]?|\*\\(annotation))(?![a-z])"
)
# [MS-DOC]: sprmCFRMarkDel, then who deleted the text and when. 0x0837 is sprmCFStrike.
_DELETED_IN_DOC = re.compile(rb"\0\x08(?=[\x01\x81].{0,60}?\x63\x48..\x64\x68)", re.DOTALL)
# OpenDocument's comments would run into the sentence. They are read with the margins.
_ANNOTATION = re.compile(rb"<office:annotation[ >].*?</office:annotation>", re.DOTALL), b""
# Word's would be dropped, making 202324 of 2023-24.
_HYPHEN = re.compile(rb"<w:noBreakHyphen ?/>"), b"<w:t>-</w:t>"
_IN_ENTRIES = {
    "content.xml": _ANNOTATION,
    **{f"word/{story}.xml": _HYPHEN for story in ("document", "footnotes", "endnotes")},
}


def adjusted(source: Source) -> bytes:
    if source.head.startswith(b"PK"):
        return _adjusted_package(source)
    if source.head.startswith(b"\xd0\xcf"):
        return _DELETED_IN_DOC.sub(b"\x37\x08", source.data())
    return _RTF_WORDS.sub(_rtf_word, source.data())


def _rtf_word(match: re.Match[bytes]) -> bytes:
    """Headers, footers and comments become plain groups, to be read where they stand."""
    backslash, deleted, annotation = match.groups()
    if backslash:
        return match[0]
    return rb"\strike" if deleted else rb"\par Comment: " if annotation else rb"\plain"


def _adjusted_package(source: Source) -> bytes:
    with Package(source) as package:
        changed = {}
        for name, (pattern, replacement) in _IN_ENTRIES.items():
            content, count = pattern.subn(replacement, package.read(name))
            if count:
                changed[name] = content
        if not changed:
            return source.data()
        with ZipFile(copy := io.BytesIO(), "w") as archive:
            for name in package.sizes:
                archive.writestr(name, changed.get(name) or package.read(name))
    return copy.getvalue()
