"""The words by which a question may call a file."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import PurePath

from ingest.document import DocumentIdentity

NAMED_COPIES = 10
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_DAY = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?!\d)")


def name_of(path: str) -> str:
    """A file's name as words."""
    return _as_words(PurePath(path).stem)


def names_of(paths: Sequence[str], title: str) -> list[str]:
    """What a question may call a document: its title, its files' names, the folders next above."""
    paths = paths[:NAMED_COPIES]
    folders = [_as_words(folder) for path in paths for folder in PurePath(path).parts[-3:-1]]
    return list(dict.fromkeys([title, *map(name_of, paths), *folders]))


def dated_by_name(identity: DocumentIdentity, path: str) -> DocumentIdentity:
    """A daily note has its date only in its name, which is not stored since copies differ in it."""
    if not identity.date and (day := _DAY.search(PurePath(path).name)):
        with suppress(ValueError):
            return replace(identity, date=str(date(int(day[1]), int(day[3]), int(day[4]))))
    return identity


def _as_words(name: str) -> str:
    return _CAMEL_CASE.sub(" ", name).replace("_", " ")
