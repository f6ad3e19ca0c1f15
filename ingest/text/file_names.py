"""The words by which a question may call a file."""

import re
from collections.abc import Sequence
from pathlib import PurePath

NAMED_COPIES = 10
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")


def name_of(path: str) -> str:
    """A file's name as words."""
    return _as_words(PurePath(path).stem)


def names_of(paths: Sequence[str], title: str) -> list[str]:
    """What a question may call a document: its title, its files' names, the folders next above."""
    paths = paths[:NAMED_COPIES]
    folders = [_as_words(folder) for path in paths for folder in PurePath(path).parts[-3:-1]]
    return list(dict.fromkeys([title, *map(name_of, paths), *folders]))


def _as_words(name: str) -> str:
    return _CAMEL_CASE.sub(" ", name).replace("_", " ")
