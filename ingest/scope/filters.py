"""Conditions on what a document is: its date, who it is from, its tags and its type."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

from ingest.document import DocumentIdentity
from ingest.errors import IbidError

_DAYS_AGO = {"today": 0, "yesterday": 1}
_WORD = re.compile(r"[^\W_]+")
_Values = str | Iterable[str] | None


@dataclass(frozen=True, slots=True)
class Filter:
    """A document must meet each field that is set, and one of a field's values is enough."""

    since: str = ""
    until: str = ""
    """Like `since`, a day, month or year in ISO form, all of which is included."""
    by: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    types: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        since: str | date | None = None,
        until: str | date | None = None,
        by: _Values = None,
        tags: _Values = None,
        types: _Values = None,
    ) -> Self:
        """From values as people type them. Raises IbidError for one that cannot be meant."""
        first, last = _iso(since), _iso(until)
        if first and last and first[: len(last)] > last:
            raise IbidError(f"No date is both since {first} and until {last}.")
        extensions = tuple(each.lower() for each in _listed(types, "*."))
        return cls(first, last, _listed(by, ""), _listed(tags, "#"), extensions)

    def __bool__(self) -> bool:
        return bool(self.since or self.until or self.by or self.tags or self.types)

    def __str__(self) -> str:
        labels = {"by": self.by, "tagged": self.tags, "of type": self.types}
        words = [f"{label} {' or '.join(values)}" for label, values in labels.items() if values]
        if self.since and self.since == self.until:
            return ", ".join([*words, f"dated {self.since}"])
        ends = [self.since and f"from {self.since}", self.until and f"up to {self.until}"]
        words += [f"dated {' '.join(filter(None, ends))}"] if any(ends) else []
        return ", ".join(words)

    def passes(self, identity: DocumentIdentity, name: str) -> bool:
        """`name` is the file's. A document with no date is in no period."""
        return (
            (not self.types or name.lower().endswith(tuple(f".{each}" for each in self.types)))
            and (not (self.since or self.until) or self._overlaps(identity.date))
            and (not self.by or any(_is_by(n, a) for n in self.by for a in identity.authors))
            and (not self.tags or any(_is_under(t, o) for t in self.tags for o in identity.tags))
        )

    def _overlaps(self, period: str) -> bool:
        is_late_enough = period >= self.since[: len(period)]
        return bool(period) and is_late_enough and period[: len(self.until)] <= self.until


def _is_by(name: str, author: str) -> bool:
    """Whole words in any order, so that "Ines" is not found in "Business"."""
    if "@" in name:
        return bool(re.search(rf"(?:^|[ <]|(?=@)){re.escape(name)}(?![\w.-])", author, re.I))
    return set(_WORD.findall(_folded(name))) <= set(_WORD.findall(_folded(author)))


def _is_under(wanted: str, tag: str) -> bool:
    """The tag "work" holds "work/budget"."""
    return f"{_folded(tag)}/".startswith(f"{_folded(wanted)}/")


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _listed(values: _Values, marks: str) -> tuple[str, ...]:
    given = [values] if isinstance(values, str) else list(values or ())
    if empty := [each for each in given if not any(map(str.isalnum, each))]:
        raise IbidError(f"{empty[0]!r} is no name, tag or type by which to choose documents.")
    return tuple(each.strip().lstrip(marks) for each in given)


def _iso(written: str | date | None) -> str:
    if written is None:
        return ""
    from ingest.text.metadata import iso_date

    text = str(written).strip().lower()
    if text in _DAYS_AGO:
        return str(date.today() - timedelta(_DAYS_AGO[text]))
    found = iso_date(text) or iso_date(f"1 {text}")[:7]
    if not found or (len(found) == 4 and found != text):  # 03/04/2024 has two readings.
        raise IbidError(f"{written!r} is not a clear date. Write 2024, 2024-03 or 2024-03-15.")
    return found
