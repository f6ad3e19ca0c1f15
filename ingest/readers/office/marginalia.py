"""Headers, footers, comments and old text boxes, which anydoc leaves out."""

import re
import struct
from collections.abc import Iterator
from itertools import accumulate, pairwise
from xml.etree.ElementTree import Element

from ingest.readers.office.containers import Package, attribute
from ingest.readers.office.paragraphs import comment, open_document_comment, paragraphs
from ingest.readers.source import Source

MAX_QUOTED_CHARACTERS = 200

_FIELD_CODE = re.compile("\x13[^\x13-\x15]*[\x14\x15]")
_PAGE_NUMBER = re.compile(r"\W*(?:page\W*)?\d*(?:\W*of\W*\d*)?\W*", re.IGNORECASE)


def margins(source: Source) -> dict[str, list[str]]:
    running: list[str] = []
    comments: list[str] = []
    boxes: list[str] = []
    if source.head.startswith(b"PK"):
        with Package(source) as package:
            running = [text for part in _running_parts(package) for text in paragraphs(part)]
            comments = [*_word_comments(package), *_open_document_comments(package)]
    elif source.head.startswith(b"\xd0\xcf"):
        running, comments, boxes = _old_word_stories(source)
        comments = [comment("", text) for text in comments if text.strip()]
    running = [text for text in running if not _PAGE_NUMBER.fullmatch(text)]
    return {"Text boxes": boxes, "Headers and footers": running, "Comments": comments}


def _running_parts(package: Package) -> Iterator[Element]:
    for name in package.sizes:
        if re.fullmatch(r"word/(header|footer)\d*\.xml", name):
            yield package.xml(name)
    yield from package.xml("styles.xml").iterfind(".//{*}master-page")


def _word_comments(package: Package) -> Iterator[str]:
    comments = package.xml("word/comments.xml")
    subjects = _commented_text(package.xml("word/document.xml")) if len(comments) else {}
    for each in comments:
        subject = subjects.get(attribute(each, "id"), "").strip()[:MAX_QUOTED_CHARACTERS]
        yield comment(attribute(each, "author"), " ".join(paragraphs(each)), subject)


def _commented_text(body: Element) -> dict[str, str]:
    subjects: dict[str, str] = {}
    within: set[str] = set()
    for element in body.iter():
        if element.tag.endswith("}commentRangeStart"):
            within.add(attribute(element, "id"))
        elif element.tag.endswith("}commentRangeEnd"):
            within.discard(attribute(element, "id"))
        elif element.tag.endswith(("}t", "}p")):
            for key in within:
                subjects[key] = subjects.get(key, "") + (element.text or " ")
            within = {key for key in within if len(subjects[key]) < MAX_QUOTED_CHARACTERS}
    return subjects


def _open_document_comments(package: Package) -> Iterator[str]:
    if b":annotation" in package.read("content.xml"):
        yield from map(
            open_document_comment, package.xml("content.xml").iterfind(".//{*}annotation")
        )


def _old_word_stories(source: Source) -> list[list[str]]:
    """[MS-DOC] keeps one run of text: the body, footnotes, headers, comments and so on."""
    from olefile import OleFileIO

    with source.open() as file, OleFileIO(file) as compound:
        main = compound.openstream("WordDocument").read()
        table_name = "1Table" if main[11] & 2 else "0Table"
        if not compound.exists(table_name):  # Word 95 or earlier.
            return [[], [], []]
        table = compound.openstream(table_name).read()
    _, headers, _, comments, _, boxes = pairwise(accumulate(struct.unpack_from("<7I", main, 0x4C)))
    (at,) = struct.unpack_from("<I", main, 0x1A2)
    while table[at] == 1:  # Formatting comes before the table of pieces.
        at += 3 + int.from_bytes(table[at + 1 : at + 3], "little")
    count = (int.from_bytes(table[at + 1 : at + 5], "little") - 4) // 12
    bounds = struct.unpack_from(f"<{count + 1}I", table, at + 5)
    offsets = struct.unpack_from("<" + "2xI2x" * count, table, at + 9 + 4 * count)

    def story(start: int, end: int) -> list[str]:
        text = ""
        for (first, last), offset in zip(pairwise(bounds), offsets, strict=True):
            is_narrow = offset & 2**30
            width, origin = (1, (offset - 2**30) // 2) if is_narrow else (2, offset)
            low, high = (origin + width * (min(max(n, first), last) - first) for n in (start, end))
            text += main[low:high].decode("cp1252" if is_narrow else "utf-16-le", "replace")
        return _FIELD_CODE.sub("", text).replace("\x05", "").split("\r")

    return [story(*headers), story(*comments), story(*boxes)]
