"""The paragraphs, lists and tables of OpenDocument, in a text, on a slide or in a cell."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from ingest.readers.layout.cells import repeated
from ingest.readers.layout.flow import CellRows, Paragraph, Piece, as_text, labelled
from ingest.readers.layout.numerals import Counters
from ingest.readers.layout.typography import PLAIN, Font, Run, join_runs
from ingest.readers.office.containers import attribute, local_name, whole_number
from ingest.readers.office.manuscript import Manuscript, comment, picture
from ingest.readers.office.opendocument.styles import OUTLINE, OpenStyles

MAX_REPEATS = 100

_SIGNS = {"line-break": "\n", "tab": " "}
_UNSEEN = {"tracked-changes", "forms", "page-number", "number", "ruby-text", "binary-data"}
_UNSEEN |= {"hidden-text", "placeholder", "script", "index-title-template"}
_SPACE = re.compile(r"[ \t\r\n]+")


class Body:
    def __init__(self, styles: OpenStyles, manuscript: Manuscript) -> None:
        self.styles = styles
        self._manuscript = manuscript
        self._lists: dict[str, Counters] = defaultdict(Counters)
        """By a list's id, and the latest of each style by the style's name."""
        self._controls: dict[str, str] = {}
        self._deletions: set[str] = set()
        self._open_deletions: set[str] = set()

    def pieces(self, parent: Iterable[Element], font: Font = PLAIN) -> Iterator[Piece]:
        for element in parent:
            match local_name(element.tag):
                case "p":
                    is_code = self.styles.is_code(attribute(element, "style-name"))
                    yield Paragraph(self.text(element, font), is_code=is_code)
                case "h":
                    yield self._heading(element, font)
                case "list":
                    yield from self._list(element, font, 1, None, Counters())
                case "table":
                    yield from self._table(element, font)
                case "section" if _is_hidden(element):
                    pass
                case "forms":
                    self._controls |= {attribute(e, "id"): _state(e) for e in element.iter()}
                case "tracked-changes":
                    deleted = (each for each in element if each.find("{*}deletion") is not None)
                    self._deletions |= {attribute(each, "id") for each in deleted}
                case "annotation":
                    self._comment(element)
                case "desc":
                    yield Paragraph(picture(element.text))
                case name if name not in _UNSEEN:
                    yield from self.pieces(element, font)

    def text(self, paragraph: Element, font: Font) -> str:
        changes = self.styles.font_changes("paragraph", attribute(paragraph, "style-name"))
        runs = list(self._runs(paragraph, font.changed(changes)))
        is_hidden = any(map(_is_hidden, paragraph.iterfind("{*}hidden-paragraph")))
        return "" if is_hidden else join_runs(runs)

    def _runs(self, parent: Element, font: Font) -> Iterator[Run]:
        yield self._run(parent.text, font)
        for element in parent:
            match local_name(element.tag):
                case "span":
                    changes = self.styles.font_changes("text", attribute(element, "style-name"))
                    yield from self._runs(element, font.changed(changes))
                case "change-start" if attribute(element, "change-id") in self._deletions:
                    self._open_deletions.add(attribute(element, "change-id"))
                case "change-end":
                    self._open_deletions.discard(attribute(element, "change-id"))
                case _ if font.look == "left out" or self._open_deletions:
                    pass
                case "s":
                    yield Run(" " * _count(element, "c"))
                case "note":
                    body = as_text(self.pieces(element.iterfind("{*}note-body")))
                    yield Run(self._manuscript.note(element.findtext("{*}note-citation", ""), body))
                case "annotation":
                    self._comment(element)
                case "fieldmark":
                    yield Run(_field_value(element))
                case "control":
                    yield Run(self._controls.get(attribute(element, "control"), ""))
                case "frame" | "custom-shape" | "g" | "rect" | "ellipse":
                    self._manuscript.asides += list(self.pieces(element))
                case name if name in _SIGNS:
                    yield Run(_SIGNS[name])
                case name if name not in _UNSEEN:
                    yield from self._runs(element, font)
            yield self._run(element.tail, font)

    def _run(self, text: str | None, font: Font) -> Run:
        if not text:
            return Run("")
        return Run(text, "left out") if self._open_deletions else font.run(_SPACE.sub(" ", text))

    def _comment(self, annotation: Element) -> None:
        author = annotation.findtext("{*}creator") or ""
        self._manuscript.comments.append(comment(author, as_text(self.pieces(annotation))))

    def _heading(self, element: Element, font: Font) -> Paragraph:
        level = whole_number(attribute(element, "outline-level"), 1)
        is_unnumbered = self.styles.list_of(attribute(element, "style-name")) == ""
        if is_unnumbered or attribute(element, "is-list-header") == "true":
            return Paragraph(self.text(element, font), level)
        label = self._label(element, OUTLINE, level, self._lists[OUTLINE])
        return labelled(label, self.text(element, font), 0, level)

    def _label(self, element: Element, style: str, level: int, counters: Counters) -> str:
        own = attribute(element, "start-value")
        restart = bool(own) or attribute(element, "restart-numbering") == "true"
        counters.advance(level, whole_number(own, self.styles.start(style, level)), restart=restart)
        for higher in range(1, min(level, MAX_REPEATS)):
            counters.numbers.setdefault(higher, self.styles.start(style, higher))
        return self.styles.label(style, level, counters.numbers)

    def _list(
        self, element: Element, font: Font, level: int, style: str | None, counters: Counters
    ) -> Iterator[Piece]:
        style = attribute(element, "style-name") or style or self._style_of_paragraphs(element)
        if level == 1:
            is_continued = attribute(element, "continue-numbering") == "true"
            earlier = attribute(element, "continue-list") or (f"style {style}" * is_continued)
            counters = self._lists[earlier] if earlier else counters
            self._lists[f"style {style}"] = self._lists[attribute(element, "id") or "-"] = counters
        for item in element:
            is_labelled = local_name(item.tag) == "list-item"
            for child in item:
                name = local_name(child.tag)
                if name == "list":
                    yield from self._list(child, font, level + 1, style, counters)
                elif name in ("p", "h"):
                    label = self._label(item, style, level, counters) if is_labelled else ""
                    rank = whole_number(attribute(child, "outline-level"), 1) if name == "h" else 0
                    yield labelled(label, self.text(child, font), level - 1, rank)
                is_labelled = is_labelled and name not in ("list", "p", "h")

    def _style_of_paragraphs(self, element: Element) -> str:
        first = next((e for e in element.iter() if local_name(e.tag) in ("p", "h")), element)
        named = self.styles.list_of(attribute(first, "style-name"))
        return named or (OUTLINE if local_name(first.tag) == "h" else "-")

    def _table(self, table: Element, font: Font) -> Iterator[Piece]:
        elements = list(_table_rows(table))
        if len(elements) == 1 and len(elements[0]) == 1:  # A frame around ordinary text.
            yield from self.pieces(elements[0][0], font)
            return
        rows: list[list[str]] = []
        merged: dict[int, tuple[int, str]] = {}  # By column: the row after its last, and its text.
        for element in elements:
            row: list[str] = []
            for cell in element:
                if local_name(cell.tag) == "table-cell":
                    text = as_text(self.pieces(cell, font))
                    merged[len(row)] = len(rows) + _count(cell, "number-rows-spanned"), text
                    row += [text] * _count(cell, "number-columns-repeated")
                elif local_name(cell.tag) == "covered-table-cell":
                    for _ in range(_count(cell, "number-columns-repeated")):
                        end, text = merged.get(len(row), (0, ""))
                        row.append(repeated(text) if len(rows) < end else "")
            rows.append(row)
        yield CellRows(rows, len(table.findall("{*}table-header-rows/{*}table-row")) or 1)


def _table_rows(parent: Element) -> Iterator[Element]:
    for child in parent:
        name = local_name(child.tag)
        if name == "table-row":
            yield child
        elif "row" in name:
            yield from _table_rows(child)


def _count(element: Element, name: str) -> int:
    return min(whole_number(attribute(element, name), 1), MAX_REPEATS)


def _is_hidden(element: Element) -> bool:
    return attribute(element, "display") == "none" or attribute(element, "is-hidden") == "true"


def _field_value(mark: Element) -> str:
    """Of a field in a form that came from Word."""
    settings = [(attribute(each, "name"), attribute(each, "value")) for each in mark]
    if attribute(mark, "type").endswith("FORMCHECKBOX"):
        return "☒" if ("Checkbox_Checked", "true") in settings else "☐"
    chosen = whole_number(dict(settings).get("Dropdown_Selected", ""))
    choices = [value for name, value in settings if name == "Dropdown_ListEntry"]
    return "".join(choices[chosen : chosen + 1])


def _state(control: Element) -> str:
    """What a control of a form shows."""
    if local_name(control.tag) not in ("checkbox", "radio"):
        return attribute(control, "current-value")
    state = attribute(control, "current-state") or attribute(control, "current-selected")
    return f"{'☒' if state in ('checked', 'true') else '☐'} {attribute(control, 'label')} "
