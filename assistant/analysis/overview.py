"""Questions about a document as a whole, which its opening answers better than any match."""

import re
from collections.abc import Iterable
from datetime import date
from pathlib import PurePath

from assistant.analysis.question_filters import filters_in, without_filters
from assistant.analysis.word_overlap import abridged
from ingest import DocumentIdentity, Filter
from ingest.text.terms import terms

MOST_DOCUMENTS = 3
MOST_WRITINGS = 8

_OVERVIEW = re.compile(
    r"""\b(?: summari[sz]e | summary | overview | gist | tl;?dr | (?:main|key)\ (?:point|topic)s?
        | about(?=\W*$) | what(?:['’]s|\ is)\ (?:in\b|this(?=\W*$))
        | worum\ geht\ es | zusammenfassung | de\ quoi\ (?:ça\ )?parle | de\ qué\ (?:se\ )?trata
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_FILLING = "give please brief briefly short quick all document doc file folder text paper pdf"
_OWN_WRITING = re.compile(r"\bI\s+(?:wr[io]te|noted?|do|work)", re.IGNORECASE)
_LISTING = "show list tell get got receive say said anything since"


def wants_overview(question: str) -> bool:
    return bool(_OVERVIEW.search(question))


def writings_meant(question: str) -> list[Filter]:
    """The readings of a question that gives nothing but a filter: "What did I write yesterday?"."""
    if not (readings := list(filters_in(question := abridged(question), date.today()))):
        return []
    rest = terms(_OVERVIEW.sub(" ", without_filters(question)), "english")
    return readings if set(rest) <= set(terms(f"{_FILLING} {_LISTING}", "english")) else []


def may_be_writing(question: str, identity: DocumentIdentity) -> bool:
    """ibid does not know its user's address, so no mail counts as what "I" wrote."""
    is_mail = any("@" in author for author in identity.authors)
    return not (is_mail and _OWN_WRITING.search(question))


def documents_meant(question: str, sources: Iterable[str]) -> list[str]:
    """Those whose name has every other word of the question. Any more make it a search."""
    rest = set(terms(_OVERVIEW.sub(" ", question), "english")) - set(terms(_FILLING, "english"))
    named = (s for s in dict.fromkeys(sources) if rest <= set(terms(PurePath(s).name, "english")))
    return sorted(named, key=_is_table)[:MOST_DOCUMENTS] if wants_overview(question) else []


def _is_table(source: str) -> bool:
    return source.lower().endswith((".csv", ".tsv", ".xlsx", ".xls", ".ods"))
