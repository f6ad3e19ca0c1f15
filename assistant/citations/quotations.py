"""Find what a sentence quotes, and whether a text has those words."""

import re
from collections.abc import Iterable

from assistant.analysis.statements import letters_of

QUOTATION = re.compile(
    r"""
      (?<![\w"]) " (?=\S) ([^"\n]{1,2000}) (?<=\S) " (?![A-Za-z0-9])
    | (?<=[\u3040-\u9fff]) " ([^"\n]{1,2000}) "
    | “ ([^“”\n]{1,2000}) ” | „ ([^„“”\n]{1,2000}) [“”] | « ([^«»\n]{1,2000}) »
    | 「 ([^「」\n]{1,2000}) 」
    | (?<!\S) ['‘] (?=[^\W\d]) ((?:[^'‘’\n] | (?<=\w)['’](?=\w)){1,2000}) (?<=\S) ['’] (?!\w)
    """,
    re.VERBOSE,
)
_OMISSION = re.compile(r"\.{3}|…|\. \. \.|\[[^\]]*\]")


def is_quoted(quotation: str, texts: Iterable[str]) -> bool:
    """Its parts must come in order. An ellipsis or square brackets part them."""
    parts = map(letters_of, _OMISSION.split(quotation))
    wanted = [part for part in parts if part]
    for text in map(letters_of, texts):
        position = 0
        for part in wanted:
            if (found := text.find(part, position)) < 0:
                break
            position = found + len(part)
        else:
            return True
    return False
