"""Who a document is from or about: the parties to a contract, or the company on a cover."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ingest.document import Section
from ingest.text.language import ENGLISH_STOP_WORDS
from ingest.text.organisations import is_legal_form, is_organisation, without_legal_form

PREAMBLE_CHARACTERS = 1200
COVER_CHARACTERS = 1500
COUNTED_CHARACTERS = 30_000
LEAST_MENTIONS = 3

_WORD = r"(?:[A-ZÀ-ÞĀ-Ž]|\d{1,3}[A-Z]|[a-z][A-Z])[\w'’&/-]{0,30}+(?:\.\w{1,3}\b)*+"
_FORM = r"(?i:inc|corp|co|ltd|llc|l\.l\.c|llp|l\.?p|plc|limited|n\.a|s\.a|b\.v)\b\.?"
_LINK = r"(?: ?\n| )(?:(?:&|of|de|du|von|\(\w{2,15}\)) )?"
_NAME = re.compile(
    rf"(?<![\w'’.-]){_WORD}(?:(?<=\b[A-Z])\.)?"
    rf"(?:,?\s{_FORM}|(?<!\w\w\.){_LINK}{_WORD}(?:(?<=\b[A-Z])\.)?){{0,9}}+"
)
_UNDERLINING = re.compile(r"(?m)^[-_= ]{3,}\n")
_AGREEMENT = re.compile(r"agreement|contract|lease|deed|amendment|vertrag", re.IGNORECASE)
_BETWEEN = re.compile(r"\b(?:between|among(?:st)?|made by|zwischen)\b:?", re.IGNORECASE)
_JOINING = re.compile(r"\b(?:BY AND )?(?:BETWEEN|AMONG|AND|Between|And)\b")
_NEXT_PARTY = re.compile(r"(?:\b(?:and|und)\b:?|\(\w\)|\),|\n\n)[\s-]*(?:the\s)?\Z", re.I)
RECITALS = re.compile(r"\b(?:whereas|recitals|witnesseth|background|now,? therefore)\b", re.I)
"""Where a contract turns from itself to what went before it."""
_BODY = re.compile(r"\b(?:University|Bank|Trust|Funds?|Foundation|Institute|Association)\b", re.I)
_DESCRIBED = re.compile(r",?\s(?:\((?:the|herein|[\"“])|an?\s(?:individual|resident)|residing)")
_INTRODUCED = re.compile(r"\.?,?\s(?:an?\s|\((?:the|herein|[\"“])|having|with its)", re.I)
_NO_PERSON = re.compile(r"\d|\b(?:agreement|part(?:y|ies)|date|street|road|avenue)\b", re.I)
# A form says under each blank what belongs in it.
_CAPTION = re.compile(r"\((?:exact )?name of (?:the )?(?:registrant|issuer|company|org)", re.I)


def organisations_of(opening: str, title: str, pages: Sequence[Section]) -> tuple[str, ...]:
    """`pages` are searched for a company that is named again and again, if the opening has none."""
    opening = _UNDERLINING.sub("", opening)
    parties = _parties(opening) if _AGREEMENT.search(title or opening[:200]) else []
    found = _captioned(opening) or parties + _on_cover(opening, bool(pages)) or _commonest(pages)
    distinct: dict[str, str] = {}
    for name in found:
        distinct.setdefault(without_legal_form(name).casefold(), " ".join(name.split()))
    return tuple(distinct.values())


def _names(text: str) -> Iterator[tuple[int, str]]:
    """Each name that is more than "The Company" or "a Delaware Corporation", with its offset."""
    text = _JOINING.sub(lambda word: word[0].lower(), text)
    position = 0
    while match := _NAME.search(text, position):
        start, name = match.start(), _up_to_legal_form(match[0])
        position = start + len(name)
        core = without_legal_form(name)
        is_kind = re.search(r"\ban?\s$", text[max(0, start - 4) : start])
        if not (is_kind or is_legal_form(core) or core.lower() in ENGLISH_STOP_WORDS):
            yield start, name


def _up_to_legal_form(name: str) -> str:
    """An address or another party may follow with nothing between them."""
    words = list(re.finditer(r"\S+", name))
    for word, following in pairwise(words[1:]):
        if is_legal_form(word[0]) and not is_legal_form(following[0]):
            return name[: word.end()]
    return name


def _parties(opening: str) -> list[str]:
    found = []
    for between in list(_BETWEEN.finditer(RECITALS.split(opening, maxsplit=1)[0]))[:2]:
        text = RECITALS.split(opening[between.end() :][:PREAMBLE_CHARACTERS], maxsplit=1)[0]
        for start, name in _names(text):
            before = text[:start]
            is_first = not before.strip()
            if is_first or _NEXT_PARTY.search(before[-30:]):
                is_listed = is_first or before.rstrip().lower().endswith("and")
                is_described = _DESCRIBED.match(text, start + len(name)) or _BODY.search(name)
                is_named = is_listed and (is_first or is_described) and " " in name
                if is_organisation(name) or (is_named and not _NO_PERSON.search(name)):
                    found.append(name)
    # However the sentence runs, a company that is introduced in the preamble is a party.
    preamble = RECITALS.split(opening[: 2 * PREAMBLE_CHARACTERS], maxsplit=1)[0]
    for start, name in _names(preamble):
        if is_organisation(name) and _INTRODUCED.match(preamble, start + len(name)):
            found.append(name)
    return found


def _captioned(opening: str) -> list[str]:
    if not (caption := _CAPTION.search(opening)):
        return []
    line = opening[: caption.start()].rstrip(" |_-\n").rpartition("\n")[2]
    names = [name for _, name in _names(line)]
    bodies = [name for name in names if is_organisation(name)]
    return bodies[-1:] or [name for name in names if name == line.strip(" |")]


def _on_cover(opening: str, is_paged: bool) -> list[str]:
    """Those that have a line to themselves, as in a letterhead."""
    lines = opening[: COVER_CHARACTERS if is_paged else 200].split("\n")
    alone = (line.strip(" |#*") for line in lines)
    return [n for n in alone if is_organisation(n) and list(_names(n)) == [(0, n)]][:2]


def _commonest(pages: Sequence[Section]) -> list[str]:
    text = "\n".join(each.text[:COUNTED_CHARACTERS] for each in pages[:40])[:COUNTED_CHARACTERS]
    names = Counter(" ".join(name.split()) for _, name in _names(text) if is_organisation(name))
    mentions = {name: text.count(without_legal_form(name)) for name, _ in names.most_common(20)}
    best = max(mentions, key=lambda name: mentions[name] * names[name], default="")
    return [best] if best and mentions[best] >= LEAST_MENTIONS else []
