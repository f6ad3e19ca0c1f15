"""What a passage is indexed as: its own words, with what a reader would know from around it."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from ingest.store.texts import StoredPassage

NAMED_COPIES = 10
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")


def context_of(passage: StoredPassage) -> str:
    """The title and the headings above the passage."""
    place = passage.section_place
    labels = dict.fromkeys(filter(None, [passage.title, place.sheet, *place.headings]))
    return " - ".join(labels)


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


def without_table_figures(text: str) -> str:
    """Rows of figures are most of a report's tokens, and mean little to a model that reads prose.

    Keyword search still finds them.
    """
    lines = []
    for line in text.split("\n"):
        words = line.split()
        kept = [word for word in words if any(map(str.isalpha, word))]
        is_row = len(words) - len(kept) >= 2 and not any(map(str.isalpha, "".join(words[-2:])))
        lines.append(" ".join(kept) if is_row else line)
    return "\n".join(filter(None, lines)) or text


def embedded_text(passage: StoredPassage) -> str:
    """The file's name is left out, so that a move or a copy embeds nothing."""
    lead = passage.lead if passage.line else ""
    parts = [context_of(passage), lead, without_table_figures(passage.text)]
    return " ".join(" ".join(parts).split())
