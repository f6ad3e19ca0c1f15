"""Questions about a document as a whole, which its opening answers better than any match."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePath

from assistant.quoting.candidates import Candidate, candidates_of
from ingest.document import Passage
from ingest.words import terms

MOST_DOCUMENTS = 3
ROOM = 500
"""Characters, shared among the documents."""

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


def opening_candidates(question: str, sources: Mapping[int, Passage]) -> list[Candidate]:
    """The first statements of each document that the question wants an overview of."""
    in_order = sorted(sources.items(), key=lambda item: _position(item[1]))
    meant = documents_meant(question, (passage.source for passage in sources.values()))
    chosen: list[Candidate] = []
    for source in meant:
        found = (candidates_of(n, passage) for n, passage in in_order if passage.source == source)
        room = ROOM // len(meant)
        for index, candidate in enumerate(next(filter(None, found), [])):
            room -= len(candidate.text)
            if index and (room < 0 or candidate.statements[-1].leads_in):
                break
            chosen.append(candidate)
    return chosen


def _is_table(source: str) -> bool:
    return source.lower().endswith((".csv", ".tsv", ".xlsx", ".xls", ".ods"))


def _position(passage: Passage) -> tuple[int, ...]:
    return passage.page or 0, *(passage.place.lines or passage.place.rows or (0,))[:1]
