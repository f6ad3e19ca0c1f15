"""How much of a question's wording each of some texts has, in any language."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from ingest.text.language import is_unspaced
from ingest.text.sentences import sentence_spans
from ingest.text.terms import dotted_numbers, dotted_terms, terms

Shares = Mapping[str, float]
"""For each word of the question that a text has, its share of the whole question."""

QUESTION_MARKS = ("?", "？", "؟")
LONGEST_QUESTION = 2000
_PIECE = 4
_LEAST_LIKENESS = 0.4

# Words that only make a question of the rest, and that the stop lists leave in.
_ASKING = re.compile(
    r"""\b(?: how\ (?:many|much|long|often) | (?:tell|show|give)\ me(?:\ more)? | please | explain
        | describe | summari[sz]e | go\ on | (?:what|anything)\ else | happen(?:s|ed)?
        | wie\ (?:hoch|lange?|oft)
        | wer | wen | wem | wessen | wann | warum | wieso | weshalb | wof[üu]r | woher | viele?
        | quel(?:le)?s? | quoi | quand | où | comment(?=\ (?:est|a|se|faire))| combien | pourquoi
        | qui[eé]n(?:es)? | cu[aá]l(?:es)? | cu[aá]ndo | cu[aá]nt[oa]s? | dónde | cómo
        | quem | qua(?:l|is|le|li) | quant[oaie]s? | onde
        | wanneer | waar | waarom | welke | hoeveel
        | како[йе]|кака?я|какие|каком | сколько | почему
        | ما | ماذا | لماذا | من | متى | أين | كم | كيف | هل | أي | هو | هي | التي | الذي | في | على
        | إلى | عن | كانت? | تم | क्या | कौन | कब | कहाँ | कितन[ाेी] | कैसे | क्यों | है
    )(?!\w)
    | [为為]?什[么麼](?:时候|時候)? | 哪[个個些里裡一]? | 多少 | 如何 | 怎[么麼样樣]+
    | [谁誰吗嗎呢是的了]
    | [でま]すか | いつ | どこ | どの | いくつ | いくら | なぜ | 何
    | 무엇 | 언제 | 어디 | 누구 | 얼마
    """,
    re.VERBOSE | re.IGNORECASE,
)


def abridged(message: str) -> str:
    """As much of a message as is matched. What is asked stands before or after pasted text."""
    if len(message) <= LONGEST_QUESTION:
        return message
    tail = LONGEST_QUESTION // 4
    return f"{message[: LONGEST_QUESTION - tail - 1]} {message[-tail:]}"


def core_of(message: str) -> str:
    """The question itself, without greetings, background, or instructions on how to answer."""
    message = abridged(message)
    sentences = (message[start:end] for start, end in sentence_spans(message))
    core = " ".join(s.rpartition(": ")[2] for s in sentences if s.endswith(QUESTION_MARKS))
    return core if len(terms(core)) > 2 else message


def shares_of(question: str, texts: Sequence[tuple[str, str]]) -> list[Shares]:
    """Each text comes with its language. A word that few of them have is worth more."""
    languages = dict.fromkeys(language for _, language in texts)
    asked = {language: asked_words(question, language) for language in languages}
    held = [_likenesses(asked[language], _pieces_in(text, language)) for text, language in texts]
    holders = Counter(word for found in held for word in found if found[word] > 0.7)
    weights = {
        word: math.log((len(texts) + 2) / (holders[word] + 0.5))
        for words in asked.values()
        for word in words
    }
    totals = {language: sum(map(weights.__getitem__, words)) for language, words in asked.items()}
    return [
        {word: likeness * weights[word] / totals[language] for word, likeness in found.items()}
        for found, (_, language) in zip(held, texts, strict=True)
    ]


def together(*shares: Shares) -> float:
    """From 0 to 1, how much of the question some texts have between them."""
    words = {word for each in shares for word in each}
    return sum(max(each.get(word, 0) for each in shares) for word in words)


def asked_words(question: str, language: str) -> dict[str, set[str]]:
    """Each word with its pieces, by which compounds and inflected forms are recognised.

    Where words have no spaces, each character stands for one, and its pieces are its pairs.
    """
    question = abridged(question)
    words: dict[str, set[str]] = {}
    for phrase in _ASKING.split(question):
        found = terms(phrase, language)
        for before, word, after in zip(["", *found], found, [*found[1:], ""], strict=False):
            pairs = {pair for pair in (before + word, word + after) if _is_pair(pair)}
            words.setdefault(word, set()).update(pairs or _pieces(word))
    return words | {number: {number} for _, number in dotted_numbers(question)}


def _likenesses(asked: Mapping[str, set[str]], held: frozenset[str]) -> dict[str, float]:
    likenesses = {
        word: 1 if is_unspaced(word) else len(shared) / len(pieces)
        for word, pieces in asked.items()
        if (shared := pieces & held)
    }
    return {word: likeness for word, likeness in likenesses.items() if likeness >= _LEAST_LIKENESS}


@lru_cache(512)
def _pieces_in(text: str, language: str) -> frozenset[str]:
    found = terms(text, language)
    pairs = filter(_is_pair, map(str.__add__, found, found[1:])) if language == "unspaced" else ()
    return frozenset(pairs).union(dotted_terms(text), *map(_pieces, found))


def _is_pair(text: str) -> bool:
    return len(text) > 1 and is_unspaced(text[0]) and is_unspaced(text[-1])


def _pieces(word: str) -> set[str]:
    if word.isdigit() or len(word) < 2:
        return {word}
    return {f" {word} "[start : start + _PIECE] for start in range(len(word) + 3 - _PIECE)}
