"""Correct what PDFium reports wrongly: symbols, loose accents and Arabic ligatures."""

import re
import unicodedata
from itertools import groupby
from string import ascii_letters

import numpy as np

from ingest.readers.layout.symbols import symbol_text
from ingest.readers.pdf.text_layer import DIGIT, SPACE, TextLayer

REACH = 30
"""How many characters from its letter PDFium may put an accent."""

_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_PRIVATE_USE = re.compile("[\uf020-\uf0ff]")
_DOTTED = {"ı": "i", "ȷ": "j"}
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_RIGHT_TO_LEFT_WORD = re.compile("[\u05d0-\u06ff]{2,}")
_LATIN_PHRASE = re.compile(r"[A-Za-z][A-Za-z\d]*+(?: [A-Za-z][A-Za-z\d]*+)+")
_PRESENTATION_FORM = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]")


def correct_glyphs(layer: TextLayer) -> None:
    text = layer.text
    _name_symbols(layer)
    if not layer.rare:
        return
    if "\xad" in layer.rare:  # Some fonts give this code to the hyphen that they draw.
        soft = (layer.codes == 0xAD).nonzero()[0].tolist()
        for index, (left, _, right, _) in zip(soft, layer.boxes(soft).tolist(), strict=True):
            layer.edits[index] = "-" if right - left > 0.5 else ""
    if _ACCENT.search(layer.rare):
        for accent in _ACCENT.finditer(text):
            _join_accent(layer, accent.start())
    if _RIGHT_TO_LEFT_WORD.search(layer.rare):
        for word in _RIGHT_TO_LEFT_WORD.finditer(text):
            _order_ligatures(layer, range(*word.span()))
        for phrase in _LATIN_PHRASE.finditer(text):
            _order_words(layer, phrase)
    if _PRESENTATION_FORM.search(layer.rare):
        for form in _PRESENTATION_FORM.finditer(text):
            layer.edits[form.start()] = unicodedata.normalize("NFKC", form[0])


def _name_symbols(layer: TextLayer) -> None:
    """A symbol font can report the letter whose code it has.

    Fonts are looked up where a symbol is likely: alone, as a figure's unit, or in a private range.
    """
    text = layer.text
    kinds = np.full(len(text) + 3, SPACE, np.int8)
    kinds[2:-1] = layer.kinds
    is_space = kinds == SPACE
    opens_word = is_space[1:-2] > is_space[2:-1]
    is_unit = (opens_word & (kinds[:-3] == DIGIT)) | (kinds[1:-2] == DIGIT)
    is_unit &= layer.codes >= ord("A")
    likely = ((opens_word & is_space[3:]) | is_unit).nonzero()[0].tolist()
    suspects = [index for index in likely if text[index] not in "$%&" and text[index] <= "ÿ"]
    if _PRIVATE_USE.search(layer.rare):
        suspects += [found.start() for found in _PRIVATE_USE.finditer(text)]
    for index, font in zip(suspects, layer.fonts(suspects), strict=True):
        # PDFium knows the Symbol font's own names, so its signs are right already.
        if font.is_symbolic and not ("symbol" in font.name.lower() and "z" < text[index] <= "ÿ"):
            layer.edits[index] = symbol_text(text[index], font.name)
        elif font.name == "OpenSymbol" and text[index] in ascii_letters:
            layer.edits[index] = symbol_text(text[index], "Symbol")  # LibreOffice's stand-in.


def _join_accent(layer: TextLayer, index: int) -> None:
    """TeX draws an accent by itself, over its letter."""
    text = layer.text
    near = sorted(
        range(len(text))[max(0, index - REACH) : index + REACH], key=lambda n: abs(n - index)
    )
    letters = [n for n in near if text[n].isalpha() and text[n] not in _ACCENTS]
    (left, top, right, bottom), *boxes = layer.boxes([index, *letters]).tolist()
    for letter, box in zip(letters, boxes, strict=True):
        is_level = abs(box[1] + box[3] - top - bottom) < bottom - top
        if is_level and box[0] < (left + right) / 2 < box[2]:
            base = layer.edits.get(letter) or _DOTTED.get(text[letter], text[letter])
            layer.edits[letter] = unicodedata.normalize("NFC", base + _ACCENTS[text[index]])
            layer.edits[index] = ""
            if layer.is_generated(index - 1) and letter < index:
                layer.edits[index - 1] = ""
            if layer.is_generated(index + 1) and letter > index:
                layer.edits[index + 1] = ""
            return


def _order_ligatures(layer: TextLayer, word: range) -> None:
    """PDFium reverses right-to-left text letter by letter, also within a glyph that has two."""
    lefts = layer.boxes(word)[:, [0, 2]].tolist()
    for _, group in groupby(zip(lefts, word, strict=True), lambda pair: pair[0]):
        glyph = [index for _, index in group]
        letters = layer.text[glyph[0] : glyph[-1] + 1]
        if len(glyph) > 1 and letters.isalpha():
            layer.edits.update(zip(glyph, reversed(letters), strict=True))


def _order_words(layer: TextLayer, phrase: re.Match[str]) -> None:
    """In a right-to-left line, PDFium also reverses the words of a name in Latin letters."""
    first, last = layer.boxes([phrase.start(), phrase.end() - 1]).tolist()
    if last[0] < first[0] and abs(last[1] - first[1]) < 1:
        backwards = " ".join(reversed(phrase[0].split()))
        layer.edits.update(zip(range(*phrase.span()), backwards, strict=True))
