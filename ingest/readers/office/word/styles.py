"""What Word's styles, each based on another, say about a paragraph or a run."""

import re
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from ingest.readers.layout.symbols import is_symbol_font
from ingest.readers.layout.typography import FontChanges, shift_of
from ingest.readers.office.containers import attribute, local_name, whole_number

_SHIFTS = {"superscript": "raised", "subscript": "lowered"}
_HEADING = re.compile(r"heading ([1-9])")
_CODE = re.compile(r"source ?code|code( block)?|html preformatted|preformatted text")
_BODY_LEVEL = 9


@dataclass
class Style:
    font: FontChanges = field(default_factory=dict)
    level: int = 0
    """Of a heading, from 1."""
    list_id: str = ""
    depth: int | None = None
    """The level in the list, from 0."""
    is_code: bool = False

    def with_paragraph(self, properties: Element | None) -> "Style":
        """As changed by a pPr element."""
        style = self
        for each in () if properties is None else properties:
            name = local_name(each.tag)
            if name == "outlineLvl":
                level = whole_number(attribute(each, "val"), _BODY_LEVEL)
                style = replace(style, level=level + 1 if level < _BODY_LEVEL else 0)
            elif name == "numPr":
                depth = setting(each, "ilvl")
                style = replace(
                    style,
                    list_id=setting(each, "numId") or style.list_id,
                    depth=whole_number(depth) if depth else style.depth,
                )
        return style


class Styles:
    def __init__(self, root: Element) -> None:
        self._elements = {attribute(each, "styleId"): each for each in root.iterfind("{*}style")}
        self._resolved: dict[str, Style] = {}

    def get(self, key: str) -> Style:
        if key not in self._resolved:
            self._resolved[key] = Style()  # A style that is based on itself ends here.
            self._resolved[key] = self._resolve(key)
        return self._resolved[key]

    def _resolve(self, key: str) -> Style:
        element = self._elements.get(key, Element("style"))
        parent = self.get(setting(element, "basedOn"))
        style = replace(parent, font=parent.font | self.font_changes(element.find("{*}rPr")))
        name = (setting(element, "name") or key.replace("Heading", "heading ")).lower()
        if heading := _HEADING.fullmatch(name):
            style.level = int(heading[1])
        elif name == "title":
            style.level = 1
        style.is_code = style.is_code or bool(_CODE.fullmatch(name))
        return style.with_paragraph(element.find("{*}pPr"))

    def font_changes(self, properties: Element | None) -> FontChanges:
        """Those of an rPr element."""
        changes: FontChanges = {}
        for each in () if properties is None else properties:
            match local_name(each.tag):
                case "rStyle":
                    changes = self.get(attribute(each, "val")).font | changes
                case "rFonts" if name := attribute(each, "ascii") or attribute(each, "hAnsi"):
                    changes["name"] = name if is_symbol_font(name) else ""
                case "vertAlign":
                    changes["shift"] = _SHIFTS.get(_value(each), "plain")
                case "position" if (shift := shift_of(whole_number(_value(each)) / 2)) != "plain":
                    changes["shift"] = shift
                case "strike":
                    changes["struck"] = is_on(each)
                case "dstrike" if is_on(each):
                    changes["struck"] = True
                case "vanish":
                    changes["hidden"] = is_on(each)
        return changes


def _value(element: Element) -> str:
    return attribute(element, "val")


def setting(parent: Element | None, name: str) -> str:
    """Word keeps each setting in the val attribute of an element of its own."""
    child = None if parent is None else parent.find(f"{{*}}{name}")
    return "" if child is None else _value(child)


def is_on(element: Element | None) -> bool:
    return element is not None and _value(element) not in ("0", "false", "off")
