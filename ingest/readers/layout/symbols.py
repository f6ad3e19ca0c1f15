"""Fonts that draw symbols in place of letters: in Symbol, "m" is μ, and in Wingdings "þ" is ☑."""

import re
from functools import lru_cache

_PRIVATE_USE = 0xF000
"""Office stores a symbol font's codes from here on."""

_SYMBOL = {
    0x21: "!∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
    0x60: "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA1: "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
    0xE0: "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
}
_WINGDINGS = {0x28: "☎", 0x2A: "✉", 0x43: "👍👎", 0x4A: "☺😐☹", 0x6C: "●○■☐☐☐☐", 0x78: "☒"}
_WINGDINGS |= {0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿", 0xA1: "○○○◉", 0xA8: "☐", 0xAB: "★"}
_WINGDINGS |= {0xDF: "←→↑↓", 0xE7: "←→↑↓", 0xEF: "⇦⇨⇧⇩⇔", 0xFB: "✗✓☒☑"}
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": _WINGDINGS,
    "wingdings2": {0x2A: "☐", 0x4F: "✗✓☒☑☒☒", 0x98: "●○", 0xA2: "■☐"},
    "wingdings3": {0x66: "←→↑↓", 0x70: "▲▼"},
    "webdings": {0x61: "✓", 0x63: "☐", 0x67: "■", 0x72: "✗"},
    "zapfdingbats": {0x33: "✓✔✕✖✗✘", 0x48: "★", 0x6C: "●○■☐☐☐☐▲▼◆", 0xAC: "①②③④⑤⑥⑦⑧⑨⑩"},
}
# A PDF puts the name of a subset first.
_FONT_NAME = re.compile(r"(?:[a-z]{6}\+)?(?:itc)?(\w+?)(?:mt|itc|std)?(?:regular)?")
_FIELD = re.compile(r'\s*SYMBOL\s+(?:0x([\da-f]{1,4})|(\d{1,5}))(?:.*?\\f\s*"([^"]*))?', re.I)


def symbol_text(text: str, font: str) -> str:
    """What the text shows in this font. A dingbat that says nothing becomes a bullet."""
    table = _table(font)
    return text.translate(table) if table else text


def symbol_field(instruction: str) -> str:
    """What a word processor's field shows, if it is one such as SYMBOL 109 \\f "Symbol"."""
    if not (field := _FIELD.match(instruction)):
        return ""
    return symbol_text(chr(int(field[1], 16) if field[1] else int(field[2])), field[3] or "")


def bullet(text: str, font: str = "") -> str:
    """A list's bullet is written as a dash, unless it is a box, a tick or a cross."""
    shown = symbol_text(text, font)
    return shown if shown and shown in "☐☑☒✓✔✗✘" else "-"


def is_symbol_font(font: str) -> bool:
    return bool(_table(font))


@lru_cache(256)
def _table(font: str) -> dict[int, str]:
    name = _FONT_NAME.fullmatch(re.sub(r"""[\s'",-]""", "", font.lower()))
    if not name or name[1] not in _FONTS:
        return {}
    shown = dict.fromkeys(range(0x21, 0x100), "•") | {0x20: " ", 0xA0: " "}
    for start, symbols in _FONTS[name[1]].items():
        shown.update(enumerate(symbols, start))
    return shown | {_PRIVATE_USE + code: symbol for code, symbol in shown.items()}
