"""From two versions to the ranges of tokens in which they differ."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from assistant.jobs.compare.alignment import Block, Edit, heaviest_chain, joined, trim
from assistant.jobs.compare.cells import changed_cells
from assistant.jobs.compare.matching import edits_between, match
from assistant.jobs.compare.moves import find_moves
from assistant.jobs.compare.renumbering import Renumbering
from assistant.jobs.compare.typesetting import is_typesetting
from assistant.jobs.compare.verbatim import changed_code
from assistant.jobs.compare.version import Version
from ingest.text.secrets import BLANKED

DifferenceKind = Literal["words", "units", "layout", "unknown"]

CONTEXT = 3
SECRET = "A value is blanked as a secret in both documents, so ibid cannot tell if it changed."


class Difference(NamedTuple):
    edit: Edit
    kind: DifferenceKind
    """`units` are whole sentences or rows, and `layout` is no change."""
    remark: str = ""


@dataclass(slots=True)
class Differences:
    in_place: list[Difference]
    """The tokens between two of them are the same. What moved lies within them."""
    moves: dict[Edit, list[Difference]]
    renumbering: Renumbering


def find_differences(old: Version, new: Version) -> Differences:
    everything = Edit(0, len(old), 0, len(new))
    blocks, moves = _match_with_moves(old, new, everything)
    partners = array("q", [-1]) * len(old)
    for some in (blocks, *moves.values()):
        for start, other, size in some:
            partners[start : start + size] = array("q", range(other, other + size))
    renumbering = Renumbering(old, new, partners)
    # What differs, or may, though its tokens match.
    changed = changed_cells(old, new, partners) | changed_code(old, new, partners)
    remarks = {at: SECRET for at, key in enumerate(old.keys) if key == BLANKED} | changed
    tokens = sorted(remarks)
    unseen = [
        Difference(
            Edit(at, at + 1, partners[at], partners[at] + 1),
            "words" if at in changed else "unknown",
            remarks[at],
        )
        for at in tokens
    ]

    def differences(blocks: list[Block], within: Edit) -> list[Difference]:
        found = list(_judged(old, new, renumbering, blocks, within))
        for start, _, size in blocks:
            found += unseen[bisect_left(tokens, start) : bisect_left(tokens, start + size)]
        return sorted(found)

    within_moves = {move: differences(some, move) for move, some in moves.items()}
    return Differences(differences(blocks, everything), within_moves, renumbering)


def _match_with_moves(
    old: Version, new: Version, everything: Edit, pins: list[Block] | None = None
) -> tuple[list[Block], dict[Edit, list[Block]]]:
    blocks = match(old, new, everything, pins=pins)
    if not (found := find_moves(old, new, blocks)):
        return blocks, {}
    old_keys, new_keys = old.keys.copy(), new.keys.copy()
    for move in found:
        old_keys[move.old] = ["moved out"] * move.sizes[0]
        new_keys[move.new] = ["moved in"] * move.sizes[1]
    blocks = match(old, new, everything, (old_keys, new_keys))
    # One that proves to be in order with all the rest has not moved.
    firm = [block._replace(size=len(old) + 1) for block in blocks]
    chain = heaviest_chain(firm + [Block(m.old_start, m.new_start, min(m.sizes)) for m in found])
    in_order = {block[:2] for block in chain}
    moves = {move: match(old, new, move) for move in found}
    for move in found:
        if (move.old_start, move.new_start) in in_order:
            blocks += moves.pop(move)
    # Only unchanged sentences pin, so a long edited run can seem to have moved round a short one.
    if moves and pins is None:
        heaviest = heaviest_chain([*blocks, *(each for some in moves.values() for each in some)])
        if sum(each.size for each in heaviest) > sum(each.size for each in blocks):
            return _match_with_moves(old, new, everything, heaviest)
    return joined(sorted(blocks)), moves


def _judged(
    old: Version, new: Version, renumbering: Renumbering, blocks: list[Block], within: Edit
) -> Iterator[Difference]:
    edits = list(edits_between(old, new, blocks, within))
    for number, edit in enumerate(edits):
        last = edits[number - 1].old_end if number else within.old_start
        following = edits[number + 1].old_start if number + 1 < len(edits) else within.old_end
        left, right = min(edit.old_start - last, CONTEXT), min(following - edit.old_end, CONTEXT)
        around = Edit(
            edit.old_start - left, edit.old_end + right, edit.new_start - left, edit.new_end + right
        )
        if renumbering.explains(edit) or is_typesetting(old, new, edit, around):
            yield Difference(edit, "layout")
        elif _is_whole(old, edit.old) and _is_whole(new, edit.new):
            yield Difference(edit, "units")
        else:
            yield Difference(trim(old.keys, new.keys, edit)[1], "words")


def _is_whole(version: Version, span: slice) -> bool:
    return span.start == span.stop or {span.start, span.stop} <= version.unit_starts
