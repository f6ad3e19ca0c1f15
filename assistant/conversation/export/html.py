"""A conversation as one page, on which each citation opens its passage. It runs no script."""

import html
from collections.abc import Iterator
from importlib.resources import files
from pathlib import PurePath
from string import Template

from markdown_it import MarkdownIt
from markdown_it.token import Token

from assistant.citations import find_marks
from assistant.citations.findings import VerdictGroup, findings, what_was_corrected
from assistant.conversation.conversation import Conversation
from assistant.messages import Citation, Turn
from assistant.util.sanitise import parse_markdown, safe


def to_html(conversation: Conversation) -> str:
    """The page is ASCII, so it survives any encoding on its way to a file."""
    template = Template(files(__package__).joinpath("page.html").read_text("utf-8"))
    turns = conversation.turns
    page = template.substitute(
        name=_text(conversation.name),
        turns="\n".join(_turn(turn, f"turn-{n}") for n, turn in enumerate(turns, 1)),
        usage=_text(str(conversation.usage)),
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _text(text: str) -> str:
    return html.escape(safe(text))


def _turn(turn: Turn, anchor: str) -> str:
    targets = {citation.number: f"{anchor}-source-{citation.number}" for citation in turn.citations}
    parts = [
        f'<h2 dir="auto">{_text(turn.question)}</h2>',
        f'<div class="answer">{_answer(turn.answer, targets)}</div>',
    ]
    parts += map(_block, findings(turn))
    if turn.correction:
        parts.append(_block(what_was_corrected(turn.correction)))
    if turn.uncited:
        parts.append(
            '<p class="finding unsupported">Not from the documents: it cites none of them.</p>'
        )
    if turn.citations:
        in_order = sorted(turn.citations, key=lambda each: each.number)
        listed = "".join(_source(each, targets[each.number]) for each in in_order)
        parts.append(f'<ul class="sources">{listed}</ul>')
    about = " · ".join(filter(None, [turn.model, turn.created[:10]]))
    return f'<article id="{anchor}">{"".join(parts)}<footer>{_text(about)}</footer></article>'


def _block(block: VerdictGroup) -> str:
    lines = "".join(
        f"<p><bdi>{_text(sentence)}</bdi><small>{_text(reason)}</small></p>"
        for sentence, reason in block.lines
    )
    return (
        f'<div class="finding {block.state}"><strong>{_text(block.heading)}</strong>{lines}</div>'
    )


def _answer(markdown: str, targets: dict[int, str]) -> str:
    tokens = parse_markdown(markdown)
    for token in tokens:
        if token.children:
            token.children = list(_inline(token.children, targets))
        elif token.nesting == 1:
            token.attrSet("dir", "auto")
    writer = MarkdownIt()
    return str(writer.renderer.render(tokens, writer.options, {}))


def _inline(children: list[Token], targets: dict[int, str]) -> Iterator[Token]:
    """Citations become links. The model's own links become text that says where they lead."""
    address = ""
    for child in children:
        if child.type == "text":
            markup = _with_citations(child.content, targets)
        elif child.type == "link_open":
            address, markup = str(child.attrs["href"]), ""
        elif child.type == "link_close":
            markup = "" if child.markup == "autolink" else f" ({_text(address)})"
        else:
            yield child
            continue
        yield Token("html_inline", "", 0, content=markup)


def _with_citations(text: str, targets: dict[int, str]) -> str:
    parts, done = [], 0
    for mark in find_marks(text):
        parts.append(_text(text[done : mark.start]))
        parts += (
            f'<a class="citation" href="#{targets[n]}">[{n}]</a>' if n in targets else f"[{n}]"
            for n in mark.numbers
        )
        done = mark.end
    return "".join([*parts, _text(text[done:])])


def _source(citation: Citation, anchor: str) -> str:
    """A line in the list of sources, and the panel that it opens."""
    passage = citation.passage
    where = ", ".join(filter(None, [PurePath(passage.source).name, str(passage.place)]))
    label = f"[{citation.number}] <bdi>{_text(where)}</bdi>"
    start, end = citation.span
    before, quote, after = passage.text[:start], passage.text[start:end], passage.text[end:]
    return (
        f'<li><a href="#{anchor}">{label}</a><q dir="auto">{_text(citation.quote)}</q>'
        f'<aside id="{anchor}"><a class="close" href="#closed">Close</a><h3>{label}</h3>'
        f'<p class="path">{_text(passage.source)}</p><blockquote dir="auto">'
        f"{_text(before)}<mark>{_text(quote)}</mark>{_text(after)}</blockquote></aside></li>"
    )
