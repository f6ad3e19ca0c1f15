"""Questions about a document as a whole, which its opening answers better than any match."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from ingest.text.terms import terms

MOST_DOCUMENTS = 3

_OVERVIEW = re.compile(
    r"""\b(?: summari[sz]e | summary | overview | gist | tl;?dr | (?:main|key)\ (?:point|topic)s?
        | about(?=\W*$) | what(?:['’]s|\ is)\ (?:in\b|this(?=\W*$))
        | worum\ geht\ es | zusammenfassung | de\ quoi\ (?:ça\ )?parle | de\ qué\ (?:se\ )?trata
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_FILLING = "give please brief briefly short quick all document doc file folder text paper pdf"


def wants_overview(question: str) -> bool:
    return bool(_OVERVIEW.search(question))


def documents_meant(question: str, sources: Iterable[str]) -> list[str]:
    """Those whose name has every other word of the question. Any more make it a search."""
    rest = set(terms(_OVERVIEW.sub(" ", question), "english")) - set(terms(_FILLING, "english"))
    named = (s for s in dict.fromkeys(sources) if rest <= set(terms(PurePath(s).name, "english")))
    return sorted(named, key=_is_table)[:MOST_DOCUMENTS] if wants_overview(question) else []


def _is_table(source: str) -> bool:
    return source.lower().endswith((".csv", ".tsv", ".xlsx", ".xls", ".ods"))
