"""A conversation as Markdown, in which foreign text can neither run nor load anything."""

import re
from collections.abc import Iterable, Iterator

from assistant.citations.findings import VerdictGroup, findings, what_was_corrected
from assistant.conversation.conversation import Conversation
from assistant.messages import Citation, Turn
from assistant.util.sanitise import safe


def to_markdown(conversation: Conversation) -> str:
    parts = [f"# {plain(conversation.name)}", *transcript(conversation.turns, "##")]
    return "\n\n".join([*parts, f"*{conversation.usage}*"]) + "\n"


def transcript(turns: Iterable[Turn], heading: str) -> Iterator[str]:
    """Markdown blocks for each turn."""
    for turn in turns:
        yield from (f"{heading} You", inert(turn.question))
        if not turn.answer:
            continue
        yield f"{heading} Assistant" + (f" ({plain(turn.model)})" if turn.model else "")
        yield inert(turn.answer)
        if turn.citations:
            yield "\n".join(map(source_line, turn.citations))
        yield from map(_block, findings(turn))
        if turn.correction:
            yield _block(what_was_corrected(turn.correction))
        if turn.uncited:
            yield "*This answer cites no document.*"


def _block(block: VerdictGroup) -> str:
    lines = (f"- {plain(f'{text} ({reason})' if reason else text)}" for text, reason in block.lines)
    return "\n\n".join(filter(None, [f"**{plain(block.heading)}**", "\n".join(lines)]))


def source_line(citation: Citation) -> str:
    passage = citation.passage
    where = ", ".join(filter(None, [passage.source, str(passage.place)]))
    date = f" ({passage.identity.date})" if passage.identity.date else ""
    quote = f": “{plain(citation.quote)}”" if citation.quote else ""
    return f"- [{citation.number}] {plain(where + date)}{quote}"


def plain(text: str) -> str:
    """Text on one line, which Markdown shows as it is."""
    return re.sub(r"[\\`*\[\]<]|\b_|_\b", r"\\\g<0>", " ".join(safe(text).split()))


_CODE_OR_ACTIVE = re.compile(
    r"(?P<code>^```[^`\n]*\n(?s:.*?)^ {0,3}```+$|(?<![`\\])`[^`\n|]+`(?!`))"
    r"|\\.|(?P<active><(?=\S)|(?<=\])[(:]|`|~(?=~~))",
    re.MULTILINE,
)


def inert(markdown: str) -> str:
    """Keep the formatting, but let no HTML run, no image load and no link hide its address."""
    return _CODE_OR_ACTIVE.sub(lambda m: "\\" + m[0] if m["active"] else m[0], safe(markdown))
