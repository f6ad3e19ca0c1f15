"""The text in the XML of Office and OpenDocument, which name their elements much alike."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ingest.readers.office.containers import local_name

_SIGNS = {"br": "\n", "line-break": "\n", "tab": " ", "s": " ", "p": " ", "noBreakHyphen": "-"}
# Second renderings, field codes, deleted text and the positions of drawings.
_UNSEEN = {"Fallback", "instrText", "delText", "annotation", "page-number", "pPr"}
_UNSEEN |= {"positionH", "positionV", "sizeRelH", "sizeRelV"}


def paragraphs(element: Element) -> Iterator[str]:
    for child in element:
        name = local_name(child.tag)
        if name in ("p", "h"):
            if text := _text(child).strip():
                yield text
        elif name not in _UNSEEN:
            yield from paragraphs(child)


def _text(element: Element) -> str:
    pieces = [_own(element.text)]
    for child in element:
        name = local_name(child.tag)
        if name not in _UNSEEN:
            pieces += [_SIGNS.get(name, ""), _text(child)]
        pieces.append(_own(child.tail))
    return "".join(pieces)


def _own(text: str | None) -> str:
    """Without the indentation of XML that was written to be read."""
    return "" if not text or (text.isspace() and "\n" in text) else text


def comment(author: str, text: str, subject: str = "") -> str:
    by = f" by {author}" if author else ""
    on = f' on "{subject}"' if subject else ""
    return f"Comment{by}{on}: {text.strip()}"


def open_document_comment(annotation: Element) -> str:
    return comment(annotation.findtext("{*}creator") or "", " ".join(paragraphs(annotation)))
