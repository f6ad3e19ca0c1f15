"""`ibid open`, and the chat's `/open`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.commands.conversations import named_or_latest
from assistant.cli.commands.exporting import collection_of, write_output
from assistant.cli.options import AsJson, complete_conversation
from assistant.cli.terminal.errors import WrongUse
from assistant.cli.terminal.labels import place_label, short_path
from assistant.cli.terminal.output import Styled, note, one_line, out, warn
from assistant.conversation.conversation import Conversation
from assistant.conversation.store import ConversationStore
from assistant.messages import Citation, Turn
from ingest import IbidError

if TYPE_CHECKING:
    from assistant.conversation.cited_pages import CitedPage
    from ingest import Collection
    from ingest.pictures import PagePicture


def open_source(
    number: Annotated[
        str, typer.Argument(metavar="[N]", help="A source's number. By default, the first cited.")
    ] = "",
    conversation: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", autocompletion=complete_conversation, help="By default, the latest."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write a .png or an .html file."),
    ] = None,
    text: Annotated[bool, typer.Option("--text", help="Only print; open no window.")] = False,
    as_json: AsJson = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Replace FILE if it exists.")] = False,
) -> None:
    """Show a source of the latest answer, with the quoted words marked.

    It prints the words in the text around them. On a desktop, the page of a PDF or an image also
    opens as a picture.

    \b
    Examples:
      ibid open 2
      ibid open 2 -o page.png
      ibid open 2 --conversation lease -o source.html
    """
    if output and output.suffix.lower() not in (".png", ".html", ".htm"):
        raise WrongUse(f"A source cannot be written as {output.name}. Use .png or .html.")
    with ConversationStore() as store:
        held = named_or_latest(store, conversation)
        if not (output or text or as_json):
            show_source(held, number)
            return
        with collection_of(held) as collection:
            label, cited = _find(held, number, collection)
            if output:
                write_output(output, _as_file(label, cited, output), replace=yes)
                note(f"Wrote {output}.")
    if as_json:
        place = cited.place
        where = {"source": cited.source, "page": place.page or place.slide}
        before, quote, after = cited.quotation.before, cited.quotation.words, cited.quotation.after
        words = {"before": before, "quote": quote, "after": after}
        further = {"further_quotes": [each.words for each in cited.further]}
        out.json(
            where | {"place": place.to_dict(), **words, **further, "changed": cited.is_changed}
        )
    elif not output:
        _print(label, cited)


def show_source(conversation: Conversation, number: str = "") -> None:
    """Print it and, where there is a screen, show its page."""
    from assistant.cli.terminal import viewer

    with collection_of(conversation) as collection:
        label, cited = _find(conversation, number, collection)
        _print(label, cited)
        writing = f"`ibid open {label[1:-1]} -o page.png` writes the page."
        if viewer.has_screen():
            if picture := _picture(cited):
                path = viewer.show_picture(picture.data)
                note(f"Opened {path}." if path else f"No picture viewer was found. {writing}")
        elif cited.holder and cited.place.page:
            note(f"There is no screen. {writing}")


def _find(
    conversation: Conversation, number: str, collection: "Collection"
) -> tuple[str, "CitedPage"]:
    from assistant.conversation.cited_pages import SourceLost, cited_page_for_all_claims

    citation, turn = _citation(conversation, number)
    source = citation.passage.source
    collection.refresh([source], collection.scope(source))
    try:
        cited = cited_page_for_all_claims(citation, turn, collection)
    except SourceLost as cause:
        raise IbidError(f"{short_path(source)} {cause}.") from None
    if cited.notice:
        shown = "as it is now" if cited.holder and cited.is_quoted else "as it was cited"
        warn(f"{short_path(source)} {cited.notice}. The text is shown {shown}.")
    return f"[{citation.number}]", cited


def _citation(conversation: Conversation, number: str) -> tuple[Citation, Turn]:
    """With the turn that made it. Numbers hold for a whole conversation, so older ones work too."""
    match = re.fullmatch(r"\[?(\d{1,9})]?|", number.strip())
    if not match:
        raise WrongUse(f"{one_line(number, 20)!r} is not a source's number, such as 2.")
    if not (latest := conversation.last_turn):
        raise IbidError("Nothing has been asked yet.")
    for turn in conversation.newest_first() if match[1] else [latest]:
        for citation in turn.citations:
            if not match[1] or citation.number == int(match[1]):
                if turn is not latest:
                    note(f"That is a source of an earlier answer: {one_line(turn.question, 80)}")
                return citation, turn
    numbers = ", ".join(str(n) for n in sorted(each.number for each in latest.citations))
    missing = f"There is no source {match[1]}. " if match[1] else ""
    raise IbidError(f"{missing}The latest answer cites {numbers or 'nothing'}.")


def _print(label: str, cited: "CitedPage") -> None:
    where = place_label(cited.source, cited.place, None if cited.place.part else cited.place.page)
    out.line(*where, label=Styled(f"{label} ", "bold"))
    words, before, after = cited.quotation
    if not cited.is_quoted:
        basis = "What a tool worked out from it:" if words else "It was cited as a picture."
        out.line(Styled(basis, "dim"), indent=4)
    if words:
        out.line(before, _marked(words), after, indent=4)
    for each in cited.further:
        out.line(Styled("Also cited: ", "dim"), _marked(each.words), indent=4)


def _marked(words: str) -> Styled | str:
    """Where there is no colour, signs mark the words."""
    return Styled(words, "bold reverse yellow") if out.is_terminal else f">>>{words}<<<"


def _picture(cited: "CitedPage") -> "PagePicture | None":
    from ingest.pictures import Framing, NoPicture, NotAPage

    try:
        picture = cited.picture(Framing.PAGE)
    except NotAPage:
        return None
    except NoPicture as cause:
        warn(f"The page is not shown: {cause}.")
        return None
    if cited.is_quoted and not picture.is_marked:
        warn("The quoted words could not be found on the page, so nothing is marked.")
    return picture


def _as_file(label: str, cited: "CitedPage", output: Path) -> bytes:
    from assistant.conversation.export.html import source_to_html

    picture = _picture(cited)
    if output.suffix.lower() != ".png":
        return source_to_html(label, cited, picture).encode()
    if not picture:
        raise IbidError("This source has no page to draw. An .html file takes its text.")
    return picture.data
