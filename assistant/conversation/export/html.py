"""A conversation as one page, on which each citation opens its passage. It runs no script."""

import html
from base64 import b64encode
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import PurePath
from string import Template

from markdown_it import MarkdownIt
from markdown_it.token import Token

from assistant.citations import find_marks
from assistant.citations.findings import VerdictGroup, findings, what_was_corrected
from assistant.conversation.cited_pages import CitedPage
from assistant.conversation.conversation import Conversation
from assistant.conversation.export.page_excerpts import Excerpt, page_excerpts
from assistant.messages import Citation, Turn
from assistant.util.sanitise import parse_markdown, safe
from ingest import Collection
from ingest.pictures import PagePicture


def to_html(conversation: Conversation, collection: Collection | None = None) -> str:
    """With the collection that it cites, each page's marked part stands beside its citation."""
    turns = conversation.turns
    excerpts = page_excerpts(turns, collection) if collection else [{}] * len(turns)
    articles = (_turn(turn, f"turn-{n + 1}", excerpts[n]) for n, turn in enumerate(turns))
    return _page(conversation.name, "\n".join(articles), str(conversation.usage))


def source_to_html(label: str, cited: CitedPage, picture: PagePicture | None) -> str:
    """One source, with its words marked in the text around them and on its page."""
    words, before, after = cited.quotation
    name = PurePath(cited.source).name
    body = f'<p class="finding unsupported">{_text(f"{name} {cited.notice}.")}</p>'
    body = body * bool(cited.notice) + _marked(before, words, after)
    body += "".join(_marked("", each.words, "") for each in cited.further) + _figure(picture or "")
    return _page(f"{label} {', '.join(filter(None, [name, str(cited.place)]))}", body, cited.source)


def _page(name: str, body: str, footer: str) -> str:
    """The page is ASCII, so it survives any encoding on its way to a file."""
    template = Template(files(__package__).joinpath("page.html").read_text("utf-8"))
    page = template.substitute(name=_text(name), body=body, footer=_text(footer))
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _text(text: str) -> str:
    return html.escape(safe(text))


def _turn(turn: Turn, anchor: str, excerpts: Mapping[int, Excerpt]) -> str:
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
        listed = "".join(
            _source(each, targets[each.number], excerpts.get(each.number, "")) for each in in_order
        )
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


def _source(citation: Citation, anchor: str, excerpt: Excerpt) -> str:
    """A line in the list of sources, and the panel that it opens."""
    passage = citation.passage
    where = ", ".join(filter(None, [PurePath(passage.source).name, str(passage.place)]))
    where += f" ({passage.identity.date})" if passage.identity.date else ""
    label = f"[{citation.number}] <bdi>{_text(where)}</bdi>"
    start, end = citation.span
    before, quote, after = passage.text[:start], passage.text[start:end], passage.text[end:]
    quoted = f'<q dir="auto">{_text(citation.quote)}</q>' if citation.quote else ""
    return (
        f'<li><a href="#{anchor}">{label}</a>{quoted}{_figure(excerpt)}'
        f'<aside id="{anchor}"><a class="close" href="#closed">Close</a><h3>{label}</h3>'
        f'<p class="path">{_text(passage.source)}</p>{_marked(before, quote, after)}</aside></li>'
    )


def _marked(before: str, words: str, after: str) -> str:
    text = f"{_text(before)}<mark>{_text(words)}</mark>{_text(after)}"
    return f'<blockquote class="passage" dir="auto">{text}</blockquote>'


def _figure(excerpt: Excerpt) -> str:
    if isinstance(excerpt, str):
        return excerpt and f'<p class="path">The page is not shown: {_text(excerpt)}.</p>'
    about = "The page, with the quoted words marked" if excerpt.is_marked else "The whole page"
    return (
        f'<img alt="{about}" width="{excerpt.size[0]}" height="{excerpt.size[1]}" '
        f'src="data:{excerpt.media_type};base64,{b64encode(excerpt.data).decode()}">'
    )
