"""The fields by which front matter and header lines say what a document is."""

import re
from collections.abc import Mapping, Sequence

from ingest.document import DocumentIdentity
from ingest.text.dates import read_date

_SPELLINGS = {
    "title": "title, subject, titel, betreff, titre, objet, título, asunto",
    "date": "date, created, published, pubdate, sent, datum, fecha",
    "authors": "author, authors, from, by, creator, autor, von, auteur",
    "tags": "tags, tag, keywords, categories, category",
}
_FIELDS = {each: name for name, spellings in _SPELLINGS.items() for each in spellings.split(", ")}
_ISO = re.compile(r"[12]\d{3}(?:-(?:0[1-9]|1[0-2]))?")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def field_named(label: str) -> str | None:
    """The field of DocumentIdentity for which a label stands."""
    return _FIELDS.get(label.strip().lower())


def identity_from(fields: Mapping[str, Sequence[str]]) -> DocumentIdentity:
    authors = (each.replace('"', "").strip() for each in fields.get("authors", ()))
    tags = (tag for each in fields.get("tags", ()) for tag in re.split(r"[,;]|\s#", each))
    return DocumentIdentity(
        ", ".join(fields.get("title", ())),
        next(filter(None, map(iso_date, fields.get("date", ()))), ""),
        tuple(each for each in authors if each[:1].isalpha() or "@" in each),
        tuple(filter(None, (tag.strip(" #") for tag in tags))),
    )


def iso_date(text: str) -> str:
    """A day, month or year in ISO form, or "". Of 03/04/2024 only the year is certain."""
    text = text.strip()
    if _ISO.fullmatch(text):
        return text
    if not (parsed := read_date(text[:10] if _ISO_DAY.match(text) else text)):
        return ""
    days = {day[:10] for day in parsed if day}
    return days.pop() if len(days) == 1 else days.pop()[:4]
