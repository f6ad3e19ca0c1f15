"""OpenDocument text."""

from ingest.document import Document, Place
from ingest.readers.layout.flow import as_text
from ingest.readers.office.containers import Package, attribute
from ingest.readers.office.manuscript import Manuscript
from ingest.readers.office.opendocument.body import Body
from ingest.readers.office.opendocument.styles import OpenStyles
from ingest.readers.source import Source


def read(source: Source) -> Document:
    with Package(source) as package:
        return _manuscript(package).document()


def run_ocr(source: Source, place: Place) -> str:
    with Package(source) as package:
        return _manuscript(package).run_ocr(source, place)


def _manuscript(package: Package) -> Manuscript:
    content, shared = package.required_xml("content.xml"), package.xml("styles.xml")
    images = (attribute(image, "href") for image in content.iterfind(".//{*}image"))
    manuscript = Manuscript(pictures=package.pictures(images))
    body = Body(OpenStyles(shared, content), manuscript)
    for text in content.iterfind("{*}body"):
        manuscript.write(body.pieces(text))
    margins = Body(OpenStyles(shared), manuscript)
    for page in shared.iterfind(".//{*}master-page"):
        manuscript.running += as_text([*margins.pieces(page), *manuscript.asides]).split("\n")
    return manuscript
