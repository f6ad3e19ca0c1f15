"""Work out what a document is: its title, who it is from or about, its date and its tags.

What a file states of itself comes first, then what its opening shows. The properties that a program
recorded come last, since they often belong to a template or a scanner.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ingest.document import Document, DocumentIdentity, Place, Section
from ingest.identity.dating import date_of, year_in
from ingest.identity.headers import header_fields
from ingest.identity.parties import organisations_of
from ingest.identity.properties import recorded_properties
from ingest.identity.title_lines import is_borne_out, title_of
from ingest.text.decoding import clean
from ingest.text.secrets import blank_secrets

Identities = dict[str, DocumentIdentity]
"""That of a file under "", and those of the files within it by `Place.part`."""

OPENING_CHARACTERS = 3500
MOST_AUTHORS = 8
MOST_TAGS = 30
LONGEST_FIELD = 200

_UNKNOWN = DocumentIdentity()
_HASHTAG = re.compile(r"(?<!\S)#(?![0-9a-fA-F]{3,8}\b(?<=\d)|[0-9a-fA-F]{6}\b)([^\W\d_][\w/-]+)")
_CODE_SPAN = re.compile(r"`[^`\n]*`")


def identify(document: Document, path: Path, *, is_start: bool = True) -> Identities:
    """`is_start` is false for the later parts of a long file, which lack its opening."""
    stated = {**document.stated, "": document.own_statement}
    recorded = {"": recorded_properties(path, document.readers)} if is_start else {}
    has_hashtags = "markdown" in document.readers
    found = _identities(document.sections, stated, recorded, has_hashtags)
    return found if is_start else {part: each for part, each in found.items() if part}


def with_scanned(
    known: Mapping[str, DocumentIdentity], sections: Sequence[Section], scanned: Collection[Place]
) -> Identities:
    """Look again at whatever opens with one of the `scanned` pages, which OCR has now read."""
    openings = {part: each[0].place for part, each in _by_part(sections).items() if each}
    parts = [part for part, place in openings.items() if place in scanned]
    found = _identities(sections, {}, known, False) if parts else {}
    return {**known, **{part: found[part] for part in parts}}


def _identities(
    sections: Sequence[Section],
    stated: Mapping[str, DocumentIdentity],
    recorded: Mapping[str, DocumentIdentity],
    has_hashtags: bool,
) -> Identities:
    found: Identities = {}
    for part, own in _by_part(sections).items():
        identity = _first_known(_shown(own, stated.get(part, _UNKNOWN)), recorded.get(part))
        if has_hashtags:
            identity = replace(identity, tags=(*identity.tags, *_hashtags(own)))
        outer, _, name = part.rpartition(", ")
        if name.startswith("attachment ") and (carrier := found.get(outer)):
            # An attachment comes when its message does, and from the same sender.
            authors = (*carrier.authors, *identity.authors)
            identity = replace(identity, date=carrier.date or identity.date, authors=authors)
        found[part] = _fit_to_store(identity)
    return found


def _by_part(sections: Sequence[Section]) -> dict[str, list[Section]]:
    parts: dict[str, list[Section]] = {"": []}
    for section in sections:
        parts.setdefault(section.place.part or "", []).append(section)
    return parts


def _shown(sections: Sequence[Section], stated: DocumentIdentity) -> DocumentIdentity:
    if not sections or sections[0].kind == "code" or sections[0].place.rows:
        return stated  # The names and dates in data are not the file's own.
    opening = "\n".join(each.text[:OPENING_CHARACTERS] for each in sections[:30])
    opening = opening[:OPENING_CHARACTERS]
    is_paged = bool(sections[0].place.page)
    if is_paged and not is_borne_out(stated.title, opening):
        stated = replace(stated, title="")
    known = _first_known(stated, header_fields(opening))
    title = known.title or title_of(opening, is_paged=is_paged)
    return DocumentIdentity(
        title,
        known.date or date_of(opening, title, is_paged=is_paged) or year_in(title),
        known.authors or organisations_of(opening, title, sections if is_paged else ()),
        known.tags,
    )


def _first_known(first: DocumentIdentity, second: DocumentIdentity | None) -> DocumentIdentity:
    second = second or _UNKNOWN
    return DocumentIdentity(
        first.title or second.title,
        first.date or second.date,
        first.authors or second.authors,
        first.tags or second.tags,
    )


def _hashtags(sections: Sequence[Section]) -> list[str]:
    texts = (each.text for each in sections if each.kind == "prose" and "#" in each.text)
    return [tag for text in texts for tag in _HASHTAG.findall(_CODE_SPAN.sub("", text))]


def _fit_to_store(identity: DocumentIdentity) -> DocumentIdentity:
    return DocumentIdentity(
        _one_line(identity.title),
        identity.date,
        _distinct(identity.authors, MOST_AUTHORS),
        _distinct(identity.tags, MOST_TAGS),
    )


def _distinct(values: Sequence[str], most: int) -> tuple[str, ...]:
    kept: dict[str, str] = {}
    for value in filter(None, map(_one_line, list(dict.fromkeys(values))[:most])):
        kept.setdefault(value.casefold(), value)
    return tuple(kept.values())


def _one_line(text: str) -> str:
    """Blanked before it is cut, since half a secret is no longer known for one."""
    return text and blank_secrets(" ".join(clean(text).split()))[:LONGEST_FIELD]
