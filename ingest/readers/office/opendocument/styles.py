"""What OpenDocument's styles say about text, about lists, and about what is hidden."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from ingest.readers.layout.numerals import numeral
from ingest.readers.layout.symbols import bullet, is_symbol_font
from ingest.readers.layout.typography import FontChanges
from ingest.readers.office.containers import attribute, local_name, whole_number

OUTLINE = ""
"""In place of a list style's name: the numbering of headings."""

_CODE_STYLES = ("Preformatted_20_Text", "Source_20_Code")


class OpenStyles:
    def __init__(self, *roots: Element) -> None:
        self._styles: dict[tuple[str, str], Element] = {}
        self._lists: dict[str, dict[int, Element]] = {}
        self._faces: dict[str, str] = {}
        self._changes: dict[tuple[str, str], FontChanges] = {}
        for root in roots:
            self.add(group for group in root if local_name(group.tag) != "body")

    def add(self, groups: Iterable[Element]) -> None:
        self._changes.clear()
        for element in (element for group in groups for element in group):
            name = attribute(element, "name")
            match local_name(element.tag):
                case "style":
                    self._styles[attribute(element, "family"), name] = element
                case "font-face":
                    self._faces[name] = attribute(element, "font-family")
                case "list-style" | "outline-style" as kind:
                    levels = {whole_number(attribute(each, "level")): each for each in element}
                    self._lists[name if kind == "list-style" else OUTLINE] = levels

    def lineage(self, family: str, name: str) -> list[Element]:
        """The style and those that it is based on, the nearest first."""
        found: list[Element] = []
        while (style := self._styles.get((family, name))) is not None and style not in found:
            found.append(style)
            name = attribute(style, "parent-style-name")
        return found

    def font_changes(self, family: str, name: str) -> FontChanges:
        if (family, name) not in self._changes:
            changes = self._changes[family, name] = {}
            for style in reversed(self.lineage(family, name)):
                for properties in style.iterfind("{*}text-properties"):
                    changes |= self._font_changes(properties)
        return self._changes[family, name]

    def _font_changes(self, properties: Element) -> FontChanges:
        changes: FontChanges = {}
        for key, value in properties.items():
            match local_name(key):
                case "text-position":
                    is_level = value.startswith(("0%", "0 ")) or value == "0"
                    is_low = value.startswith(("sub", "-"))
                    changes["shift"] = "plain" if is_level else "lowered" if is_low else "raised"
                case "text-line-through-style" | "text-line-through-type":
                    changes["struck"] = value != "none" and changes.get("struck", True)
                case "display":
                    changes["hidden"] = value == "none"
                case "font-name" | "font-family":
                    face = self._faces.get(value, value)
                    changes["name"] = face if is_symbol_font(face) else ""
        return changes

    def is_hidden(self, family: str, name: str) -> bool:
        """Of a sheet or a slide."""
        return any(
            attribute(each, "visibility") == "hidden" or attribute(each, "display") == "false"
            for style in self.lineage(family, name)
            for each in style
        )

    def is_code(self, name: str) -> bool:
        return any(attribute(s, "name") in _CODE_STYLES for s in self.lineage("paragraph", name))

    def list_of(self, name: str) -> str | None:
        """The list style that a paragraph style names. An empty name turns numbering off."""
        named = (
            value
            for style in self.lineage("paragraph", name)
            for key, value in style.items()
            if key.endswith("}list-style-name")
        )
        return next(named, None)

    def start(self, style: str, level: int) -> int:
        rule = self._lists.get(style, {}).get(level)
        return 1 if rule is None else whole_number(attribute(rule, "start-value"), 1)

    def label(self, style: str, level: int, numbers: dict[int, int]) -> str:
        """What stands before an item. `numbers` has the present one at each level, from 1."""
        rules = self._lists.get(style, {})
        rule = rules.get(level)
        if rule is None or local_name(rule.tag).endswith(("bullet", "image")):
            return "" if style == OUTLINE else self._bullet(rule)
        first = level - whole_number(attribute(rule, "display-levels"), 1) + 1
        parts = (
            numeral(numbers.get(at) or self.start(style, at), _numerals(rules[at]))
            for at in range(max(first, 1), level + 1)
            if at in rules
        )
        number = ".".join(filter(None, parts))
        return (attribute(rule, "num-prefix") + number + attribute(rule, "num-suffix")).strip()

    def _bullet(self, rule: Element | None) -> str:
        properties = None if rule is None else rule.find("{*}text-properties")
        font = "" if properties is None else self._font_changes(properties).get("name", "")
        return bullet("" if rule is None else attribute(rule, "bullet-char"), font)


def _numerals(rule: Element) -> str:
    """Styles other than 1, a and i are named as in "01, 02, 03, ..."."""
    return attribute(rule, "num-format").partition(",")[0]
