"""Find the places at which a secret is worth looking for, in one pass for any number of words."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hyperscan import Database


def find_clues(text: str, clues: tuple[str, ...]) -> list[tuple[int, int]]:
    """The offset and the index of each clue, in any letter case. Clues are ASCII."""
    found: list[tuple[int, int]] = []

    def keep(index: int, _start: int, end: int, _flags: int, _context: object) -> None:
        found.append((end - len(clues[index]), index))

    database = _compiled(clues)
    data = text.encode("ascii", "replace")  # A byte for each character, so that offsets agree.
    database.scan(data, keep, scratch=database.scratch.clone())  # Threads cannot share one.
    return sorted(found)


@cache
def _compiled(clues: tuple[str, ...]) -> "Database":
    import hyperscan

    database = hyperscan.Database()
    words, indexes = [clue.encode() for clue in clues], list(range(len(clues)))
    database.compile(words, indexes, flags=hyperscan.HS_FLAG_CASELESS, literal=True)
    return database
