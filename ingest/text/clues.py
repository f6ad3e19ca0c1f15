"""Find where any of some words stand in a text, so that slower checks are made only there."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from ingest.text.decoding import beyond_ascii

if TYPE_CHECKING:
    from hyperscan import Database


def find_clues(text: str, clues: tuple[str, ...]) -> list[tuple[int, int]]:
    """The offset and the index of each clue, in any letter case and in the text's order."""
    found = [] if text.isascii() else list(_find_beyond_ascii(text, clues))

    def keep(index: int, _start: int, end: int, _flags: int, _context: object) -> None:
        found.append((end - len(clues[index]), index))

    database = _ascii_database(clues)
    data = text.encode("ascii", "replace")  # A byte for each character, so that offsets agree.
    database.scan(data, keep, scratch=database.scratch.clone())  # Threads cannot share one.
    return sorted(found)


@cache
def _ascii_database(clues: tuple[str, ...]) -> "Database":
    """It finds all of its words in one pass."""
    import hyperscan

    words = {index: clue.encode() for index, clue in enumerate(clues) if clue.isascii()}
    database = hyperscan.Database()
    database.compile([*words.values()], [*words], flags=hyperscan.HS_FLAG_CASELESS, literal=True)
    return database


def _find_beyond_ascii(text: str, clues: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    others = {index: clue.lower() for index, clue in enumerate(clues) if not clue.isascii()}
    letters = beyond_ascii(text).lower() if others else ""
    if others := {index: clue for index, clue in others.items() if beyond_ascii(clue) in letters}:
        lowered = text.replace("İ", "i").lower()  # The one letter that is longer in lower case.
        for index, clue in others.items():
            offset = -1
            while (offset := lowered.find(clue, offset + 1)) >= 0:
                yield offset, index
