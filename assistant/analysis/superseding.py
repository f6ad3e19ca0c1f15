"""Whether a later note, or the text of a later version, takes the place of an earlier one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from assistant.analysis.question_names import is_about_its_authors, written_names
from assistant.analysis.statements import in_context, letters_of
from assistant.analysis.versions import version_of, versions_in
from ingest import Passage
from ingest.text.language import language_of
from ingest.text.terms import NAME_LANGUAGE, dotted_numbers, terms

LEAST_LOGIT = 0.0
"""Above it, the reranker takes a text for an answer."""
LEAST_LOGIT_OF_CHANGE = -4.0
"""A correction repeats little of what it corrects, so one that says that it is needs less."""

_DAY = len("2024-03-12")
_OF_THE_PAST = re.compile(
    r"\b(?:original(?:ly)?|initial(?:ly)?|first|previous(?:ly)?|earlie(?:r|st)|former(?:ly)?|old"
    r"|before|used\ to|(?:19|20)\d\d|(?-i:May)|january|february|march|april|june|july|august"
    r"|september|october|november|december)\b",
    re.IGNORECASE,
)
_CHANGE = re.compile(
    r"\b(?:(?:chang|mov|postpon|reschedul|replac|updat|revis|rais|reduc)(?:e|es|ed|ing)"
    r"|switch(?:es|ed|ing)?|cancel+ed|correct(?:ed|ion)|extended|lowered"
    r"|instead|no\ longer|after\ all|now|new)\b",
    re.IGNORECASE,
)
_PREPOSITIONS = ("of", "for", "on", "at", "with")
_FIGURE = re.compile(r"\d+(?:[.,:]\d+)*")


def wants_the_latest(question: str) -> bool:
    return not (_OF_THE_PAST.search(question) or versions_in(question) or dotted_numbers(question))


def recency(passage: Passage, other: Passage) -> tuple[int, ...]:
    """Its version or its day, whichever both have. Filings and contracts replace nothing."""
    if is_about_its_authors(passage.identity) or is_about_its_authors(other.identity):
        return ()
    if is_other_version(passage, other):
        return version_of(passage)
    is_dated = len(passage.identity.date) == len(other.identity.date) == _DAY
    return tuple(map(int, passage.identity.date.split("-"))) if is_dated else ()


def is_other_version(passage: Passage, other: Passage) -> bool:
    """Whether they are two versions of one text, in files whose paths differ only in numbers.

    Lectures 3.1 and 3.2 have such paths too, so the texts must also share half of their words.
    """
    one, another = passage.source, other.source
    if one == another or _FIGURE.sub("", one) != _FIGURE.sub("", another):
        return False
    own, others = version_of(passage), version_of(other)
    if not (own and others) or own == others:
        return False
    language = language_of(passage.text + other.text)
    fewer, more = sorted((set(terms(each.text, language)) for each in (passage, other)), key=len)
    return 2 * len(fewer & more) >= len(fewer)


def may_supersede(passage: Passage, other: Passage) -> bool:
    """Whether it is later, and the question does not name the other's document above its own."""
    is_later = recency(passage, other) > recency(other, passage)
    return is_later and passage.explanation.get("named", 0) >= other.explanation.get("named", 0)


def disagrees(question: str, later: Passage, text: str, earlier_text: str, logit: float) -> bool:
    """Whether a text of the later passage gives another answer to the same question."""
    tells_of_change = bool(_CHANGE.search(text))
    if logit < (LEAST_LOGIT_OF_CHANGE if tells_of_change else LEAST_LOGIT):
        return False
    asked = set(_FIGURE.findall(question))
    was, now = (set(_FIGURE.findall(each)) - asked for each in (earlier_text, text))
    language = language_of(text)
    wanted, held = set(terms(question, language)), set(terms(text, language))
    # Where neither has a figure, it must say that it changes something, or say as much.
    is_rival = tells_of_change or wanted & set(terms(earlier_text, language)) <= held
    if not (now - was if was else is_rival and not now):
        return False
    letters = letters_of(f"{later.identity} {in_context(later)}")
    names = [*asked, *(name.text for name in written_names(question))]
    if letters_of(earlier_text) in letters_of(text) or any(
        letters_of(name) not in letters for name in names
    ):
        return False
    # "The travel budget" is not "the marketing budget", nor a laptop's warranty that on a fridge.
    missing = {frame for frame, word in _frames(question, language) if word not in held}
    return not any(f in missing and word not in wanted for f, word in _frames(text, language))


def _frames(text: str, language: str) -> Iterator[tuple[str, str]]:
    """Each word's stem, with the neighbour that it narrows: "_ budget", "warranty on _"."""
    words = terms(_CHANGE.sub("the", text), NAME_LANGUAGE)
    stems = [(at, stem) for at, word in enumerate(words) for stem in terms(word, language)]
    for (at, first), (then, second) in pairwise(stems):
        if then == at + 1 and not first.isdigit():
            yield f"_ {second}", first
        elif words[at + 1] in _PREPOSITIONS:
            yield f"{first} {words[at + 1]} _", second
