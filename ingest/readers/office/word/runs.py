"""What stands within a paragraph of a .docx: text, symbols, fields, notes, drawings, formulas."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ingest.readers import read_source
from ingest.readers.layout.flow import Paragraph, Piece, as_text
from ingest.readers.layout.numerals import numeral
from ingest.readers.layout.symbols import symbol_field, symbol_text
from ingest.readers.layout.typography import Font, Run
from ingest.readers.office import drawings
from ingest.readers.office.containers import Package, attribute, local_name, whole_number
from ingest.readers.office.formulas import formula
from ingest.readers.office.manuscript import Manuscript, picture
from ingest.readers.office.word.numbering import NUMERALS
from ingest.readers.office.word.styles import Styles, is_on, setting

UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "sectPr", "tblPr", "rt"}
"""Deleted text, second renderings, settings, and the reading aids above Japanese words."""
MAX_COMMENTED_CHARACTERS = 200

_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HEXADECIMAL = re.compile("[0-9a-fA-F]{1,4}")


class Runs(ABC):
    def __init__(self, package: Package, entry: str, manuscript: Manuscript, styles: Styles):
        self._package, self._entry = package, entry
        self._manuscript, self._styles = manuscript, styles
        self._settings = package.xml("word/settings.xml")
        self._notes = {
            (kind, attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            for note in package.xml(f"word/{kind}s.xml")
        }
        self._note_counts: Counter[str] = Counter()
        self._instructions: list[str | None] = []
        """Of each open field; None once its result has begun."""
        self._open_comments: set[str] = set()
        self.commented: dict[str, str] = {}
        """For each comment, the start of the text that it is about."""

    @abstractmethod
    def pieces(self, parent: Element) -> Iterator[Piece]:
        """Notes and text boxes hold paragraphs of their own."""

    def runs(self, parent: Element, font: Font) -> Iterator[Run]:
        for element in parent:
            name = local_name(element.tag)
            if name == "r":
                yield from self._run(element, font)
            elif name == "oMath":
                yield Run(formula(element))
            elif name == "commentRangeStart":
                self._open_comments.add(attribute(element, "id"))
            elif name == "commentRangeEnd":
                self._open_comments.discard(attribute(element, "id"))
            elif name == "fldSimple" and (symbol := symbol_field(attribute(element, "instr"))):
                yield Run(symbol, font.look)
            elif name in ("del", "moveFrom") or _is_prompt(element, name):
                yield Run(" ", "left out")
            elif name not in UNSEEN:
                yield from self.runs(element, font)

    def _run(self, run: Element, font: Font) -> Iterator[Run]:
        has_own_mark = False
        for element in run:
            name = local_name(element.tag)
            if name == "rPr":
                font = font.changed(self._styles.font_changes(element))
            elif name == "instrText":
                if self._instructions and self._instructions[-1] is not None:
                    self._instructions[-1] += element.text or ""
            elif name == "fldChar":
                yield Run(self._field(element), font.look)
            elif font.look == "left out" or has_own_mark or any(self._instructions):
                yield Run(" ", "left out")
            elif name == "t":
                yield (shown := font.run(element.text or ""))
                for key in list(self._open_comments):
                    self._quote(key, shown.text)
            elif name in _SIGNS:
                yield Run(_SIGNS[name], font.look)
            elif name == "sym" and _HEXADECIMAL.fullmatch(code := attribute(element, "char")):
                yield Run(symbol_text(chr(int(code, 16)), attribute(element, "font")), font.look)
            elif name in ("footnoteReference", "endnoteReference"):
                has_own_mark = attribute(element, "customMarkFollows") in ("1", "true")
                mark = run.findtext("{*}t") or "*" if has_own_mark else ""
                yield Run(self._note(name.removesuffix("Reference"), element, mark))
            elif name == "ruby":
                yield from self.runs(element, font)
            else:
                yield Run("".join(self._drawn(element)))

    def _quote(self, key: str, text: str) -> None:
        self.commented[key] = self.commented.get(key, "") + text
        if len(self.commented[key]) > MAX_COMMENTED_CHARACTERS:
            self._open_comments.discard(key)

    def _field(self, mark: Element) -> str:
        """What a field shows that is not stored as its result: a symbol, a tick or a choice."""
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            self._instructions.append("")
            return _form_value(mark)
        if not self._instructions:
            return ""
        instruction = self._instructions.pop()
        if kind == "separate":
            symbol = symbol_field(instruction or "")
            self._instructions.append(" " if symbol else None)  # The symbol stands for the result.
            return symbol
        return symbol_field(instruction or "")

    def _note(self, kind: str, reference: Element, mark: str) -> str:
        note = self._notes.pop((kind, attribute(reference, "id")), None)
        if note is None:
            return ""
        if not mark:
            rules = self._settings.find(f"{{*}}{kind}Pr")
            number = whole_number(setting(rules, "numStart"), 1) + self._note_counts[kind]
            self._note_counts[kind] += 1
            style = setting(rules, "numFmt") or ("lowerRoman" if kind == "endnote" else "")
            mark = numeral(number, NUMERALS.get(style, "1"))
        return self._manuscript.note(mark, as_text(self.pieces(note)))

    def _drawn(self, element: Element) -> Iterator[str]:
        """A picture's description. Text boxes, charts and diagrams follow the paragraph."""
        name = local_name(element.tag)
        asides = self._manuscript.asides
        if name == "txbxContent":
            asides += list(self.pieces(element))
        elif name == "docPr":
            yield picture(element.get("descr"))
        elif name == "chart":
            asides += drawings.chart(self._package.xml(self._linked("chart", element, "id")))
        elif name == "relIds":
            diagram = self._package.xml(self._linked("diagramData", element, "dm"))
            asides.append(Paragraph(drawings.text(diagram)))
        elif name != "Fallback":
            for child in element:
                yield from self._drawn(child)

    def _inserted_file(self, element: Element) -> Iterator[Piece]:
        """Programs that assemble documents insert whole web pages and other documents."""
        name = self._linked("aFChunk", element, "id")
        if data := self._package.read(name):
            sections = read_source(self._package.source.inner(name, data)).sections
            yield from (Paragraph(section.text) for section in sections)

    def _linked(self, kind: str, element: Element, key: str) -> str:
        return self._package.links(self._entry, kind).get(attribute(element, key), "")


def _is_prompt(element: Element, name: str) -> bool:
    """An empty control of a form shows "Click here to enter text", which is not its value."""
    return name == "sdt" and is_on(element.find("{*}sdtPr/{*}showingPlcHdr"))


def _form_value(field: Element) -> str:
    if (box := field.find("{*}ffData/{*}checkBox")) is not None:
        state = box.find("{*}checked")
        return "☒" if is_on(box.find("{*}default") if state is None else state) else "☐"
    menu = field.find("{*}ffData/{*}ddList")
    chosen = whole_number(setting(menu, "result") or setting(menu, "default"))
    entries = [] if menu is None else menu.findall("{*}listEntry")
    return "".join(attribute(entry, "val") for entry in entries[chosen : chosen + 1])
