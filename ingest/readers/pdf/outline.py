"""Follow the headings above the present point of a PDF, from its bookmarks or from its type."""

import re
from collections import defaultdict

from ingest.readers.layout.outline import MAX_HEADING_CHARACTERS
from ingest.readers.page_layout.blocks import PageBlock, text_of
from ingest.readers.page_layout.tables import PageTable
from ingest.readers.pdf.bookmarks import Bookmark
from ingest.readers.pdf.headings import HeadingStyle, PageHeading, clause_of, heading_in

MAX_LEVELS = 3
"""Only the innermost are kept, since every passage is indexed with its headings."""
MAX_UNNUMBERED_LEVELS = 2
_BOOKMARK_DEPTH = -100
"""Bookmarks are above whatever is found from the type."""
_NOT_LETTERS = re.compile(r"[\W_]+")


class PdfOutline:
    def __init__(self, bookmarks: list[Bookmark], first_index: int, body_height: float) -> None:
        self._body_height = body_height
        self._stack: list[PageHeading] = []
        self._last_path: tuple[int, ...] = ()
        self._list_item = 0
        self._bookmarks = defaultdict(list)
        for index, level, title in bookmarks:
            heading = PageHeading(
                title, HeadingStyle(_BOOKMARK_DEPTH + level, 0), clause_of(title), False
            )
            if index < first_index:
                self.enter(heading)
            else:
                self._bookmarks[index].append(heading)

    @property
    def headings(self) -> tuple[str, ...]:
        return tuple(
            [heading.title[:MAX_HEADING_CHARACTERS] for heading in self._stack[-MAX_LEVELS:]]
        )

    @property
    def clause(self) -> str | None:
        return next((heading.clause for heading in reversed(self._stack) if heading.clause), None)

    def headings_on(self, index: int, blocks: list[PageBlock]) -> dict[int, list[PageHeading]]:
        """By the number of the block that each opens."""
        found: dict[int, list[PageHeading]] = {}
        located = set()
        start = 0
        for bookmark in self._bookmarks.get(index, ()):
            if (number := _find(bookmark.title, blocks, start)) is not None:
                located.add(start := number)
                is_alone = len(text_of(blocks[number])) < 2 * len(bookmark.title) + 20
                bookmark = bookmark._replace(is_alone=is_alone)
            found.setdefault(start, []).append(bookmark)
        for number, block in enumerate(blocks):
            heading = heading_in(block, self._body_height) if isinstance(block, list) else None
            if not heading or not self._follows(heading):
                continue
            if number not in located:
                found.setdefault(number, []).append(heading)
            elif heading.clause:  # A bookmark need not repeat the number.
                found[number][-1] = found[number][-1]._replace(clause=heading.clause)
        return found

    def _follows(self, heading: PageHeading) -> bool:
        """A doubtful number counts if it is about the next in order, and not the next of a list."""
        last, path = self._last_path, heading.path
        if heading.is_doubtful and path:
            is_next = last < path < (last[0] + 3,) if last else len(path) > 1 or path < (3,)
            is_item = bool(last) and path == (self._list_item + 1,)
            if is_item and (not is_next or (self._list_item and heading.title[-1] == ".")):
                self._list_item += 1
                return False
            if not is_next and path[1:] != (1,):
                return False
        if heading.clause:
            self._last_path, self._list_item = path, 0
        return True

    def enter(self, heading: PageHeading) -> None:
        stack, style = self._stack, heading.style
        ended = (n for n, above in enumerate(stack) if _ends(style, above.style))
        del stack[next(ended, len(stack)) :]
        if style.depth is None:
            unnumbered = [n for n, above in enumerate(stack) if above.style.depth is None]
            if len(unnumbered) >= MAX_UNNUMBERED_LEVELS and unnumbered[-1] == len(stack) - 1:
                stack.pop()
        stack.append(heading)

    def extend_title(self, heading: PageHeading) -> bool:
        """An article's number is often followed by its title on a line of its own."""
        above = self._stack[-1] if self._stack else None
        if not above or heading.clause or above.title.lower().rstrip(".:") != above.clause.lower():
            return False
        self._stack[-1] = above._replace(title=f"{above.title} {heading.title}")
        return True


def _ends(style: HeadingStyle, above: HeadingStyle) -> bool:
    """Whether a heading of this style closes an earlier one."""
    if above.depth is not None and style.depth is not None:
        return style.depth <= above.depth
    if above.depth is not None:
        return above.depth >= 0 and (
            style.size > 1.08 * above.size or (above.depth > 2 and style.look[0])
        )
    if style.depth is not None:
        return style.depth < 0 or above.size < 1.08 * style.size
    if abs(style.size - above.size) > 0.04:
        return style.size > above.size
    return style.look >= above.look


def _find(title: str, blocks: list[PageBlock], start: int) -> int | None:
    wanted = _NOT_LETTERS.sub("", title.lower())[:30]
    for number, block in enumerate(blocks[start:], start):
        if not isinstance(block, PageTable):
            opening = _NOT_LETTERS.sub("", "".join(span.text for span in block[:2])[:70].lower())
            if 0 <= opening.find(wanted) <= 12 or (len(opening) > 5 and wanted.startswith(opening)):
                return number
    return None
