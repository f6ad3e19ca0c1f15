"""Web pages, without their scripts, styles and menus."""

import re
from collections.abc import Callable, Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ingest.document import Document
from ingest.readers.html.appearance import LABEL, show
from ingest.readers.html.stylesheets import apply_stylesheet
from ingest.readers.layout.cells import Covered, repeated
from ingest.readers.layout.flow import Flow
from ingest.readers.layout.grid import grid_sections, text_rows
from ingest.readers.source import Source

MAX_SPAN = 100

_UNSEEN = (
    "script, style, noscript, template, svg, iframe, nav, annotation, rt, rp, "
    "[role=navigation], [role=menu], [role=menubar], [role=search], "
    'a[href^="#"]:is([class*=skip i], [class*=jump i], [class*=focusable i])'
)
# A restaurant has a menu too, so these go only if they are mostly links.
_PERHAPS_MENUS = "header, footer, aside, [role=banner], [role=contentinfo], " + ", ".join(
    f"[{attribute}*={word} i]:not(html, body, a)"
    for attribute in ("class", "id")
    for word in ("menu", "nav", "breadcrumb", "sidebar", "footer", "editsection")
)
_PARAGRAPHS = "p div section article main header footer aside blockquote figure figcaption form "
_PARAGRAPHS += "ul ol dl table tr address details summary center hr caption fieldset legend"
_LINES = "br li dt dd td th"
_BREAKS = dict.fromkeys(_PARAGRAPHS.split(), "\n\n") | dict.fromkeys(_LINES.split(), "\n")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BINDER = "\ue8fe"
"""Keeps a list's label with its text, though that may be a paragraph."""
_SPACE = re.compile(r"[\s\u200b]+")


def read(source: Source) -> Document:
    if source.extension == "xls":  # What web applications call an export to Excel.
        tables = _shown(source.text()).css("table")
        rows = [row for table in tables if _holds_data(table) for row in (*_rows(table), [])]
        return Document(grid_sections(text_rows(rows)))
    return parse(source.text())


def parse(page: str) -> Document:
    flow = Flow()
    return flow.document(write_page(page, flow))


def write_page(page: str, flow: Flow, stylesheet: Callable[[str], str] | None = None) -> str:
    """Add a page to the flow, and give its title. `stylesheet` gives the text behind a link."""
    tree = _shown(page, stylesheet)
    if body := tree.body:
        _write(body, flow)
    title = tree.css_first("head > title")
    return title.text() if title else ""


def _shown(page: str, stylesheet: Callable[[str], str] | None = None) -> LexborHTMLParser:
    tree = LexborHTMLParser(page)
    if body := tree.body:
        links = [link.attributes.get("href") or "" for link in tree.css("link[rel=stylesheet i]")]
        own = (each.text() for each in tree.css("style:not([media*=print], noscript *)"))
        css = "\n".join([*(map(stylesheet, links) if stylesheet else ()), *own])
        for node in reversed(body.css(_UNSEEN)):
            node.decompose(recursive=False)
        for node in reversed(body.css(_PERHAPS_MENUS)):
            if _is_mostly_links(node):
                node.decompose(recursive=False)
        apply_stylesheet(body, css)
        show(body)
    return tree


def _is_mostly_links(node: LexborNode) -> bool:
    linked = sum(len(link.text(strip=True)) for link in node.css("a[href]"))
    return linked > 0.6 * len(node.text(strip=True)) and not node.css_first("h1, main, article")


def _write(body: LexborNode, flow: Flow) -> None:
    pieces: list[str] = []
    for item in _walk(body, (*_HEADINGS, "pre", "table")):
        if isinstance(item, str):
            pieces.append(item)
            continue
        flow.paragraph(_tidy(pieces))
        pieces.clear()
        if item.tag == "pre":
            for line_break in item.css("br"):
                line_break.replace_with("\n")
            flow.code(item.text())
        elif item.tag == "table":
            flow.paragraph(_text(caption) if (caption := item.css_first("caption")) else "")
            flow.table(_rows(item), len(item.css("thead > tr")) or 1)
        else:
            flow.heading(_HEADINGS.index(str(item.tag)) + 1, _text(item).rstrip("¶# "))
    flow.paragraph(_tidy(pieces))


def _walk(root: LexborNode, whole: tuple[str, ...] = ()) -> Iterator[str | LexborNode]:
    """Text, and the elements named in `whole`. Unclosed tags nest too deep for recursion."""
    pending: list[str | LexborNode | None] = [root.child]
    while pending:
        node = pending.pop()
        if not isinstance(node, LexborNode):
            yield node or ""
            continue
        pending.append(node.next)
        tag = node.tag or ""
        if tag == "-text":
            yield _SPACE.sub(" ", node.text_content or "")
        elif tag in whole and (tag != "table" or _holds_data(node)):
            yield node
        elif tag == "select":
            continue
        elif tag == "img":
            alt = node.attributes.get("alt") or ""
            yield f" (Picture: {alt}) " if " " in alt.strip() else ""
        else:
            gap = _BREAKS.get(tag, " " if tag in _HEADINGS or tag == "button" else "")
            yield f"\n{node.attributes.get(LABEL) or '-'}{_BINDER}" if tag == "li" else gap
            pending += ["" if gap == "\n" else gap, node.child]


def _tidy(pieces: list[str]) -> str:
    text = re.sub(r" ?\n ?", "\n", re.sub("  +", " ", "".join(pieces)))
    return re.sub(r"\n{3,}", "\n\n", re.sub(f"{_BINDER}\\s*", " ", text)).strip()


def _text(node: LexborNode) -> str:
    return " ".join("".join(map(str, _walk(node))).replace(_BINDER, " ").split())


def _holds_data(table: LexborNode) -> bool:
    """Not one that lays out a page, as in most HTML mail."""
    inner = table.css(f"table, pre, {', '.join(_HEADINGS)}")
    return len(inner) <= 1 and table.attributes.get("role") != "presentation"


def _rows(table: LexborNode) -> list[list[str]]:
    """A cell that spans rows is repeated, so that each row can be read alone."""
    rows: list[list[str]] = []
    below: dict[tuple[int, int], str] = {}
    for number, element in enumerate(table.css("tr")):
        row: list[str] = []
        for cell in (*(child for child in element.iter() if child.tag in ("td", "th")), None):
            while (number, len(row)) in below:
                row.append(below.pop((number, len(row))))
            if cell is not None:
                cells = [_text(cell)] + [Covered()] * (_span(cell, "colspan") - 1)
                for down in range(1, _span(cell, "rowspan")):
                    below |= {
                        (number + down, n): repeated(text) for n, text in enumerate(cells, len(row))
                    }
                row += cells
        rows.append(row)
    return rows


def _span(cell: LexborNode, name: str) -> int:
    value = cell.attributes.get(name) or ""
    return min(int(value), MAX_SPAN) if value.isdecimal() and len(value) < 9 else 1
