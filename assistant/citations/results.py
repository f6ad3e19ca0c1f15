"""What the citation check finds."""

from dataclasses import dataclass

from ingest import Passage


@dataclass(frozen=True, slots=True)
class Citation:
    number: int
    passage: Passage
    span: tuple[int, int]
    """Where in the passage's text the best support for the claim stands."""

    @property
    def quote(self) -> str:
        return self.passage.text[self.span[0] : self.span[1]]


@dataclass(frozen=True, slots=True)
class Unsupported:
    sentence: str
    """Exactly as in the answer, with its citation marks."""
    span: tuple[int, int]
    """Where it stands in the answer."""
    reason: str
    """Such as "42% is not in [2]"."""


@dataclass(frozen=True, slots=True)
class Checked:
    citations: tuple[Citation, ...] = ()
    """One for each source that exists, in the order of first mention."""
    unsupported: tuple[Unsupported, ...] = ()
