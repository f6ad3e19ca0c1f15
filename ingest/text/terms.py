"""Text as the terms that keyword search compares, in any script."""

import re
import string
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from ingest.text.decoding import beyond_ascii
from ingest.text.language import (
    ENGLISH_STOP_WORDS,
    LATIN_LANGUAGES,
    UNSPACED,
    language_of,
)
from ingest.text.numbers import plain_forms

# Letters and digits part, so that "FY2018" finds "FY 2018" and "ERR-4012" finds "err4012".
_TERM = rf"[{UNSPACED}]\p{{M}}*|[\p{{L}}\p{{M}}--[{UNSPACED}]]+|\d+|[\p{{N}}--\d]+"
NAME_LANGUAGE = "other"
"""Names are compared unstemmed, whatever the language around them."""
_STEMMED = {*LATIN_LANGUAGES, "arabic", "russian", "greek", "tamil"}
_LONGEST_TERM = 64
# Hebrew's points and accents, and Arabic's vowel signs and its stretching stroke.
_POINTS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u0652\u0670]")
_DOT = re.compile(r"\.\d")
# Its first digit is looked for by a range of characters, in half the time that \d would take.
_DOTTED = re.compile(r"[^\0-/:-\x7f](?<=\d)(?<![\d.,$€£].)\d{0,5}+(?:\.\d{1,6}+){1,5}+(?![\d%])")

_ALPHANUMERIC = {*(string.ascii_letters + string.digits).encode(), *range(128, 256)}
_SPACES_FOR_SIGNS = bytes(byte if byte in _ALPHANUMERIC else ord(" ") for byte in range(256))
_LETTER, _DIGIT = 1, 2
_KINDS = bytes(_DIGIT if 48 <= byte < 58 else _LETTER * (byte > 64) for byte in range(256))
_SPACES_AT_JOINTS = bytes(ord(" ") * (byte == _LETTER ^ _DIGIT) for byte in range(256))


@cache
def analyzer(language: str, *, is_spaced: bool = False) -> TextAnalyzer:
    """With `is_spaced`, it is for what `spaced` gives. The two together take half the time."""
    builder = TextAnalyzerBuilder(Tokenizer.whitespace() if is_spaced else Tokenizer.regex(_TERM))
    builder = builder.filter(Filter.remove_long(_LONGEST_TERM)).filter(Filter.lowercase())
    if language in ("english", "unspaced"):
        builder = builder.filter(Filter.custom_stopword(sorted(ENGLISH_STOP_WORDS)))
    elif language in (*LATIN_LANGUAGES, "russian"):
        builder = builder.filter(Filter.stopword(language))
    if language in _STEMMED:
        builder = builder.filter(Filter.stemmer(language))
    return builder.filter(Filter.ascii_fold()).build()


def spaced(text: str) -> str:
    """The text's tokens, with nothing but spaces between them."""
    for character in set(beyond_ascii(text)):
        if (stand_in := _as_spaced(character)) is None:
            return " ".join(_tokenizer().analyze(text))
        text = text.replace(character, stand_in)
    return _digits_apart(text.encode().translate(_SPACES_FOR_SIGNS)).decode()


def _digits_apart(data: bytes) -> bytes | bytearray:
    """With a space wherever a letter meets a digit. A pattern takes several times as long."""
    kinds = int.from_bytes(data.translate(_KINDS))
    changes = (kinds ^ kinds >> 8).to_bytes(len(data))  # Each byte's kind against the one before.
    if _LETTER ^ _DIGIT not in changes:
        return data
    woven = bytearray(2 * len(data))
    woven[::2], woven[1::2] = changes.translate(_SPACES_AT_JOINTS), data
    return woven.translate(None, b"\0")


@lru_cache(2**14)
def _as_spaced(character: str) -> str | None:
    """Itself if it is part of words, a space if it parts them, and None for any other."""
    word = f"a{character}a"
    return {(word,): character, ("a", "a"): " "}.get(tuple(_tokenizer().analyze(word)))


@cache
def _tokenizer() -> TextAnalyzer:
    return TextAnalyzerBuilder(Tokenizer.regex(_TERM)).build()


def normalised(text: str) -> str:
    """Ligatures, full-width letters and split accents in their usual form, and no vowel points."""
    text = plain_forms(text)
    return _POINTS.sub("", text) if _POINTS.search(beyond_ascii(text)) else text


def dotted_numbers(text: str) -> list[tuple[int, str]]:
    """Versions and clause numbers, with their offsets. As terms, their parts have no order."""
    return [(match.start(), match[0]) for match in _DOTTED.finditer(text)]


def dotted_terms(text: str) -> list[str]:
    """What a dotted number is found by: 2.1.10 by 2.1 and by 2.1.10."""
    found = _DOTTED.findall(text) if _DOT.search(text) else []
    return [*found, *chain.from_iterable(map(_shorter, [n for n in found if n.count(".") > 1]))]


@lru_cache(2**14)  # Dates such as 05.03.2024 come again and again in a table.
def _shorter(number: str) -> tuple[str, ...]:
    parts = number.split(".")
    return tuple(".".join(parts[:end]) for end in range(2, len(parts)))


def terms(text: str, language: str | None = None) -> list[str]:
    """Stemmed, in order, without stop words."""
    return analyzer(language or language_of(text)).analyze(normalised(text))


def matches(query: str, text: str) -> list[tuple[int, int]]:
    """The spans of the text's words that the query has too."""
    language = language_of(text)
    wanted = set(terms(query, language))
    return _joined(
        (token.char_offset_from, token.char_offset_to)
        for token in analyzer(language).pre_tokenize(text).tokens
        if normalised(token.text) in wanted
    )


def _joined(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        if joined and joined[-1][1] == start:
            start = joined.pop()[0]
        joined.append((start, end))
    return joined
