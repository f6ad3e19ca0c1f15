"""A citation as its file stands now: the text around it, and its page with the words marked."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from assistant.messages import Citation, Computed, Picture, Turn
from ingest import Collection, IbidError, Passage, Place, Section
from ingest.pictures import Framing, NotAPage, PagePicture, Quotation, StoredPage

CONTEXT_CHARACTERS = 600
"""On either side of the quoted words."""
CHANGED = "has changed since that answer"


class SourceLost(IbidError):
    """The cited file has gone, is kept out, or no longer has the words. None of it is shown."""


@dataclass(frozen=True, slots=True)
class CitedPage:
    source: str
    place: Place
    quotation: Quotation
    holder: Collection | None = None
    """None if the file is not there to be drawn."""
    is_quoted: bool = True
    """False for a picture, and for what a tool worked out: the page does not have the words."""
    is_changed: bool = False
    notice: str = ""
    """What the reader should know, to follow the file's name."""
    further: tuple[Quotation, ...] = ()
    """The words that bear out the other claims for which it is cited."""

    def picture(self, framing: Framing) -> PagePicture:
        """Raises NotAPage for text of other formats, and NoPicture if a page cannot be shown."""
        if not (self.holder and may_be_page(self.place)):
            raise NotAPage
        quotation = self.quotation if self.is_quoted else Quotation("")
        page = StoredPage(self.holder, self.source, self.place)
        return page.marked(quotation, framing, self.further)


def may_be_page(place: Place) -> bool:
    """A page has a number, and an image has no place but its name."""
    return bool(place.page) or place == Place(part=place.part)


def cited_page(citation: Citation, cited_at: str, collection: Collection) -> CitedPage:
    """It goes by the text that was last read, so refresh the file first to see it as it is."""
    passage, (start, end) = citation.passage, citation.span
    text = passage.text
    quotation = Quotation(text[start:end], text[:start], text[end:]) if end else Quotation(text)
    as_cited = CitedPage(passage.source, passage.place, quotation)
    if not os.path.isabs(passage.source) or "\0" in passage.source or os.path.isdir(passage.source):
        return as_cited  # Piped text, a listing of a folder, or an import that names no file.
    if not _is_followed(passage.source, collection):
        return replace(as_cited, notice=f"is not in the collection {collection.name}")
    if not os.path.exists(passage.source):
        return replace(as_cited, notice="is out of reach")
    if isinstance(passage, Picture | Computed):
        found = replace(as_cited, is_quoted=False, is_changed=_is_newer(passage.source, cited_at))
    else:
        found = _in_context(passage, quotation, list(collection.sections(passage.source)))
    return replace(found, holder=collection, notice=CHANGED if found.is_changed else "")


def cited_page_for_all_claims(citation: Citation, turn: Turn, collection: Collection) -> CitedPage:
    """A citation keeps the quotation of its first claim only, so the others are found again."""
    from assistant.citations import check
    from assistant.citations.claims import claims_in

    first = cited_page(citation, turn.created, collection)
    claims = [each for each in claims_in(turn.answer) if citation.number in each.numbers]
    if len(claims) < 2 or not first.is_quoted:
        return first
    sources = {each.number: each.passage for each in turn.citations}
    checked = (check(turn.answer[slice(*claim.span)], sources) for claim in claims)
    found = (each for result in checked for each in result.citations)
    further = []
    for quote in dict.fromkeys(each.quote for each in found if each.number == citation.number):
        if quote not in citation.quote and citation.quote not in quote:
            with suppress(SourceLost):
                other = cited_page(replace(citation, quote=quote), turn.created, collection)
                further += [other.quotation] * (other.place.page == first.place.page)
    return replace(first, further=tuple(further))


def _is_followed(source: str, collection: Collection) -> bool:
    view = collection.view(collection.scope(source)) if collection.exists() else None
    if view and view.keeps_out(source):
        raise SourceLost("was removed from the collection or is kept out, so it is not shown")
    if not (os.path.exists(source) or (view and view.is_out_of_reach(source))):
        raise SourceLost("was moved, renamed or deleted. Ingest it where it is now, and ask again")
    return bool(view and view.answers(source) and collection.documents(view.scope))


def _is_newer(path: str, moment: str) -> bool:
    return int(os.path.getmtime(path)) > datetime.fromisoformat(moment).timestamp()


class _Occurrence(NamedTuple):
    section: int
    start: int
    end: int
    place: Place


def _in_context(passage: Passage, quotation: Quotation, sections: Sequence[Section]) -> CitedPage:
    """Of the places that have the words, the one that is most like the cited one."""
    cited = passage.place

    def has_passage(found: _Occurrence) -> bool:
        section = sections[found.section]
        if found.end <= len(section.header):  # Any row may follow a table's header.
            return True
        lead = quotation.before.removeprefix(section.header)
        return section.text.endswith(lead, 0, found.start) and section.text.startswith(
            quotation.after, found.end
        )

    def unlikeness(found: _Occurrence) -> tuple[bool, bool, bool, int]:
        place = found.place
        return (
            (place.part, place.sheet) != (cited.part, cited.sheet),
            not has_passage(found),
            (place.page, place.slide) != (cited.page, cited.slide),
            abs(_first_number(place) - _first_number(cited)),
        )

    found = min(_occurrences(quotation.words, sections), key=unlikeness, default=None)
    if found is None:
        raise SourceLost(f"{CHANGED}, and no longer has the quoted words. Ask again")
    is_changed = any(unlikeness(found)[:3])
    return CitedPage(passage.source, found.place, _around(found, sections), is_changed=is_changed)


def _occurrences(words: str, sections: Sequence[Section]) -> Iterator[_Occurrence]:
    """Lines may have been wrapped anew."""
    pattern = re.compile(r"\s+".join(map(re.escape, words.split())) or "^")
    for index, section in enumerate(sections):
        place, line, counted = section.place, 0, 0
        header_lines = section.header.count("\n")
        for match in pattern.finditer(section.text):
            line, counted = line + section.text.count("\n", counted, match.start()), match.start()
            first = _first_number(section.place) + line - header_lines * bool(place.rows)
            numbers = first, first + match[0].count("\n")
            if place.rows:
                place = replace(place, rows=numbers if line >= header_lines else place.rows)
            elif place.lines:
                place = replace(place, lines=numbers)
            yield _Occurrence(index, *match.span(), place)


def _first_number(place: Place) -> int:
    return (place.rows or place.lines or (0,))[0]


def _around(found: _Occurrence, sections: Sequence[Section]) -> Quotation:
    """The words with their neighbours on the same page, and a table's row with its header."""
    section = sections[found.section]

    def neighbour(index: int) -> str:
        other = sections[index] if 0 <= index < len(sections) else None
        if not other or other.header or section.header:
            return ""
        is_beside = all(
            getattr(other.place, name) == getattr(section.place, name)
            for name in ("part", "page", "slide", "sheet")
        )
        return other.text.strip() if is_beside else ""

    header = section.header[: found.start]
    before = section.text[len(header) : found.start]
    before = f"{earlier}\n\n{before}" if (earlier := neighbour(found.section - 1)) else before
    after = f"{section.text[found.end :].rstrip()}\n\n{neighbour(found.section + 1)}".rstrip()
    words = section.text[found.start : found.end]
    return Quotation(words, header + _start_of(before[::-1])[::-1], _start_of(after))


def _start_of(text: str) -> str:
    """Cut at the end of a line if one is near, or else of a word."""
    if len(text) <= CONTEXT_CHARACTERS:
        return text
    ends = (text.rfind(gap, CONTEXT_CHARACTERS // 2, CONTEXT_CHARACTERS) + 1 for gap in "\n ")
    return f"{text[: next(filter(None, ends), CONTEXT_CHARACTERS)]}..."
