"""Excel's .xlsx, laid down in ECMA-376."""

import re
from collections.abc import Iterator
from functools import lru_cache, reduce
from html import unescape
from xml.etree.ElementTree import Element, fromstring

from ingest.readers.layout.symbols import is_symbol_font
from ingest.readers.layout.typography import PLAIN, Font, Look
from ingest.readers.office import drawings
from ingest.readers.office.containers import Package, attribute, local_name, whole_number
from ingest.readers.office.manuscript import comment
from ingest.readers.office.number_formats import BUILT_IN, DAYS_TO_1904
from ingest.readers.office.sheets.sheet import (
    EMPTY,
    MOST_REMEMBERED,
    Area,
    Cell,
    CellStyle,
    RichText,
    Sheet,
    plain_moment,
)

_PREFIXED_ROOT = re.compile(r"<(\w+:)(?:worksheet|sst)\b")
_STRING = re.compile(r"<si\s*(?:/>|>((?:[^<]++|<(?!/?si\b))*+)</si>)")
_ROW = re.compile(r"<row\b")
_ROW_NUMBER = re.compile(r"""[^>]*?\sr=["'](\d{1,9})""")
_CELL = re.compile(r'<c\b(?: r="([A-Z]++)\d++")?+([^<>]*+>(?:(?<=/>)|(?:[^<]++|<(?!/?c\b))*+))')
_MERGED = re.compile(r"""<mergeCell\s+ref=["']([A-Z]+)(\d{1,9}):[A-Z]+(\d{1,9})""")
_SETTING = re.compile(r"""\s([rst])=["'](\w*)""")
_VALUE = re.compile(r"<v\b[^>/]*>([^<]+)</v>")
_FORMULA = re.compile(r"<f\b[^>]*>([^<]+)</f>")
_INLINE = re.compile(r"<is>(.*)</is>", re.DOTALL)
_PLAIN_TEXT = re.compile(r"<t\b[^>]*>([^<]*)</t>")
_ESCAPE = re.compile(r"_x([0-9a-fA-F]{4})_")
_SHIFTS: dict[str, Look] = {"superscript": "raised", "subscript": "lowered"}


def sheets(package: Package) -> Iterator[Sheet]:
    entry = package.main_entry("xl/workbook.xml")
    book = package.required_xml(entry)
    is_1904 = any(e.get("date1904") in ("1", "true") for e in book.iterfind("{*}workbookPr"))
    cells = _Cells(package, entry, DAYS_TO_1904 * is_1904)
    entries = package.links(entry, "worksheet")
    for about in book.iterfind("{*}sheets/{*}sheet"):
        name = entries.get(attribute(about, "id"))
        if name and about.get("state", "visible") == "visible":
            sheet = Sheet(about.get("name", ""), remarks=_remarks(package, name))
            cells.fill(sheet, _blocks(package, name, "</row>"))
            yield sheet


class _Cells(dict[str, Cell]):
    """Cells by their markup, most of which recurs. An XML parser takes four times as long."""

    def __init__(self, package: Package, entry: str, epoch: int) -> None:
        def linked(kind: str) -> str:
            named = (name for name in package.links(entry, kind).values() if name in package.sizes)
            return next(named, f"xl/{kind}.xml")

        self._styles = dict(_styles(package.xml(linked("styles")), epoch))
        self._style_and_kind = lru_cache(2**14)(self._from_attributes)
        blocks = _blocks(package, linked("sharedStrings"), "</si>")
        self._strings = [_from_markup(each) for b in blocks for each in _STRING.findall(b)]

    def fill(self, sheet: Sheet, blocks: Iterator[str]) -> None:
        number = -1
        for block in blocks:
            for row in _ROW.split(block)[1:]:
                stated = _ROW_NUMBER.match(row)
                number = int(stated[1]) - 1 if stated else number + 1
                if found := _CELL.findall(row):
                    letters, markups = zip(*found, strict=True)
                    columns = map(_column, letters) if all(letters) else _counted_columns(found)
                    cells = dict(zip(columns, map(self.__getitem__, markups), strict=True))
                    if EMPTY in cells.values():
                        cells = {column: cell for column, cell in cells.items() if cell != EMPTY}
                    if cells:
                        sheet.rows[number] = sheet.rows.get(number, {}) | cells
            for left, top, bottom in _MERGED.findall(block):
                sheet.merged.append(Area(int(top) - 1, int(bottom) - 1, _column(left)))
            if len(self) > MOST_REMEMBERED:
                self.clear()

    def __missing__(self, markup: str) -> Cell:
        attributes, _, content = markup.partition(">")
        style, kind = self._style_and_kind(attributes)
        value = _VALUE.search(content)
        if not value:
            cell = _without_value(content, style, kind)
        elif kind == "n":
            try:
                cell = style.number(float(value[1]))
            except ValueError:
                cell = style.text(value[1])
        else:
            cell = style.text(self._text(value[1], kind))
        self[markup] = cell
        return cell

    def _from_attributes(self, attributes: str) -> tuple[CellStyle, str]:
        settings = dict(_SETTING.findall(attributes))
        return self._styles.get(settings.get("s", "0")) or CellStyle(), settings.get("t", "n")

    def _text(self, value: str, kind: str) -> RichText:
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return "FALSE" if value in ("0", "false") else "TRUE"
        return plain_moment(value) if kind == "d" else _unescaped(_without_entities(value))


def _blocks(package: Package, name: str, closer: str) -> Iterator[str]:
    """A long entry in pieces that end with whole elements, without any prefix to their names."""
    prefix = None
    pending: list[str] = []
    for block in package.text_blocks(name):
        if prefix is None:
            prefix = root[1] if (root := _PREFIXED_ROOT.search(block)) else ""
        done, found, rest = block.rpartition(closer.replace("/", f"/{prefix}"))
        if found:
            yield _without_prefix("".join([*pending, done, found]), prefix)
            pending.clear()
        pending.append(rest)
    yield _without_prefix("".join(pending), prefix or "")


def _without_prefix(markup: str, prefix: str) -> str:
    return markup.replace(f"<{prefix}", "<").replace(f"</{prefix}", "</") if prefix else markup


def _counted_columns(cells: list[tuple[str, str]]) -> Iterator[int]:
    """A cell need not give its address first, or at all."""
    column = -1
    for letters, markup in cells:
        letters = letters or dict(_SETTING.findall(markup.partition(">")[0])).get("r", "")
        yield (column := _column(letters.rstrip("0123456789")) if letters else column + 1)


def _without_value(content: str, style: CellStyle, kind: str) -> Cell:
    if inline := _INLINE.search(content):
        return style.text(_from_markup(inline[1]))
    # Scripts write formulas without their values. Left empty, they would falsify a sum unseen.
    formula = _FORMULA.search(content) if kind != "str" else None
    return style.text(f"={_without_entities(formula[1])} (never calculated)") if formula else EMPTY


def _from_markup(markup: str) -> RichText:
    if plain := _PLAIN_TEXT.fullmatch(markup):
        return _unescaped(_without_entities(plain[1]))
    return _rich_text(fromstring(f"<si>{markup}</si>"))


def _without_entities(text: str) -> str:
    return unescape(text) if "&" in text else text


def _styles(root: Element, epoch: int) -> Iterator[tuple[str, CellStyle]]:
    codes = BUILT_IN | {
        whole_number(each.get("numFmtId", "")): each.get("formatCode", "")
        for each in root.iterfind("{*}numFmts/{*}numFmt")
    }
    fonts = dict(enumerate(map(_font, root.iterfind("{*}fonts/{*}font"))))
    for number, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        code = codes.get(whole_number(style.get("numFmtId", "")), "")
        font = fonts.get(whole_number(style.get("fontId", "")), PLAIN)
        yield str(number), CellStyle(code, font, epoch)


def _font(element: Element) -> Font:
    settings = {local_name(each.tag): each.get("val", "1") for each in element}
    name = settings.get("name") or settings.get("rFont", "")
    return Font(
        _SHIFTS.get(settings.get("vertAlign", ""), "plain"),
        settings.get("strike") in ("1", "true"),
        name=name if is_symbol_font(name) else "",
    )


def _rich_text(element: Element) -> RichText:
    runs: list[tuple[str, Font | None]] = [(_unescaped(element.findtext("{*}t") or ""), None)]
    for run in element.iterfind("{*}r"):
        font = next(map(_font, run.iterfind("{*}rPr")), None)
        runs.append((_unescaped(run.findtext("{*}t") or ""), font))
    return runs


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


@lru_cache(2**15)
def _column(letters: str) -> int:
    return reduce(lambda before, letter: 26 * before + ord(letter) % 32, letters[-3:], 0) - 1


def _remarks(package: Package, entry: str) -> list[str]:
    lines = [
        comment("", CellStyle().text(_rich_text(text))[0], each.get("ref", ""))
        for name in package.links(entry, "comments").values()
        for each in package.xml(name).iterfind(".//{*}comment")
        for text in each.iterfind("{*}text")
    ]
    return lines + [drawings.text(package.xml(n)) for n in package.links(entry, "drawing").values()]
