"""How every reader writes what only the look of the type says.

Raised and lowered figures become Unicode's, so 10⁶ stays a power and the footnote mark of $450¹
is no digit of the price. Struck, deleted and hidden text is left out, with no mark in its place,
and so are hidden sheets and slides: whatever is stored may be quoted as in force.
"""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any, Literal, NamedTuple

from ingest.readers.layout.symbols import symbol_text

Look = Literal["plain", "raised", "lowered", "left out"]

GAP = "\ue8ff"
"""Holds the place of what is left out, in a text that is rewritten before it is parsed."""

_GAPS = re.compile(f"(?:^|(?<=\\s))[{GAP}][{GAP} ]*|{GAP}")
_RAISED = str.maketrans(
    "0123456789+-−–=()[]abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
)
_LOWERED = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_WORD = re.compile(r"[^\W\d_]{2}")


class Run(NamedTuple):
    """A stretch of text with one look."""

    text: str
    look: Look = "plain"


class Font(NamedTuple):
    """What of a text's formatting bears on its meaning."""

    shift: Look = "plain"
    struck: bool = False
    hidden: bool = False
    name: str = ""

    @property
    def look(self) -> Look:
        return "left out" if self.struck or self.hidden else self.shift

    def run(self, text: str) -> Run:
        return Run(symbol_text(text, self.name) if self.name else text, self.look)

    def shown(self, text: str) -> str:
        """With a GAP for what is left out."""
        return _written(*self.run(text))

    def changed(self, changes: "FontChanges") -> "Font":
        return self._replace(**changes) if changes else self


PLAIN = Font()
FontChanges = dict[str, Any]
"""The fields of a Font that a style sets."""


def shift_of(points: float) -> Look:
    """Text moved off the line by hand. Less than this only evens out two sizes of type."""
    return "raised" if points >= 2.5 else "lowered" if points <= -2.5 else "plain"


def raised(text: str) -> str:
    """An exponent or a footnote mark. Words, such as the "th" of "4th", stay as they are."""
    return _shifted(text, _RAISED)


def lowered(text: str) -> str:
    return _shifted(text, _LOWERED)


def _shifted(text: str, table: dict[int, int]) -> str:
    if _WORD.search(text):
        return f" {text}" if text[0].isdigit() else text
    return text.translate(table)


def join_runs(runs: Iterable[Run]) -> str:
    """The text of a line or paragraph. What is left out leaves no second space behind."""
    groups = groupby((run for run in runs if run.text), lambda run: run.look)
    texts = (_written("".join(run.text for run in group), look) for look, group in groups)
    return without_gaps("".join(texts))


def _written(text: str, look: Look) -> str:
    if look == "plain":
        return text
    return GAP if look == "left out" else raised(text) if look == "raised" else lowered(text)


def without_gaps(text: str) -> str:
    return _GAPS.sub("", text) if GAP in text else text
