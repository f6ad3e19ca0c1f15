"""Text as the terms that keyword search compares, in any script."""

import unicodedata
from collections.abc import Iterable
from functools import cache

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from ingest.text.language import (
    ENGLISH_STOP_WORDS,
    LATIN_LANGUAGES,
    UNSPACED,
    language_of,
)

# Letters and digits part, so that "FY2018" finds "FY 2018" and "ERR-4012" finds "err4012".
_TERM = rf"[{UNSPACED}]\p{{M}}*|[\p{{L}}\p{{M}}--[{UNSPACED}]]+|\p{{N}}+"
NAME_LANGUAGE = "other"
"""Names are compared unstemmed, whatever the language around them."""
_STEMMED = {*LATIN_LANGUAGES, "arabic", "russian", "greek", "tamil"}
_LONGEST_TERM = 64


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
    """Ligatures, full-width letters and split accents in their usual form."""
    return unicodedata.normalize("NFKC", text)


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
