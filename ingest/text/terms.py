"""Text as the terms that keyword search compares, in any script."""

import re
from collections.abc import Iterable
from functools import cache

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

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
_DOTTED = re.compile(r"\d(?<![\d.,$€£].)\d{0,5}+(?:\.\d{1,6}+){1,5}+(?![\d%])")


@cache
def analyzer(language: str) -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.regex(_TERM))
    builder = builder.filter(Filter.remove_long(_LONGEST_TERM)).filter(Filter.lowercase())
    if language in ("english", "unspaced"):
        builder = builder.filter(Filter.custom_stopword(sorted(ENGLISH_STOP_WORDS)))
    elif language in (*LATIN_LANGUAGES, "russian"):
        builder = builder.filter(Filter.stopword(language))
    if language in _STEMMED:
        builder = builder.filter(Filter.stemmer(language))
    return builder.filter(Filter.ascii_fold()).build()


def normalised(text: str) -> str:
    """Ligatures, full-width letters and split accents in their usual form, and no vowel points."""
    return text if text.isascii() else _POINTS.sub("", plain_forms(text))


def dotted_numbers(text: str) -> list[tuple[int, str]]:
    """Versions and clause numbers, with their offsets. As terms, their parts have no order."""
    return [(match.start(), match[0]) for match in _DOTTED.finditer(text)]


def dotted_terms(text: str) -> list[str]:
    """What a dotted number is found by: 2.1.10 by 2.1 and by 2.1.10."""
    parted = (number.split(".") for _, number in dotted_numbers(text))
    return [".".join(parts[:end]) for parts in parted for end in range(2, len(parts) + 1)]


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
