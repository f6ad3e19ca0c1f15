"""How every reader writes what only the look of the type says.

Raised and lowered figures become Unicode's, so 10⁶ stays a power and the footnote mark of $450¹
is no digit of the price. Struck, deleted and hidden text is left out, with no mark in its place,
and so are hidden sheets and slides: whatever is stored may be quoted as in force.
"""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

Look = Literal["plain", "raised", "lowered", "left out"]

_RAISED = str.maketrans(
    "0123456789+-−–=()[]abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
)
_LOWERED = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_WORD = re.compile(r"[^\W\d_]{2}")


class Run(NamedTuple):
    """A stretch of text with one look."""

    text: str
    look: Look = "plain"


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
    pieces: list[str] = []
    follows_gap = False
    for look, group in groupby((run for run in runs if run.text), lambda run: run.look):
        text = "".join(run.text for run in group)
        if look == "left out":
            follows_gap = True
            continue
        if follows_gap and (not pieces or pieces[-1][-1].isspace()):
            text = text.lstrip(" ")
        if text:
            shift = raised if look == "raised" else lowered if look == "lowered" else str
            pieces.append(shift(text))
            follows_gap = False
    return "".join(pieces)
