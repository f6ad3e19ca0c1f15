"""A document as a tree of headings: to list them, and to find the text under one."""

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from assistant.errors import ToolError
from ingest import Place, Section

MOST_LISTED = 150
"""Deeper levels are left out of a longer outline."""
_SUGGESTED = 5

_NUMBER = re.compile(r"(?:§|[^\W\d]+\.?(?= ))? ?(\d+(?:\.\d+)*|[ivxlc]+\b)")


@dataclass(frozen=True, slots=True)
class Headed:
    """A section, with all that it stands under: its message or sheet, and then its headings."""

    path: tuple[str, ...]
    section: Section


def with_paths(sections: Iterable[Section]) -> Iterator[Headed]:
    above: tuple[str, ...] = ()
    chapters: dict[tuple[str | None, str], tuple[str, ...]] = {}
    for section in sections:
        place, headings = section.place, section.place.headings
        # A PDF's sections keep only their innermost headings.
        if place.page and len(headings) > 2 and headings[0] in above:
            headings = above[: above.index(headings[0])] + headings
        above = headings
        # Where the type does not show that 3.2 is under 3, the numbers do.
        if number := headings and _NUMBER.match(_plain(headings[0])):
            chapter, _, below = number[1].partition(".")
            if below:
                headings = chapters.get((place.part, chapter), ()) + headings
            else:
                chapters[place.part, chapter] = headings[:1]
        part = None if re.fullmatch(r"cell \d+", place.part or "") else place.part
        yield Headed(tuple(filter(None, [part, place.sheet, *headings])), section)


def branches(sections: Sequence[Headed], depth: int) -> list[list[Headed]]:
    """The runs of sections that share their headings down to this depth, which counts from 1."""
    return [list(run) for _, run in groupby(sections, lambda each: each.path[:depth])]


def extent(places: Sequence[Place]) -> str:
    """From the first of these places to the last, as "pages 3-5". Empty if nothing is numbered."""
    for unit in ("page", "slide", "line", "row"):
        values = (
            getattr(place, unit, None) or getattr(place, f"{unit}s", None) for place in places
        )
        numbers = [
            n for each in values if each for n in (each if isinstance(each, tuple) else [each])
        ]
        if numbers:
            first, last = min(numbers), max(numbers)
            return f"{unit} {first}" if first == last else f"{unit}s {first}-{last}"
    return ""


def under_heading(sections: Iterable[Section], name: str | None) -> Iterable[Section]:
    """The sections under the headings that a name means, or all if there is no name."""
    if not (name and name.strip()):
        return sections
    return [each.section for each in _under(list(with_paths(sections)), name)]


def contents(sections: Iterable[Section], name: str | None = None) -> str:
    """An indented list of the headings, of all the document or under one of them."""
    headed = list(with_paths(sections))
    headed = _under(headed, name) if name and name.strip() else headed
    if not (entries := list(_entries(headed, 1))):
        return f"It has no headings ({_facts(headed)})."
    depths = sorted(depth for depth, _ in entries)
    deepest = depths[MOST_LISTED] - 1 if len(depths) > MOST_LISTED else depths[-1]
    # A title alone is no outline.
    deepest = max(deepest, depths[min(2, len(depths) - 1)])
    lines = [f"{'  ' * (depth - 1)}- {line}" for depth, line in entries if depth <= deepest]
    if hidden := len(entries) - len(lines):
        lines.append(f"({hidden:,} deeper headings are left out. Name a section to see its own.)")
    return "\n".join(lines)


def _entries(sections: Sequence[Headed], depth: int) -> Iterator[tuple[int, str]]:
    for branch in branches(sections, depth):
        if len(path := branch[0].path) >= depth:
            yield depth, f"{path[depth - 1]} ({_facts(branch)})"
            yield from _entries(branch, depth + 1)


def _facts(sections: Sequence[Headed]) -> str:
    characters = sum(len(each.section.text) for each in sections)
    where = extent([each.section.place for each in sections])
    return ", ".join(filter(None, [where, f"{characters:,} characters"]))


def _under(sections: Sequence[Headed], name: str) -> list[Headed]:
    """A whole heading comes before a number, and that before some words. "A > B" is B under A."""
    wanted = _plain(name)
    number = _NUMBER.fullmatch(wanted)
    headings = dict.fromkeys(heading for each in sections for heading in each.path)
    for fits in (
        lambda heading: heading == wanted,
        lambda heading: number and _is_numbered(heading, number[1]),
        lambda heading: not number and re.search(rf"(?<![a-z\d]){re.escape(wanted)}", heading),
    ):
        if meant := {heading for heading in headings if fits(_plain(heading))}:
            return [each for each in sections if meant.intersection(each.path)]
    outer, _, inner = name.partition(">")
    if outer.strip() and inner.strip():
        return _under(_under(sections, outer), inner)
    similar = difflib.get_close_matches(name, headings, _SUGGESTED)
    hint = f"Similar: {'; '.join(similar)}." if similar else "See outline."
    raise ToolError(
        f"No heading is called {name.strip()!r}. {hint if headings else 'It has none.'}"
    )


def _plain(heading: str) -> str:
    return " ".join(heading.casefold().split()).strip("#.: ")


def _is_numbered(heading: str, number: str) -> bool:
    """Section 2 holds 2.1, and not 21."""
    own = _NUMBER.match(heading)
    return bool(own and f"{own[1]}.".startswith(f"{number}."))
