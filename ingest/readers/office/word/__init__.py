"""Word's .docx, laid down in ECMA-376: its body, notes, headers, footers and comments."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ingest.document import Document, Place
from ingest.readers.layout.flow import as_text
from ingest.readers.office.containers import Package, attribute
from ingest.readers.office.manuscript import Manuscript, comment
from ingest.readers.office.word.runs import MAX_COMMENTED_CHARACTERS
from ingest.readers.office.word.story import Story
from ingest.readers.source import Source


def read(source: Source) -> Document:
    with Package(source) as package:
        return _manuscript(package).document()


def run_ocr(source: Source, place: Place) -> str:
    with Package(source) as package:
        return _manuscript(package).run_ocr(source, place)


def _manuscript(package: Package) -> Manuscript:
    entry = package.main_entry("word/document.xml")
    manuscript = Manuscript(pictures=package.pictures(package.links(entry, "image").values()))
    story = Story(package, entry, manuscript)
    manuscript.write(story.pieces(package.required_xml(entry)))
    for name in package.sizes:
        if re.fullmatch(r"word/(header|footer)\d*\.xml", name):
            pieces = [*story.pieces(package.xml(name)), *manuscript.asides]
            manuscript.running += as_text(pieces).split("\n")
            manuscript.asides.clear()
    manuscript.comments += _comments(package.xml("word/comments.xml"), story)
    return manuscript


def _comments(comments: Element, story: Story) -> Iterator[str]:
    for each in comments:
        subject = story.commented.get(attribute(each, "id"), "")[:MAX_COMMENTED_CHARACTERS]
        yield comment(attribute(each, "author"), as_text(story.pieces(each)), subject.strip())
