"""What the user has said about a path: `--include`, `--exclude` or `ibid remove`."""

import os
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import NamedTuple, Self

from ingest.system.paths import is_under

_SAMPLED_ENTRIES = 16


class PathMarks(NamedTuple):
    """What tells a file or folder again after it is renamed or moved."""

    inode: int = 0
    marks: tuple[int, ...] = ()
    """Hashes of its name, size and time or, for a folder, of those of its first entries."""

    @classmethod
    def of(cls, path: str) -> "PathMarks":
        """Empty if the path cannot be looked at."""
        with suppress(OSError):
            names = sorted(os.listdir(path))[:_SAMPLED_ENTRIES] if os.path.isdir(path) else []
            members = [os.path.join(path, name) for name in names] or [path]
            marks = [
                zlib.crc32(os.fsencode(mark))
                for member in members
                for status in [os.lstat(member)]
                for mark in (os.path.basename(member), f"{status.st_size}:{status.st_mtime_ns}")
            ]
            return cls(os.lstat(path).st_ino, tuple(marks))
        return cls()

    def is_now(self, path: str) -> bool:
        """An inode is soon used again, so some marks must agree too; on another disk, most."""
        other = PathMarks.of(path)
        share = sum(mark in other.marks for mark in self.marks) / max(len(self.marks), 1)
        return share >= 0.25 if self.inode == other.inode else share > 0.5


@dataclass(frozen=True, slots=True)
class Rule:
    """It holds for all that is below its path, until the user undoes it by name."""

    path: str
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    removed: bool = False
    path_marks: PathMarks = PathMarks()  # noqa: RUF009

    @property
    def is_empty(self) -> bool:
        return not (self.include or self.exclude or self.removed)

    def adding(self, include: Sequence[str], exclude: Sequence[str]) -> Self:
        """With more patterns. An `include` that repeats an earlier `exclude` only undoes that."""
        include, exclude = _as_typed(include, self.path), _as_typed(exclude, self.path)
        undone = set(map(self._bare, include)) & set(map(self._bare, self.exclude))

        def kept(patterns: Iterable[str]) -> list[str]:
            return [pattern for pattern in patterns if self._bare(pattern) not in undone]

        return replace(
            self,
            include=tuple(dict.fromkeys([*self.include, *kept(include)])),
            exclude=(*(old for old in kept(self.exclude) if old not in exclude), *exclude),
        )

    def joined(self, other: "Rule") -> Self:
        return replace(
            self,
            include=tuple(dict.fromkeys(self.include + other.include)),
            exclude=tuple(dict.fromkeys(self.exclude + other.exclude)),
            removed=self.removed or other.removed,
        )

    def relative(self, pattern: str) -> str:
        """The pattern from this folder. People also type it as a path that runs through it."""
        steps = pattern.replace(os.sep, "/").strip()
        parts = PurePath(self.path).as_posix().split("/")
        rest = steps.removeprefix("./").replace("../", "")
        if not os.path.lexists(os.path.join(self.path, rest.strip("/").partition("/")[0])):
            for start in range(len(parts)):
                prefix = "/".join(parts[start:]) + "/"
                if rest.startswith(prefix) and rest != prefix:
                    return "/" + rest.removeprefix(prefix)
        return steps[1:] if steps.startswith("./") else steps

    def _bare(self, pattern: str) -> str:
        return self.relative(pattern).strip("/").lower()


def _as_typed(patterns: Sequence[str], root: str) -> list[str]:
    """With each path that leads from the working folder into the root made relative to the root."""
    result = []
    for pattern in patterns:
        typed = os.path.realpath(os.path.expanduser(pattern))
        is_path = "/" in pattern.replace(os.sep, "/").rstrip("/") and typed != root
        if is_path and is_under(typed, root) and os.path.isdir(os.path.dirname(typed)):
            pattern = "/" + PurePath(typed).relative_to(root).as_posix()
        result.append(pattern)
    return result


class Rules:
    """A collection's rules. One whose path has gone is looked for under other names."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.by_path = {rule.path: rule for rule in rules}
        self.moves: dict[str, str] = {}
        """The new path of each that was found to have moved, by its old one."""
        self._lost: dict[int | str, list[Rule]] = {}

    def look_for_moves(self) -> None:
        for rule in self.by_path.values():
            if rule.path_marks.marks and not os.path.lexists(rule.path):
                for clue in (rule.path_marks.inode, os.path.basename(rule.path)):
                    self._lost.setdefault(clue, []).append(rule)

    def at(self, path: str) -> Rule | None:
        if self._lost:
            with suppress(OSError):
                for clue in (os.lstat(path).st_ino, os.path.basename(path)):
                    for lost in self._lost.get(clue, ()):
                        if lost.path not in self.moves and lost.path_marks.is_now(path):
                            self.moves |= self.copy(lost.path, path)
        return self.by_path.get(path)

    def copy(self, old: str, new: str) -> dict[str, str]:
        """Give `new` the rules at and below `old`. They stay there too, in case it comes back."""
        paths = {p: new + p.removeprefix(old) for p in self.by_path if is_under(p, old)}
        for source, target in paths.items():
            rule = self.by_path[source] = replace(self.by_path[source], path_marks=PathMarks())
            self.by_path[target] = self.by_path.get(target, Rule(target)).joined(rule)
        return paths
