"""What the name of a font says about it."""

import re
from functools import lru_cache
from typing import NamedTuple

from ingest.readers.layout.symbols import is_symbol_font
from ingest.readers.source import Source

OPEN_SYMBOL = "OpenSymbol"
"""LibreOffice draws the Symbol font's letters with this one."""
MOST_BYTES_SEARCHED = 10_000_000
"""A larger file is mostly pictures, or has so many parts that each had better not search it all."""

_BOLD_NAMES = ("bold", "black", "heavy", "demi", "cmbx", "-medi", "-bd")
_STATED_NAME = re.compile(rb"/BaseFont\s*+(?:/([\w+,.-]++)(?=[\s/>]))?")


class PdfFont(NamedTuple):
    name: str
    is_bold: bool
    is_symbolic: bool


@lru_cache(256)
def font_named(stored_name: bytes) -> PdfFont:
    name = stored_name.decode("latin-1").rpartition("+")[2]
    is_bold = any(word in name.lower() for word in _BOLD_NAMES)
    return PdfFont(name, is_bold, is_symbol_font(name) or name == OPEN_SYMBOL)


def may_have_symbol_fonts(source: Source) -> bool:
    """If not, no object need be asked for its font, and a browser makes one of each letter.

    A file names its fonts in plain bytes, unless it packs its objects into streams.
    """
    if source.size > MOST_BYTES_SEARCHED:
        return True
    with source.open() as file:
        stored = file.read()
    # PDFium knows Symbol by more names than `font_named` does.
    return b"/ObjStm" in stored or any(
        not name or b"symbol" in name.lower() or font_named(name).is_symbolic
        for name in _STATED_NAME.findall(stored)
    )
