"""Cut pages into sections at their headings, clauses and tables."""

from dataclasses import dataclass, field, replace
from itertools import takewhile
from statistics import median

from ingest.document import Place, Section
from ingest.readers.page_layout.blocks import PageBlock, blocks_of, text_of
from ingest.readers.page_layout.hyphens import mend_hyphens
from ingest.readers.page_layout.tables import PageTable, continued, row_text
from ingest.readers.pdf.bookmarks import Bookmark
from ingest.readers.pdf.headings import PageHeading
from ingest.readers.pdf.outline import PdfOutline
from ingest.readers.pdf.pages import Page
from ingest.text.rows import SEPARATOR

LONGEST_CAPTION = 300
"""So much of the text just above a table goes with each of its passages."""
SHORTEST_SECTION = 200
"""An unnumbered heading does not cut off less than this."""
SHARED_SECTION = 900


@dataclass
class _Cutter:
    outline: PdfOutline
    sections: list[Section] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    """The paragraphs that are in no section yet."""
    place: Place = field(default_factory=Place)
    has_body: bool = False
    """Whether `texts` has more than headings."""
    open_table: tuple[PageTable, str] | None = None
    """The table that ended the last page, with its header."""

    def add_page(self, page: Page) -> None:
        label = page.label if page.label != str(page.index + 1) else ""
        self.place = Place(page=page.index + 1, page_label=label or None)
        self._follow_outline()
        blocks = blocks_of(page.content)
        headings = self.outline.headings_on(page.index, blocks)
        earlier, self.open_table = self.open_table, None
        for number, block in enumerate(blocks):
            for heading in headings.get(number, ()):
                earlier = earlier if "continued" in heading.title.lower() else None
                self._enter(heading)
            if isinstance(block, PageTable):
                self._add_table(block, earlier if _is_slight(blocks[:number]) else None)
                if not _is_slight(blocks[number + 1 :]):
                    self.open_table = None
            else:
                self.texts.append(text_of(block))
                self.has_body |= not (number in headings and headings[number][-1].is_alone)
        for heading in headings.get(0, ()) if not blocks else ():
            self.outline.enter(heading)
        self.texts += ["\n".join(page.notes)] if page.notes else []
        self._close()

    def _follow_outline(self) -> None:
        page, label = self.place.page, self.place.page_label
        headings, clause = self.outline.headings, self.outline.clause
        self.place = Place(page=page, page_label=label, headings=headings, clause=clause)

    def _enter(self, heading: PageHeading) -> None:
        if self.has_body or not self.outline.extend_title(heading):
            self.outline.enter(heading)
        is_slight = sum(map(len, self.texts)) < SHORTEST_SECTION
        if self.has_body and not (is_slight and self.outline.clause == self.place.clause):
            self._close()
        self._follow_outline()

    def _close(self) -> None:
        """Short sections of one clause share a passage, under the headings that they share."""
        if not self.texts:
            return
        text, place = "\n\n".join(self.texts) + "\n", self.place
        self.texts, self.has_body = [], False
        last = self.sections[-1] if self.sections else None
        if (
            last
            and (last.kind, last.place.page, last.place.clause)
            == ("prose", place.page, place.clause)
            and len(last.text) + len(text) < SHARED_SECTION
        ):
            pairs = zip(last.place.headings, place.headings, strict=False)
            shared = tuple(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
            text, place = f"{self.sections.pop().text}\n{text}", replace(place, headings=shared)
        self.sections.append(Section(text, place))

    def _add_table(self, table: PageTable, earlier: tuple[PageTable, str] | None) -> None:
        if earlier and (rows := continued(earlier[0], table)):
            table, header = earlier
        else:
            header = self._caption() + _as_lines(table.rows[: table.header_rows])
            rows = table.rows[table.header_rows :]
        self._close()
        text = header + _as_lines(rows)
        self.sections.append(Section(text, self.place, "table", header if rows else ""))
        self.open_table = table, header

    def _caption(self) -> str:
        """Take the short paragraphs above a table: its title, its unit, what leads into it."""
        caption = ""
        while self.texts and SEPARATOR not in (text := self.texts[-1]):
            is_last_scrap = len(self.texts) == 1 and len(text) < LONGEST_CAPTION / 3
            if len(text) + len(caption) > LONGEST_CAPTION and not is_last_scrap:
                break
            caption = f"{self.texts.pop()}\n{caption}"
        return caption


def sections_of(pages: list[Page], bookmarks: list[Bookmark]) -> list[Section]:
    if not pages:
        return []
    cutter = _Cutter(PdfOutline(bookmarks, pages[0].index, _body_height(pages)))
    for page in pages:
        cutter.add_page(page)
    sections = cutter.sections
    mended = mend_hyphens([text for s in sections for text in (s.header, s.text[len(s.header) :])])
    return [
        Section(header + body, section.place, section.kind, header)
        for section, header, body in zip(sections, mended[::2], mended[1::2], strict=True)
    ]


def _body_height(pages: list[Page]) -> float:
    step = 1 + len(pages) // 10
    spans = [line[0] for page in pages for line in page.content.lines[step // 2 :: step]]
    heights = [span.height for span in spans if len(span.text) > 40] or [s.height for s in spans]
    return (median(heights) if heights else 0) or 1


def _is_slight(blocks: list[PageBlock]) -> bool:
    """Whether no more than a running header or footer lies between a table and the page's edge."""
    return len(blocks) <= 2 and all(
        isinstance(b, list) and len(b) == 1 and len(b[0].text) < 100 for b in blocks
    )


def _as_lines(rows: list[list[str]]) -> str:
    return "".join([row_text(row) + "\n" for row in rows])
