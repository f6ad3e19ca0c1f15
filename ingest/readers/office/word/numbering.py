"""The numbers that Word puts before headings and the items of lists. The file holds only rules."""

import re
from collections import defaultdict
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ingest.readers.layout.numerals import numeral
from ingest.readers.layout.symbols import bullet
from ingest.readers.layout.typography import Font
from ingest.readers.office.containers import attribute, whole_number
from ingest.readers.office.word.styles import Style, Styles, is_on, setting

NUMERALS = {
    "none": "",
    "decimalZero": "01",
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
    "ordinal": "1st",
    "cardinalText": "One",
    "ordinalText": "First",
    "russianLower": "а",
    "russianUpper": "А",
    "hebrew2": "א",
    "arabicAlpha": "أ",
    "ganada": "가",
    **dict.fromkeys(("decimalEnclosedCircle", "decimalEnclosedCircleChinese"), "①"),
    **dict.fromkeys(("chineseCounting", "chineseCountingThousand", "japaneseCounting"), "一"),
    **dict.fromkeys(("taiwaneseCounting", "taiwaneseCountingThousand"), "一"),
}
_PLACEHOLDER = re.compile(r"%([1-9])")


class _Level(NamedTuple):
    numerals: str = "1"
    pattern: str = ""
    start: int = 1
    style: str = ""
    """The paragraph style that is tied to this level."""
    is_legal: bool = False
    """Whether all the levels in its pattern are in digits."""
    restarted_by: int = 9
    """How many of the top levels restart it."""


class _List(NamedTuple):
    family: str
    """Lists made from one definition count together."""
    levels: dict[int, _Level]
    restarts: set[int]
    """The levels whose first item in this list starts again."""


class Numbering:
    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._definitions = {
            attribute(each, "abstractNumId"): each for each in root.iterfind("{*}abstractNum")
        }
        self._by_style = {setting(e, "styleLink"): key for key, e in self._definitions.items()}
        self._elements = {attribute(each, "numId"): each for each in root.iterfind("{*}num")}
        self._lists: dict[str, _List] = {}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)

    def advance(self, style: Style, style_id: str) -> tuple[str, int] | None:
        """Count a paragraph, and give its label and depth if it is in a list."""
        if style.list_id not in self._elements:
            return None
        family, levels, restarts = self._list(style.list_id)
        depth = style.depth
        if depth is None:
            depth = next((n for n, e in levels.items() if style_id and e.style == style_id), 0)
        if (level := levels.get(depth)) is None:
            return None
        counts = self._counts[family]
        counts[depth] = level.start if depth in restarts else counts.get(depth, level.start - 1) + 1
        restarts.discard(depth)
        for other, each in levels.items():
            if other < depth:
                counts.setdefault(other, each.start)
            elif other > depth and depth < each.restarted_by:
                counts.pop(other, None)

        def written(placeholder: re.Match[str]) -> str:
            shown = levels.get(at := int(placeholder[1]) - 1, _Level())
            is_digits = level.is_legal and shown.numerals != "01"
            return numeral(counts.get(at, shown.start), "1" if is_digits else shown.numerals)

        return _PLACEHOLDER.sub(written, level.pattern).strip(), depth

    def _list(self, key: str) -> _List:
        if key not in self._lists:
            element = self._elements[key]
            family = setting(element, "abstractNumId")
            if linked := setting(self._definitions.get(family), "numStyleLink"):
                family = self._by_style.get(linked, family)
            levels = self._levels(self._definitions.get(family, element))
            restarts = set()
            for override in element.iterfind("{*}lvlOverride"):
                levels |= self._levels(override)
                depth = whole_number(attribute(override, "ilvl"))
                if (start := setting(override, "startOverride")) and depth in levels:
                    levels[depth] = levels[depth]._replace(start=whole_number(start))
                    restarts.add(depth)
            self._lists[key] = _List(family, levels, restarts)
        return self._lists[key]

    def _levels(self, parent: Element) -> dict[int, _Level]:
        elements = parent.iterfind("{*}lvl")
        return {whole_number(attribute(each, "ilvl")): self._level(each) for each in elements}

    def _level(self, element: Element) -> _Level:
        font = Font().changed(self._styles.font_changes(element.find("{*}rPr")))
        kind = setting(element, "numFmt") or setting(element.find(".//{*}Fallback"), "numFmt")
        pattern = setting(element, "lvlText")
        if kind == "bullet":
            pattern = bullet(pattern, font.name)
        return _Level(
            NUMERALS.get(kind, "1"),
            "" if font.hidden else pattern,
            whole_number(setting(element, "start")),
            setting(element, "pStyle"),
            is_on(element.find("{*}isLgl")),
            whole_number(setting(element, "lvlRestart"), 9),
        )
