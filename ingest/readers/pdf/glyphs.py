"""Correct what PDFium reports wrongly: symbols, loose accents and Arabic ligatures."""

import re
import unicodedata
from itertools import compress, groupby
from string import ascii_letters

from ingest.readers.layout.symbols import symbol_text
from ingest.readers.pdf.bulk import Address
from ingest.readers.pdf.fonts import OPEN_SYMBOL
from ingest.readers.pdf.text_layer import TextLayer

REACH = 30
"""How many characters from its letter PDFium may put an accent."""

_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_DOTTED = {"ı": "i", "ȷ": "j"}
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_RIGHT_TO_LEFT_WORD = re.compile("[\u05d0-\u06ff]{2,}")
_LATIN_PHRASE = re.compile(r"[A-Za-z][A-Za-z\d]*+(?: [A-Za-z][A-Za-z\d]*+)+")
_PRESENTATION_FORM = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]")


def correct_glyphs(layer: TextLayer, fonts: set[Address | None]) -> None:
    """`fonts` are those of the page, where any may be a symbol font."""
    text = layer.text
    if any(layer.font(font).is_symbolic for font in fonts):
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
    """A symbol font can report the letter whose code it has, or a code in a private range."""
    drawn = layer.objects(range(len(layer.text)))
    objects = list(set(drawn))
    fonts = zip(objects, layer.fonts_of(objects), strict=True)
    names = {each: font.name for each, font in fonts if font.is_symbolic}
    for index in compress(range(len(drawn)), map(names.__contains__, drawn)):
        name, character = names[drawn[index]], layer.text[index]
        if "symbol" not in name.lower():
            layer.edits[index] = symbol_text(character, name)
        # PDFium knows the Symbol font's own names, so its signs are right already.
        elif character in ascii_letters or (character > "ÿ" and name != OPEN_SYMBOL):
            layer.edits[index] = symbol_text(character, "Symbol")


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
