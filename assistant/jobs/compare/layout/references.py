"""Cross-references, such as "Sections 4.2 and 5(b)", and the words that name a document's parts."""

import re
from typing import NamedTuple

CLAUSE_WORDS = (
    *("section", "clause", "article", "paragraph", "subsection", "subclause", "subparagraph"),
    *("chapter", "item", "§", "abschnitt", "artikel", "ziffer", "artículo", "articolo", "条"),
)
"""They can mean a part that has only a number."""
_OTHER_WORDS = ("part", "schedule", "exhibit", "annex", "appendix", "table", "figure", "step")

PART_WORD = f"(?i:{'|'.join([*CLAUSE_WORDS, *_OTHER_WORDS])})"
DOTTED = r"\d{1,3}(?:\.\d{1,3})*+(?![.,]?\d)"
PART_NUMBER = rf"(?:{DOTTED}|[IVXL]{{1,7}}|[A-Z])(?!\w)"
HAN_NUMBER = r"[一二三四五六七八九十百零]{1,6}|\d{1,3}"

_ITEM = r"\((?:[a-zA-Z]|[ivxl]{1,6}|\d{1,2})\)"
_NAME = rf"(?:{PART_NUMBER}(?:{_ITEM})*|(?:{_ITEM})+)"
_GAP = r"[^\S\n\v]*+\n?[^\S\n\v]*+"
_JOINT = rf"(?:,{_GAP}(?:and|or)?|{_GAP}(?:and|or|to|through|[-–])){_GAP}"
# After a singular, a further plain number could be anything: "Section 4, 5 days later".
_REFERENCE = re.compile(
    rf"(?<!\w)(?P<word>{PART_WORD})(?P<plural>[sS§])?(?![^\W\d]){_GAP}"
    rf"(?P<names>{_NAME}(?:{_JOINT}(?(plural)|(?=\d+[.(]\w|\([a-z])){_NAME})*)"
    rf"|第(?P<han>{HAN_NUMBER})(?P<unit>[条章节])"
)
_NAMES = re.compile(rf"{_NAME}|{HAN_NUMBER}")
_OF_ANOTHER = re.compile(
    r"\s+(?:of|under|des|der)\s+(?!(?i:this|these|the\s+(?:agreement|contract|lease))\b)"
    r"|\s+[A-Z]{2,}[a-zA-Z]*\b|\s+[A-Z][a-z][A-Z]"
)


class Reference(NamedTuple):
    word_start: int
    start: int
    """Of its numbers."""
    end: int
    word: str
    names: tuple[str, ...]
    is_external: bool
    """Whether it is to another document, as "section 5 of the Companies Act" is."""


def find_references(text: str) -> list[Reference]:
    return [_reference(found, text) for found in _REFERENCE.finditer(text)]


def _reference(found: re.Match[str], text: str) -> Reference:
    numbers = "han" if found["han"] else "names"
    names = tuple(_NAMES.findall(found[numbers]))
    word = (found["word"] or found["unit"]).lower()
    after_title = text[max(found.start() - 1, 0)] in "》法"
    is_external = after_title or bool(_OF_ANOTHER.match(text, found.end()))
    return Reference(found.start(), *found.span(numbers), word, names, is_external)
