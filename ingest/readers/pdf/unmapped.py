"""Recover the letters of glyphs for which a font gives none, such as a browser's fi and fl."""

import re

from ingest.readers.pdf.pages import Page
from ingest.readers.pdf.text_layer import UNMAPPED
from ingest.readers.source import Source

_BROKEN_WORD = re.compile(rf"(?<![\w{UNMAPPED}])\w*+{UNMAPPED}[\w{UNMAPPED}]*")
_LONGEST_WORD = 40


def recover_unmapped(source: Source, pages: list[Page]) -> None:
    """liteparse reads the fonts' own glyph names. It is slower, so it sees only these pages."""
    if not (broken := {page.index + 1: page for page in pages if page.has_unmapped}):
        return
    from liteparse import LiteParse, ParseError

    parser = LiteParse(
        ocr_enabled=False,
        quiet=True,
        output_format="text",
        target_pages=",".join(map(str, broken)),
        max_pages=max(broken),
        continue_on_page_error=True,
    )
    try:
        parsed = parser.parse(source.content).pages
    except ParseError:
        return  # The words stay as they are, with a mark for what is missing.
    for other in parsed:
        words = " ".join(set(re.findall(r"\w+", other.text)))
        for line in broken[other.page_num].content.lines:
            for span in line:
                if UNMAPPED in span.text:
                    span.text = _recovered(span.text, words)


def _recovered(text: str, words: str) -> str:
    def whole(word: re.Match[str]) -> str:
        if len(word[0]) > _LONGEST_WORD or word[0].count(UNMAPPED) > 3:
            return word[0]
        pattern = r"\b{}\b".format(
            word[0].replace(UNMAPPED, "(?:f[filtjbhk]{1,2}|t[tifz]{1,2}|[sc]t|Th)")
        )
        found: set[str] = set(re.findall(pattern, words))
        return found.pop() if len(found) == 1 else word[0]

    return _BROKEN_WORD.sub(whole, text)
