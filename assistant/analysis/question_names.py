"""Part the words of a question that say which document is meant from those that ask something."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ingest import DocumentIdentity
from ingest.text.language import ENGLISH_STOP_WORDS
from ingest.text.organisations import is_legal_form, is_organisation, without_legal_form
from ingest.text.terms import NAME_LANGUAGE, terms

SHORTEST_ABBREVIATION = 3
LONGEST_ABBREVIATION = 5

_TOKEN = re.compile(r"(?:\w\.){2,}|A/S|[^\W_]+|[;:?!\n]|(?<=[a-z]{4})\.(?=\s)|,(?= (?!and )[a-z])")
_CONTRACT = "(?:agreement|contract|lease)"
_KIND = re.compile(r"(?:agreement|contract|lease|amendment|deed|deal|report|filing)s?")
_FORMAL = re.compile(r"agreement|contract|lease|^form ", re.IGNORECASE)
_NOBODY = frozenset(["let", "today", "yesterday", "tomorrow", "everyone"])
"""Words that take an 's as a name does."""
_DETERMINERS = frozenset(["the", "our", "my", "this", "that", "their"])
_PREPOSITIONS = frozenset(["between", "among", "with", "of", "for", "in", "under", "to", "from"])
# Over a letter for each token, as `_role` gives them: "under the supply agreement between Harbour
# and Kestrel Ltd", and "in Kestrel's lease".
_REFERENCE = re.compile(
    r"P?D?(?:[CT][CTKPL]{0,12})?KP[CDLP]{0,12}N(?:[NCDLP]{0,30}[NC])?|P?D?N[NL]{0,12}T{0,6}K"
)


class Token(NamedTuple):
    text: str
    folded: str
    start: int
    end: int
    opens_sentence: bool

    @property
    def is_capitalised(self) -> bool:
        """Otherwise than because a sentence starts with it."""
        shown = self.text[1:] if self.opens_sentence else self.text
        return any(map(str.isupper, shown))


class NameMention(NamedTuple):
    text: str
    tokens: range
    is_sure: bool
    """Otherwise it may be an ordinary word, or part of another name."""


def is_about_its_authors(identity: DocumentIdentity) -> bool:
    """A filing is about its company and a contract about its parties. A letter need not be."""
    is_formal = _FORMAL.search(identity.title) or any(map(is_organisation, identity.authors))
    return bool(identity.authors and is_formal) and "@" not in identity.authors[0]


def mentions_of(question: str, name: str) -> list[NameMention]:
    """Where the question has the name, or a part that it does not run on into another name."""
    tokens = _tokens(question)
    words = [each.folded for each in _tokens(without_legal_form(name)) if each.folded]
    found: list[NameMention] = []
    for at, token in enumerate(tokens):
        is_short = token.text.isupper() and len(token.text) >= SHORTEST_ABBREVIATION
        abbreviates = bool(is_short and words and words[0].startswith(token.folded))
        if (found and at in found[-1].tokens) or token.folded in ENGLISH_STOP_WORDS:
            continue
        if not abbreviates and token.folded not in words:
            if is_abbreviation(token.text) and _has_initials(token.folded, words):
                found.append(
                    NameMention(token.text, range(at, _past_ending(tokens, at + 1)), False)
                )
            continue
        first = 0 if abbreviates else words.index(token.folded)
        end, last = at + 1, first + 1
        while end < len(tokens) and last < len(words) and tokens[end].folded == words[last]:
            end, last = end + 1, last + 1
        if (last < len(words) and _runs_on(tokens, end - 1, end)) or _runs_on(tokens, at, at - 1):
            continue
        text, is_whole = question[token.start : tokens[end - 1].end], last - first == len(words)
        stop = _past_ending(tokens, end)
        is_marked = not text.islower() and stop > end and not first
        is_sure = is_marked or (is_whole and (last > 1 or token.is_capitalised))
        if not text.isdigit() and (is_whole or not text.islower() or not first):
            found.append(NameMention(text, range(at, stop), is_sure))
    return found


def what_is_asked(question: str, identities: Iterable[DocumentIdentity]) -> str:
    """The question without its references to these documents.

    A party's name stays where it may say who is to do something, as in "Can Kestrel terminate?".
    """
    tokens = _tokens(question)
    identities = [each for each in dict.fromkeys(identities) if is_about_its_authors(each)]
    named, dropped = set[int](), set[int]()
    for identity in identities:
        found = [m for author in identity.authors for m in mentions_of(question, author)]
        own = {at for m in found if m.is_sure or not m.text.islower() for at in m.tokens}
        named.update(at for m in found for at in m.tokens)
        dropped |= own if len(identity.authors) == 1 and not is_contract(identity) else set()
    titled = {token.folded for each in identities for token in _tokens(each.title)}
    roles = "".join("N" if at in named else _role(t, titled) for at, t in enumerate(tokens))
    for reference in _REFERENCE.finditer(roles):
        start, end = reference.span()
        # A clause that does nothing but point at the document goes whole: "Look at the lease;".
        frame = re.search(r"(?:^|\|)(L{0,2}[OC]?)$", roles[:start])
        if frame and roles[end : end + 1] in "|" and question[tokens[end - 1].end :][:1] != "?":
            start, end = frame.start(1), min(end + 1, len(tokens))
        dropped.update(range(start, end))
    kept = [at for at in range(len(tokens)) if at not in dropped]
    if not dropped or not any(roles[at] in "OCTKN" for at in kept):
        return question
    starts = [0, *(token.start for token in tokens[1:]), len(question)]
    return " ".join("".join(question[starts[at] : starts[at + 1]] for at in kept).split())


class WrittenName(NamedTuple):
    text: str
    tokens: range
    is_someone: bool
    """It has a legal form, a possessive or a contract, so it is no mere term in capitals."""


def written_names(question: str) -> Iterator[WrittenName]:
    """Each run of capitalised words, less any legal form."""
    tokens = _tokens(question)
    at = 0
    while at < len(tokens):
        end = at
        while end < len(tokens) and _is_name_word(tokens[end]):
            end += 1
            if end < len(tokens) and tokens[end].start > tokens[end - 1].end + 1:
                break
        is_party = end > at and _stands_by_contract(tokens, at, end)
        if end > at + 1 and not (tokens[at].is_capitalised or is_party):
            at += 1  # "Compare Kestrel's fees" is not about a Compare Kestrel.
        if end > at and tokens[at].folded not in _NOBODY:
            stop, first = _past_ending(tokens, end), tokens[at]
            text = question[first.start : tokens[end - 1].end]
            is_someone = stop > end or (is_party and (first.is_capitalised or end > at + 1))
            if is_someone or (first.is_capitalised and not text.isupper()):
                yield WrittenName(text, range(at, stop), is_someone)
        at = max(end, at + 1)


def is_abbreviation(word: str) -> bool:
    """As "IBM", "AmEx" or "JnJ"."""
    is_short = SHORTEST_ABBREVIATION <= len(word) <= LONGEST_ABBREVIATION
    return is_short and word.isalpha() and sum(map(str.isupper, word)) > 1


def is_contract(identity: DocumentIdentity) -> bool:
    return bool(_FORMAL.search(identity.title)) and not identity.title.startswith("Form ")


@lru_cache(256)
def _tokens(text: str) -> tuple[Token, ...]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        opens = not tokens or tokens[-1].text in ".?!:;\n"
        folded = "".join(terms(match[0], NAME_LANGUAGE))
        tokens.append(Token(match[0], folded, *match.span(), opens))
    return tuple(tokens)


def _has_initials(abbreviation: str, words: Sequence[str]) -> bool:
    """Whether it joins the first one or two letters of each word, with an "n" for any "and"."""
    starts = [
        f"(?:{re.escape(word[:1])}|{re.escape(word[:2])})"
        for word in words
        if word not in ENGLISH_STOP_WORDS
    ]
    return len(starts) > 1 and bool(re.fullmatch("n?".join(starts), abbreviation))


def _is_name_word(token: Token) -> bool:
    is_word = token.text.isalpha() and token.folded not in ENGLISH_STOP_WORDS
    return is_word and any(map(str.isupper, token.text)) and not is_legal_form(token.text)


def _stands_by_contract(tokens: Sequence[Token], start: int, end: int) -> bool:
    """As in "the Kestrel supply agreement" and "our lease with Kestrel"."""
    before = " ".join(token.folded for token in tokens[max(0, start - 2) : start])
    after = " ".join(token.text for token in tokens[end : end + 3])
    is_described = re.match(rf"(?:[a-z]+ ){{0,2}}?{_CONTRACT}\b", after)
    is_plain = is_described and ENGLISH_STOP_WORDS.isdisjoint(is_described[0].split())
    return bool(is_plain or re.fullmatch(rf"{_CONTRACT} (?:with|between)", before))


def _runs_on(tokens: Sequence[Token], at: int, neighbour: int) -> bool:
    """As "General" does in "General Motors"."""
    if not 0 <= neighbour < len(tokens):
        return False
    left, right = sorted([tokens[at], tokens[neighbour]], key=lambda token: token.start)
    other = tokens[neighbour]
    is_name = _is_name_word(other) and other.text.istitle() and not other.opens_sentence
    return is_name and right.start == left.end + 1 and not _KIND.fullmatch(other.folded)


def _past_ending(tokens: Sequence[Token], end: int) -> int:
    """Past any legal form and possessive that follow a name."""
    while end < len(tokens) and is_legal_form(tokens[end].text) and not tokens[end].text.islower():
        end += 1
    return end + (end < len(tokens) and tokens[end].text == "s")


def _role(token: Token, titled: set[str]) -> str:
    """Kind of document, Determiner, Preposition, Link, Title, Capitalised, Other; | is a stop."""
    word = token.folded
    if not word:
        return "|"
    if _KIND.fullmatch(word):
        return "K"
    if word in _DETERMINERS or word in _PREPOSITIONS:
        return "D" if word in _DETERMINERS else "P"
    if word == "and" or (len(word) == 1 and word.isalpha()):
        return "L"
    if token.is_capitalised:
        return "C"
    return "T" if word in titled else "O"
