"""PowerPoint and OpenDocument presentations, slide by slide. Hidden slides keep their numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from ingest.document import Document, Place
from ingest.readers.layout.flow import CellRows, Flow, Paragraph, Piece, as_text
from ingest.readers.office import drawings
from ingest.readers.office.containers import (
    MIN_SCAN_BYTES,
    Package,
    attribute,
    local_name,
    whole_number,
)
from ingest.readers.office.manuscript import Manuscript, comment, picture
from ingest.readers.office.opendocument.body import Body
from ingest.readers.office.opendocument.styles import OpenStyles
from ingest.readers.source import Source

_TITLES = {"title", "ctrTitle"}
_FURNITURE = {"sldNum", "dt", "hdr", "sldImg", "page-number", "date-time", "header"}


@dataclass
class Slide:
    title: str = ""
    body: list[Piece] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)

    def add_notes(self, lines: list[str]) -> None:
        if text := "\n".join(lines).strip():
            self.remarks.append(f"Speaker's notes: {text}")


def presentation(slides: list[Slide]) -> Document:
    document = Document([], slides[0].title if slides else "")
    for number, slide in enumerate(slides, 1):
        flow = Flow()
        flow.heading(1, slide.title)
        flow.add([*slide.body, *map(Paragraph, slide.remarks)])
        document.sections += flow.document(slide=number).sections
        if slide.pictures and not as_text(slide.body):
            document.scans.append(Place(slide=number))
    return document


def read(source: Source) -> Document:
    with Package(source) as package:
        return presentation(_slides(package))


def run_ocr(source: Source, place: Place) -> str:
    from ingest.readers import images

    with Package(source) as package:
        names = _slides(package)[(place.slide or 1) - 1].pictures
        texts = [images.run_ocr(source.inner("", package.read(n)), Place()) for n in names]
    return "\n\n".join(filter(None, texts))


def _slides(package: Package) -> list[Slide]:
    if "content.xml" in package.sizes:
        content = package.xml("content.xml")
        styles = OpenStyles(package.xml("styles.xml"), content)
        slides = [_open_slide(page, styles) for page in content.iterfind("{*}body/*/{*}page")]
    else:
        entries = package.links("ppt/presentation.xml", "slide")
        order = package.xml("ppt/presentation.xml").iterfind("{*}sldIdLst/{*}sldId")
        slides = [_office_slide(package, entries[attribute(each, "id")]) for each in order]
    for slide in slides:
        sizes = {name: package.picture_size(name) for name in slide.pictures}
        slide.pictures = [name for name, size in sizes.items() if size > MIN_SCAN_BYTES]
    return slides


def _office_slide(package: Package, entry: str) -> Slide:
    def linked(kind: str) -> Iterator[Element]:
        return map(package.xml, package.links(entry, kind).values())

    slide = Slide()
    root = package.xml(entry)
    if root.get("show") in ("0", "false"):
        return slide
    layouts = package.links(entry, "slideLayout").values()
    numbered = [package.xml(name) for name in layouts if b"buAutoNum" in package.read(name)]
    _add_shapes(slide, root, numbered)
    slide.body += [Paragraph(drawings.text(diagram)) for diagram in linked("diagramData")]
    for chart in linked("chart"):
        slide.body += drawings.chart(chart)
    for page in linked("notesSlide"):
        shapes = (shape for shape in page.iterfind(".//{*}sp") if _role(shape) not in _FURNITURE)
        slide.add_notes(list(map(drawings.text, shapes)))
    for comments in linked("comments"):
        slide.remarks += [comment("", e.findtext("{*}text") or drawings.text(e)) for e in comments]
    slide.pictures = list(package.links(entry, "image").values())
    return slide


def _add_shapes(slide: Slide, parent: Element, layouts: list[Element]) -> None:
    for element in parent:
        name, role = local_name(element.tag), _role(element)
        about = element.find("*/{*}cNvPr")
        if about is not None and about.get("hidden") in ("1", "true"):
            continue
        if name == "Fallback" or role in _FURNITURE:
            continue
        if role in _TITLES and not slide.title:
            slide.title = drawings.text(element)
        elif name == "tbl":
            slide.body.append(drawings.table(element))
        elif name == "sp":
            slide.body.append(Paragraph(drawings.text(element, _numbering(element, layouts))))
        else:
            _add_shapes(slide, element, layouts)
        if about is not None and name != "spTree":
            slide.remarks.append(picture(about.get("descr")))


def _placeholder(shape: Element) -> dict[str, str]:
    found = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    return {} if found is None else found.attrib


def _role(shape: Element) -> str:
    return _placeholder(shape).get("type", "")


def _numbering(shape: Element, layouts: list[Element]) -> dict[int, Element]:
    """The rule for each level that the shape, or its counterpart in the layout, numbers."""
    index = _placeholder(shape).get("idx")
    models = (model for layout in layouts for model in layout.iterfind(".//{*}sp"))
    return {
        whole_number(local_name(level.tag)[3:4], 1) - 1: rule
        for each in (*(m for m in models if index and _placeholder(m).get("idx") == index), shape)
        for level in each.iterfind("{*}txBody/{*}lstStyle/*")
        for rule in level.iterfind("{*}buAutoNum")
    }


def _open_slide(page: Element, styles: OpenStyles) -> Slide:
    slide = Slide()
    if styles.is_hidden("drawing-page", attribute(page, "style-name")):
        return slide
    gathered = Manuscript()
    body = Body(styles, gathered)
    for shape in page:
        role = attribute(shape, "class")
        if role in _FURNITURE or attribute(shape, "display") == "none":
            continue
        pieces = list(body.pieces([shape]))
        if local_name(shape.tag) == "notes":
            slide.add_notes([as_text(pieces)])
        elif role in _TITLES and not slide.title:
            slide.title = as_text(pieces)
        elif shape.find("{*}image") is not None and shape.find("{*}table") is None:
            slide.remarks.append(as_text(pieces))
        else:
            has_table = any(isinstance(piece, CellRows) for piece in pieces)
            slide.body += pieces if has_table else [Paragraph(as_text(pieces))]
    slide.remarks += gathered.comments
    slide.pictures = [attribute(image, "href") for image in page.iterfind(".//{*}image")]
    return slide
