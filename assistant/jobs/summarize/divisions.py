"""The parts into which a reader would divide some documents: files, headings, or runs of pages."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from os.path import commonpath, relpath

from assistant.jobs.summarize.cutting import ENDS_A_SENTENCE, passage_spans
from assistant.jobs.summarize.material import Material
from assistant.tools.excerpts import excerpts
from assistant.tools.headings import Headed, branches, extent, with_paths
from assistant.tools.prefilter import Span
from ingest import DocumentIdentity, Place, Section, View
from ingest.text.language import language_of

LARGEST_SHARE = 0.25
"""A part that is more of its document than this is divided further."""
SHORTEST_RUN = 8000
"""Characters. Text without headings is divided into runs of at least this length."""
MOST_RUNS = 10


@dataclass(frozen=True)
class Stretch:
    """A passage that knows where it stands in its section's body."""

    source: str
    section: Section
    span: Span
    place: Place
    goes_on: bool
    """It begins within a sentence that a page break has cut."""

    @property
    def text(self) -> str:
        header = self.section.header
        return header + self.section.text[len(header) + self.span[0] : len(header) + self.span[1]]

    @cached_property
    def language(self) -> str:
        return language_of(self.text)


@dataclass(frozen=True, slots=True)
class Division:
    titles: tuple[str, ...]
    """There are several where short parts were joined, and none in a text without headings."""
    stretches: list[Stretch]
    about: str = ""
    """A file's own title, or a message's sender and date."""

    @property
    def size(self) -> int:
        return sum(each.span[1] - each.span[0] for each in self.stretches)

    @property
    def where(self) -> str:
        wholes = {(each.source, each.place.part, each.place.sheet) for each in self.stretches}
        return extent([each.place for each in self.stretches]) if len(wholes) == 1 else ""


def divide(material: Material, view: View) -> list[Division]:
    """Each file of a folder, or the outline of one file."""
    if len(material.texts) > 1:
        return [
            Division((name,), _stretches(document.source, sections), document.identity.title)
            for name, (document, sections) in zip(_names(material), material.texts, strict=True)
        ]
    [(document, sections)] = material.texts
    total = sum(len(section.text) for section in sections)
    members = view.identities(document.source)
    return [
        replace(run, about=_origin(members, headed[0].section.place.part))
        for title, headed in _outline(list(with_paths(_without_captions(sections))), 1, total)
        for run in _runs(title, _stretches(document.source, [h.section for h in headed]), total)
    ]


def at_most(divisions: Sequence[Division], most: int) -> list[Division]:
    """The shortest neighbours are joined first."""
    joined = list(divisions)
    sizes = [each.size for each in joined]
    while (excess := len(joined) - most) > 0:
        shortest = sorted(range(len(joined) - 1), key=lambda at: sizes[at] + sizes[at + 1])
        taken: set[int] = set()
        for at in shortest[: math.ceil(excess / 4)]:
            taken |= set() if taken & {at - 1, at + 1} else {at}
        for at in sorted(taken, reverse=True):
            one, other = joined[at : at + 2]
            joined[at : at + 2] = [
                Division(one.titles + other.titles, one.stretches + other.stretches)
            ]
            sizes[at : at + 2] = [sizes[at] + sizes[at + 1]]
    return joined


def _without_captions(sections: Sequence[Section]) -> Iterator[Section]:
    """A section that is only the heading of the next is no part of its own."""
    for section, following in pairwise(sections):
        if section.text.strip() not in following.place.headings:
            yield section
    yield sections[-1]


def _origin(members: Mapping[str, DocumentIdentity], part: str | None) -> str:
    """Who wrote a message, and when."""
    return str(replace(members[part], title="", tags=())) if part and part in members else ""


def _names(material: Material) -> list[str]:
    sources = [document.source for document, _ in material.texts]
    try:
        folder = commonpath(sources)
    except ValueError:  # They are on different drives.
        return sources
    return [relpath(source, folder) for source in sources]


def _outline(
    sections: Sequence[Headed], depth: int, total: int
) -> Iterator[tuple[str, list[Headed]]]:
    for branch in _mended(branches(sections, depth), depth):
        is_large = sum(len(each.section.text) for each in branch) > total * LARGEST_SHARE
        if is_large and any(len(each.path) > depth for each in branch):
            yield from _outline(branch, depth + 1, total)
        else:
            yield "".join(branch[0].path[:depth][-1:]), branch


def _mended(runs: list[list[Headed]], depth: int) -> list[list[Headed]]:
    """A chapter that is taken up again after one stray heading, or none, is one part."""
    mended: list[list[Headed]] = []
    for run in runs:
        title = run[0].path[depth - 1 : depth]
        if len(mended) > 1 and mended[-2][0].path[depth - 1 : depth] == title and title:
            stray = mended.pop()
            mended[-1] += stray + run
        else:
            mended.append(run)
    return mended


def _runs(title: str, stretches: list[Stretch], total: int) -> Iterator[Division]:
    whole = Division((title,) if title else (), stretches)
    count = min(whole.size // SHORTEST_RUN, MOST_RUNS * whole.size // total, len(stretches))
    is_prose = any(each.section.kind == "prose" for each in stretches)
    if count < 2 or not is_prose or whole.size <= total * LARGEST_SHARE:
        yield whole
        return
    for start, stop in pairwise(len(stretches) * run // count for run in range(count + 1)):
        yield Division(whole.titles, stretches[start:stop])


def _stretches(source: str, sections: Sequence[Section]) -> list[Stretch]:
    stretches: list[Stretch] = []
    for section in sections:
        text = section.text[len(section.header) :]
        spans = [span for span in passage_spans(section) if text[slice(*span)].strip()]
        for span, passage in zip(spans, excerpts(source, section, spans), strict=True):
            goes_on = bool(stretches) and _is_cut(stretches[-1], section)
            stretches.append(Stretch(source, section, span, passage.place, goes_on))
    return stretches


def _is_cut(before: Stretch, section: Section) -> bool:
    is_wrapped = section.place.page and before.section.kind == section.kind == "prose"
    is_same_part = before.place.headings == section.place.headings
    return bool(
        is_wrapped and is_same_part and not ENDS_A_SENTENCE.search(before.text[-20:].strip())
    )
