"""The text of Office's shapes, tables, diagrams and charts, which all its programs draw alike."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ingest.readers.layout.cells import above
from ingest.readers.layout.flow import CellRows, Paragraph, Piece
from ingest.readers.layout.numerals import Counters, numeral
from ingest.readers.layout.typography import Font, Look, Run, join_runs
from ingest.readers.office.containers import local_name, whole_number
from ingest.readers.office.formulas import formula
from ingest.readers.office.number_formats import shown_number

_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I", "circleNum": "①"}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}
_PRIVATE_USE = re.compile("[\uf020-\uf0ff]+")


def text(element: Element, inherited: dict[int, Element] | None = None) -> str:
    """`inherited` has the numbering that a slide's layout gives to each level."""
    counters = Counters()
    lines = []
    for paragraph in _paragraphs(element):
        if line := join_runs(_runs(paragraph)).strip():
            properties = paragraph.find("{*}pPr")
            level = 0 if properties is None else whole_number(properties.get("lvl", ""))
            own = {local_name(each.tag): each for each in paragraph.iterfind("{*}pPr/*")}
            is_bulleted = "buNone" in own or "buChar" in own
            rule = own.get("buAutoNum", None if is_bulleted else (inherited or {}).get(level))
            lines.append(_label(rule, level, counters) + line)
    return "\n".join(lines)


def _paragraphs(element: Element) -> Iterator[Element]:
    for child in element:
        name = local_name(child.tag)
        if name == "p":
            yield child
        elif name != "Fallback":
            yield from _paragraphs(child)


def _label(rule: Element | None, level: int, counters: Counters) -> str:
    if rule is None:  # An unnumbered paragraph ends the count at its level.
        counters.advance(level)
        del counters.numbers[level]
        return ""
    kind = rule.get("type", "")
    number = counters.advance(level, whole_number(rule.get("startAt", ""), 1))
    style = next((first for name, first in _NUMERALS.items() if kind.startswith(name)), "1")
    pattern = next((form for name, form in _PUNCTUATION.items() if kind.endswith(name)), "{}")
    return pattern.format(numeral(number, style)) + " "


def _runs(parent: Element) -> Iterator[Run]:
    for element in parent:
        name = local_name(element.tag)
        if name in ("r", "fld"):
            yield _run(element)
        elif name == "br":
            yield Run("\n")
        elif name == "oMath":
            yield Run(formula(element))
        elif name != "Fallback":
            yield from _runs(element)


def _run(run: Element) -> Run:
    words = run.findtext("{*}t") or ""
    if (properties := run.find("{*}rPr")) is None:
        return Run(words)
    baseline = whole_number(properties.get("baseline", "").removesuffix("%"))
    shift: Look = "raised" if baseline > 0 else "lowered" if baseline < 0 else "plain"
    faces = {local_name(each.tag): each.get("typeface", "") for each in properties}
    symbols = Font(name=faces.get("sym", ""))
    words = _PRIVATE_USE.sub(lambda codes: symbols.run(codes[0]).text, words)
    is_struck = properties.get("strike", "noStrike") != "noStrike"
    return Font(shift, is_struck, name=faces.get("latin", "")).run(words)


def table(element: Element) -> CellRows:
    rows: list[list[str]] = []
    for row in element.iterfind("{*}tr"):
        cells = enumerate(row.iterfind("{*}tc"))
        rows.append([above(rows, n) if _is(c, "vMerge") else text(c) for n, c in cells])
    return CellRows(rows)


def _is(element: Element, flag: str) -> bool:
    return element.get(flag) in ("1", "true")


def chart(element: Element) -> list[Piece]:
    """Its titles, and its data as a table."""
    all_series = element.findall(".//{*}ser")
    names = [series.findtext("{*}tx//{*}v") or "" for series in all_series]
    values = [_points(series, "val", "yVal") for series in all_series]
    labels = {k: v for series in all_series for k, v in _points(series, "cat", "xVal").items()}
    keys = dict.fromkeys(key for column in values for key in column)
    rows = ([labels.get(k, ""), *(v.get(k, "") for v in values)] for k in keys)
    return [Paragraph(text(element).replace("\n", " ")), CellRows([["", *names], *rows])]


def _points(series: Element, *axes: str) -> dict[str, str]:
    points = {}
    for axis in axes:
        code = series.findtext(f"{{*}}{axis}//{{*}}formatCode")
        for point in series.iterfind(f"{{*}}{axis}//{{*}}pt"):
            value = point.findtext("{*}v") or ""
            if code and re.fullmatch(r"-?\d+(?:\.\d+)?(?:E[-+]?\d\d?)?", value):
                value = shown_number(float(value), code)[0]
            points[point.get("idx", "")] = value
    return points
