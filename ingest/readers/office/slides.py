"""PowerPoint and OpenDocument presentations. anydoc would not say where a slide ends."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ingest.document import Document, Place
from ingest.readers.layout.flow import Flow
from ingest.readers.office.containers import MIN_SCAN_BYTES, Package, attribute, local_name
from ingest.readers.office.paragraphs import comment, open_document_comment, paragraphs
from ingest.readers.source import Source

_TITLES = {"title", "ctrTitle"}
_FURNITURE = {"sldNum", "dt", "hdr", "sldImg", "page-number", "date-time", "header"}
_PICTURE_EXTENSIONS = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp")


class Slide:
    def __init__(self) -> None:
        self.title = ""
        self.body: list[str | list[list[str]]] = []
        """Paragraphs and tables."""
        self.remarks: list[str] = []
        self.pictures: list[str] = []

    def add_notes(self, lines: list[str]) -> None:
        if text := "\n".join(lines).strip():
            self.remarks.append(f"Speaker's notes: {text}")


def presentation(slides: list[Slide]) -> Document:
    document = Document([], slides[0].title if slides else "")
    for number, slide in enumerate(slides, 1):
        flow = Flow()
        flow.heading(1, slide.title)
        for item in (*slide.body, *slide.remarks):
            flow.paragraph(item) if isinstance(item, str) else flow.table(item)
        document.sections += flow.document(slide=number).sections
        if slide.pictures and not any(slide.body):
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
        pages = package.xml("content.xml").iterfind("{*}body/*/{*}page")
        slides = list(map(_open_document_slide, pages))
    else:
        entries = package.links("ppt/presentation.xml", "slide")
        order = package.xml("ppt/presentation.xml").iterfind("{*}sldIdLst/{*}sldId")
        slides = [_office_slide(package, entries[attribute(each, "id")]) for each in order]
    for slide in slides:
        pictures = (name for name in slide.pictures if name.lower().endswith(_PICTURE_EXTENSIONS))
        slide.pictures = [name for name in pictures if package.sizes.get(name, 0) > MIN_SCAN_BYTES]
    return slides


def _office_slide(package: Package, entry: str) -> Slide:
    def linked(kind: str) -> Iterator[Element]:
        return map(package.xml, package.links(entry, kind).values())

    slide = Slide()
    _add_shapes(slide, package.xml(entry))
    for diagram in linked("diagramData"):
        slide.body.append("\n".join(paragraphs(diagram)))
    for chart in linked("chart"):
        slide.body += [" ".join(paragraphs(chart)), _chart_rows(chart)]
    for page in linked("notesSlide"):
        shapes = (shape for shape in page.iterfind(".//{*}sp") if _role(shape) not in _FURNITURE)
        slide.add_notes([text for shape in shapes for text in paragraphs(shape)])
    for comments in linked("comments"):
        texts = (each.findtext("{*}text") or " ".join(paragraphs(each)) for each in comments)
        slide.remarks += [comment("", text) for text in texts]
    slide.pictures = list(package.links(entry, "image").values())
    return slide


def _open_document_slide(page: Element) -> Slide:
    slide = Slide()
    _add_shapes(slide, page)
    for notes in page.iterfind("{*}notes"):
        slide.add_notes(list(paragraphs(notes)))
    slide.remarks += map(open_document_comment, page.iterfind("{*}annotation"))
    slide.pictures = [attribute(image, "href") for image in page.iterfind(".//{*}image")]
    return slide


def _add_shapes(slide: Slide, parent: Element) -> None:
    for element in parent:
        name, role = local_name(element.tag), _role(element)
        if name in ("notes", "annotation", "Fallback") or role in _FURNITURE:
            continue
        if role in _TITLES and not slide.title:
            slide.title = " ".join(paragraphs(element))
        elif name in ("tbl", "table"):
            rows = (row for row in element.iter() if local_name(row.tag) in ("tr", "table-row"))
            slide.body.append([[" ".join(paragraphs(cell)) for cell in row] for row in rows])
        elif name in ("txBody", "text-box") or element.find("{*}p") is not None:
            slide.body.append("\n".join(paragraphs(element)))
        elif name == "cNvPr" and (description := element.get("descr")):
            slide.remarks.append(f"(Picture: {description})")
        else:
            _add_shapes(slide, element)


def _role(shape: Element) -> str:
    placeholder = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    return attribute(shape, "class") if placeholder is None else placeholder.get("type", "")


def _chart_rows(chart: Element) -> list[list[str]]:
    def points(series: Element, *axes: str) -> dict[str, str]:
        found = (point for axis in axes for point in series.iterfind(f"{{*}}{axis}//{{*}}pt"))
        return {point.get("idx", ""): point.findtext("{*}v") or "" for point in found}

    all_series = chart.findall(".//{*}ser")
    names = [series.findtext("{*}tx//{*}v") or "" for series in all_series]
    values = [points(series, "val", "yVal") for series in all_series]
    labels = {k: v for series in all_series for k, v in points(series, "cat", "xVal").items()}
    keys = dict.fromkeys(key for column in values for key in column)
    return [["", *names], *([labels.get(k, ""), *(v.get(k, "") for v in values)] for k in keys)]
