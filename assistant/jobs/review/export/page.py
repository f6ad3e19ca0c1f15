"""A review as one HTML page, on which a click on a cell opens its evidence. It runs no script."""

import html
from importlib.resources import files
from string import Template

from assistant.jobs.review.table import STATE_NAMES, Cell, Review
from assistant.messages import Citation
from assistant.util.sanitise import safe


def to_page(review: Review) -> bytes:
    template = Template(files(__package__).joinpath("review.html").read_text("utf-8"))
    rows, panels = [], []
    for at, (name, row) in enumerate(zip(review.names, review.rows, strict=True), 1):
        cells = []
        for number, cell in enumerate(row.cells, 1):
            cells.append(_cell(cell, anchor := f"cell-{at}-{number}"))
            panels.append(_panel(cell, row.source, anchor))
        heading = f"<bdi>{_escaped(name)}</bdi><small>{_escaped(row.title)}</small>"
        rows.append(f'<tr><th scope="row">{heading}</th>{"".join(cells)}</tr>')
    page = template.substitute(
        about=_escaped(f"{review.tally} {review.caveat}"),
        questions="".join(f'<th dir="auto">{_escaped(each)}</th>' for each in review.questions),
        rows="\n".join(rows),
        panels="\n".join(panels),
        model=_escaped(review.model),
    )
    return page.encode("ascii", "xmlcharrefreplace")


def _escaped(text: str) -> str:
    return html.escape(safe(text))


def _cell(cell: Cell, anchor: str) -> str:
    if cell.state == "absent":
        return "<td></td>"
    below = " · ".join(filter(None, [STATE_NAMES[cell.state] * bool(cell.answer), cell.place]))
    return (
        f'<td class="{cell.state}"><a href="#{anchor}">'
        f'<span dir="auto">{_escaped(cell.text)}</span>'
        f"<small>{_escaped(below)}</small></a></td>"
    )


def _panel(cell: Cell, source: str, anchor: str) -> str:
    if cell.state == "absent":
        return ""
    return (
        f'<aside id="{anchor}" class="{cell.state}"><a class="close" href="#closed">Close</a>'
        f'<h2 dir="auto">{_escaped(cell.question)}</h2><small>{_escaped(source)}</small>'
        f'<p dir="auto">{_escaped(cell.text)}</p><strong>{_escaped(cell.verdict)}</strong>'
        f"{''.join(map(_evidence, cell.citations))}</aside>"
    )


def _evidence(citation: Citation) -> str:
    text, (start, end) = citation.passage.text, citation.span
    before, quote, after = map(_escaped, (text[:start], text[start:end], text[end:]))
    return (
        f"<h3>{_escaped(str(citation.passage.place))}</h3>"
        f'<blockquote dir="auto">{before}<mark>{quote}</mark>{after}</blockquote>'
    )
