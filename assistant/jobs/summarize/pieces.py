"""Text as a model is shown it, with citation numbers that count from 1 in every request.

Neither places nor the numbers of other requests are in it, so the same words always make the same
request, whose reply can be kept.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, takewhile
from operator import eq
from pathlib import PurePath

from assistant.citations import find_marks
from assistant.citations.markers import written
from assistant.jobs.summarize.packing import pack
from assistant.util.tokens import Count
from ingest import Passage

MARK = "\0"
MARK_TOKENS = 3

_OWN_REFERENCE = re.compile(r"(?<!\w)\[(\d[\d,; –-]*)\]")

Label = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Piece:
    """A passage, or a model's notes on several."""

    label: Label
    """Lines that say where it is from. Those that it shares with the piece before are not shown."""
    text: str
    """With a MARK for each of `cites`."""
    cites: tuple[int, ...]
    """Positions in the list of all passages."""
    covers: range
    """The passages that it stands for."""


def piece_of(passage: Passage, header: str, position: int) -> Piece:
    """A document's own references, as "[12]", must not pass for citation numbers."""
    path, place = PurePath(passage.source), passage.place
    lines = (
        f"Folder: {path.parent.name}",
        f"File: {path.name}",
        ", ".join(filter(None, [place.part, place.sheet and f"sheet {place.sheet}"])),
        header.strip(),
        passage.text[len(header) :].strip(),
    )
    *label, text = (_OWN_REFERENCE.sub(r"(\1)", line.replace(MARK, " ")) for line in lines)
    return Piece(tuple(label), f"{MARK} {text}", (position,), range(position, position + 1))


def notes_on(pieces: Sequence[Piece], reply: str) -> Piece:
    """A reply to `shown(pieces)`. A number that the request did not hold is dropped."""
    positions = numbered(pieces)
    cites: list[int] = []

    def keep(numbers: Sequence[int]) -> str:
        known = [positions[number] for number in numbers if number in positions]
        cites.extend(known)
        return MARK * len(known)

    text = with_marks(reply.replace(MARK, " "), keep)
    first, last = pieces[0], pieces[-1]
    label = first.label[:2] if first.label[:2] == last.label[:2] else ("Several files:",)
    return Piece(label, text, tuple(cites), range(first.covers.start, last.covers.stop))


def with_marks(text: str, rewrite: Callable[[Sequence[int]], str]) -> str:
    """The text with something else for each of its citation marks."""
    kept: list[str] = []
    done = 0
    for mark in find_marks(text):
        kept += text[done : mark.start], rewrite(mark.numbers)
        done = mark.end
    return "".join([*kept, text[done:]])


def numbered(pieces: Sequence[Piece]) -> dict[int, int]:
    """The position of the passage behind each number of a request."""
    return dict(enumerate(dict.fromkeys(cited for piece in pieces for cited in piece.cites), 1))


def shown(pieces: Sequence[Piece]) -> str:
    numbers = {position: number for number, position in numbered(pieces).items()}
    marks = (written([numbers[cited]]) for piece in pieces for cited in piece.cites)
    text = "\n\n".join(
        _new_lines(piece.label, before) + piece.text
        for before, piece in zip([(), *(each.label for each in pieces)], pieces, strict=False)
    )
    return re.sub(MARK, lambda _: next(marks), text)


def in_parts(pieces: Sequence[Piece], room: int, count: Count) -> list[Sequence[Piece]]:
    """Runs that each fit in `room` tokens. They end with a folder or a file where they can."""
    changes = [(a.label, b.label) for a, b in pairwise([pieces[0], *pieces])]
    labels = [count(_new_lines(label, before)) for before, label in changes]
    sizes = (count(piece.text) + MARK_TOKENS * len(piece.cites) for piece in pieces)
    ends = [0, *accumulate(size + label for size, label in zip(sizes, labels, strict=True))]

    def fits(start: int, stop: int) -> bool:
        opening = count(_new_lines(pieces[start].label, ())) - labels[start]
        return opening + ends[stop] - ends[start] <= room

    strengths = [
        (max(2 - _shared(*change), 0), piece.text)
        for change, piece in zip(changes, pieces, strict=True)
    ]
    return [pieces[group] for group in pack(strengths, fits)]


def _shared(one: Label, other: Label) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, one, other)))


def _new_lines(label: Label, before: Label) -> str:
    return "".join(f"{line}\n" for line in label[_shared(label, before) :] if line)
