"""The versions of a product that a question asks about, and those that a passage is about."""

import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

from ingest import Passage

Version = tuple[int, ...]

_NUMBER = r"\d{1,4}(?:\.\d{1,6}){0,4}"
_DOTTED = r"(?!\d\d?\.\d\d?\.(?:19|20)\d\d\b)\d{1,4}(?:\.\d{1,6}){1,4}"  # No date.
_END = r"(?![\d%]|\.\d)"
_MARKED = re.compile(rf"(?<![^\W_])(?:v|(?:version|release)[ _-]?)({_NUMBER}){_END}", re.I)
_AFTER_NAME = re.compile(rf"(?<![^\W_])([^\W\d_]{{2,30}})[ _-]({_DOTTED}){_END}")
_CLOSING = re.compile(rf"(?<=\bin )({_DOTTED})(?=\?$)")
_ALONE = re.compile(rf"\[?v?({_DOTTED})(?:\.x)?\]?(?: +[-–(].*)?")
_NO_PRODUCT = re.compile(
    r"section|clause|article|paragraph|chapter|item|rule|note|step|table|figure|fig|exhibit"
    r"|schedule|appendix|annex|page|version|release|usd|eur|gbp|chf",
    re.IGNORECASE,
)


class VersionMention(NamedTuple):
    text: str
    number: str
    product: str
    """Empty in "version 2.1"."""

    @property
    def version(self) -> Version:
        return _parsed(self.number)


def versions_in(text: str) -> list[VersionMention]:
    """As in "version 2", "v2.1", "Tern 2.1" and a closing "in 2.1?". A product has a capital."""
    unnamed = [*_MARKED.finditer(text), *_CLOSING.finditer(text)]
    return [VersionMention(each[0], each[1], "") for each in unnamed] + [
        VersionMention(each[0], each[2], each[1].casefold())
        for each in _AFTER_NAME.finditer(text)
        if not each[1].islower() and not _NO_PRODUCT.fullmatch(each[1])
    ]


def version_heading(heading: str) -> Version:
    """That of a changelog's "2.1.0" or "[2.1.0] - 2024-03-12"; empty for any other heading."""
    found = _ALONE.fullmatch(heading) or _MARKED.match(heading)
    return _parsed(found[1]) if found else ()


def version_of(passage: Passage) -> Version:
    """The one that its headings, its title, its file's name or its folders give, if any."""
    path = PurePath(passage.source)
    names = [path.stem, *path.parts[-2:-5:-1]]
    for label in [*reversed(passage.place.headings), passage.identity.title, *names]:
        if version := version_heading(label) or next((m.version for m in versions_in(label)), ()):
            return version
    return ()


def is_among(version: Version, others: Iterable[Version]) -> bool:
    """2.1 stands for 2.1.4, and the other way round."""
    return any(other and version[: len(other)] == other[: len(version)] for other in others)


def _parsed(number: str) -> Version:
    return tuple(map(int, number.split(".")))
