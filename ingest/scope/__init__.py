"""What a question may see. Search, tools, MCP and a saved conversation all take this one value."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from ingest.scope.filters import Filter
from ingest.system.paths import Paths, innermost, resolved_paths


@dataclass(frozen=True)
class Scope:
    """By default, all that was ingested into the collection and has not been kept out since."""

    collection: str = "default"
    paths: tuple[str, ...] = ()
    """What was named with `--from`, resolved. Only so is a one-off folder seen."""
    within: tuple[str, ...] | None = None
    """Files and folders to which it has been narrowed. None is no narrowing."""
    filters: tuple[Filter, ...] = ()
    """A document, or a message of a mailbox, must pass them all."""

    @property
    def bounds(self) -> tuple[str, ...] | None:
        """The files and folders outside which it sees nothing; None if there are no such limits."""
        return (self.paths or None) if self.within is None else self.within

    def narrowed(self, paths: Paths) -> Self:
        """The part of it in these files and folders, if any are given. It never widens."""
        if not (wanted := set(resolved_paths(paths))):
            return self
        inside = {path for path in wanted if self.holds(path)}
        around = {bound for bound in self.bounds or () if innermost(bound, wanted)}
        return replace(self, within=tuple(sorted(inside | around)))

    def filtered(self, condition: Filter) -> Self:
        """The part of it that passes this filter too. It never widens."""
        is_new = condition and condition not in self.filters
        return replace(self, filters=(*self.filters, condition)) if is_new else self

    @property
    def filters_in_words(self) -> str:
        return ", ".join(map(str, self.filters))

    def holds(self, path: str) -> bool:
        return self.bounds is None or innermost(path, self._bounds) is not None

    @cached_property
    def _bounds(self) -> frozenset[str]:
        return frozenset(self.bounds or ())
