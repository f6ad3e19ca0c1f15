"""Tell which language a text is in, so that it is stemmed and embedded as that language."""

import re
from functools import cache
from itertools import filterfalse

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

# Scripts that put no space between words, or glue particles to them. Each character is a term,
# and a query asks for its neighbouring pairs as well.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_SCRIPTS = {
    "unspaced": re.compile(f"[{UNSPACED}]"),
    "arabic": re.compile("[\u0600-\u06ff]"),
    "russian": re.compile("[\u0400-\u04ff]"),
    "greek": re.compile("[\u0370-\u03ff]"),
    "tamil": re.compile("[\u0b80-\u0bff]"),
    "other": re.compile("[\u0530-\u05ff\u0900-\u0b7f\u0c00-\u0dff\u10a0-\u137f]"),
}
_ANY_SCRIPT = re.compile("[{}]".format("".join(each.pattern[1:-1] for each in _SCRIPTS.values())))
_LATIN_CODES = {
    "english": "en",
    "german": "de",
    "french": "fr",
    "spanish": "es",
    "portuguese": "pt",
    "italian": "it",
    "dutch": "nl",
    "swedish": "sv",
    "danish": "da",
    "norwegian": "no",
    "finnish": "fi",
    "hungarian": "hu",
}
LATIN_LANGUAGES = tuple(_LATIN_CODES)
_FOREIGN = LATIN_LANGUAGES[1:]
LANGUAGE_CODES = _LATIN_CODES | {"arabic": "ar", "russian": "ru", "greek": "el", "tamil": "ta"}
_SAMPLE = 1200
_ENGLISH_STOP_WORDS = """
    a about am an and any are as at be been being but by can could did do does doing for from had
    has have having he her here hers him his how i if in into is it its me my of on or our ours s
    shall she should so such t than that the their theirs them then there these they this those
    to was we were what when where which while who whom whose why will with would you your yours
"""
ENGLISH_STOP_WORDS = frozenset(_ENGLISH_STOP_WORDS.split())
# Signs of the most written languages in Latin script that have no stemmer here: Polish, Czech,
# Croatian, Turkish, Romanian, Indonesian and Vietnamese.
_OTHER_LETTERS = frozenset("ąćęłńśźżčďěňřšťůžđğışășțţơưạảấầậắếềệịọốồộớờợụủứựữ")
_OTHER_COMMON_WORDS = """
    na nie jest oraz przez dla od po jak czy lub ze za jsou nebo pro jako podle ili koji kao
    bir bu ve ile için olarak veya daha în pentru cu sau din este care
    yang dan untuk dengan dari ini itu tidak pada adalah akan dalam atau oleh ke harus dapat
    và là các có không cho
"""
_OTHER_WORDS = frozenset(_OTHER_COMMON_WORDS.split())


def language_of(text: str, default: str = "english") -> str:
    """A stemmer's name, `unspaced`, or `other`; `default` for text that gives no clear sign."""
    middle = max(0, (len(text) - _SAMPLE) // 2)
    sample = text[middle : middle + _SAMPLE]
    if not sample.isascii() and _ANY_SCRIPT.search(sample):
        letters = sum(map(str.isalpha, sample))
        for language, script in _SCRIPTS.items():
            if len(script.findall(sample)) * 4 > letters:
                return language
    words = sample.lower().split()
    if sum(map(ENGLISH_STOP_WORDS.__contains__, words)) * 5 >= max(len(words), 1):
        return "english"
    # Single letters are variables and labels as often as they are words.
    long_words = {word for word in filter(str.isalpha, words) if len(word) > 1}
    accented = set(filterfalse(str.isascii, long_words))
    found = dict.fromkeys(_FOREIGN, 0)
    stop_words = long_words.difference(_stopper(*_FOREIGN).analyze(" ".join(long_words)))
    for word in stop_words:
        for name in _languages_stopping(word):
            found[name] += 1
    # One word with a capital may be a name: "MIT licence", "Des Moines", "Łódź office".
    others = long_words & _OTHER_WORDS | set(filterfalse(_OTHER_LETTERS.isdisjoint, accented))
    small = (stop_words | others).intersection(sample.split())
    found["other"] = len(others & small)
    best = max(found, key=found.__getitem__)
    english = len(long_words & ENGLISH_STOP_WORDS)
    has_small_one = any(best in _languages_stopping(word) for word in small & stop_words)
    is_sure = found[best] > 1 or has_small_one
    if is_sure and found[best] > english and found[best] * 10 >= len(long_words):
        return best
    if len(accented) * 5 > len(long_words) and len(accented) > max(english, 1):
        return "other"
    return "english" if english > found[best] else default


def is_unspaced(term: str) -> bool:
    return bool(_SCRIPTS["unspaced"].match(term))


@cache
def _languages_stopping(word: str) -> tuple[str, ...]:
    return tuple(name for name in _FOREIGN if not _stopper(name).analyze(word))


@cache
def _stopper(*languages: str) -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.whitespace())
    for language in languages:
        builder = builder.filter(Filter.stopword(language))
    return builder.build()
