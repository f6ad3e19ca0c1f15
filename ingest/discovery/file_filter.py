"""Decide whether a file or folder is read, for a scan and for a search alike.

In order of strength: ibid's own files are never read; `ibid remove` and `--exclude` keep out; an
`--include` that names something brings it in; ignore files and the defaults keep out; any other
`--include` confines. Rules and `.ibidignore` files hold however far above the root they are.
"""

import os
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import NamedTuple

from ingest.discovery import exclusions
from ingest.discovery.ignore_files import (
    GITIGNORE,
    IBIDIGNORE,
    IgnoreList,
    read_list,
    repository_at,
)
from ingest.discovery.includes import Includes
from ingest.discovery.patterns import Patterns
from ingest.discovery.root import Root
from ingest.discovery.rules import Rule, Rules
from ingest.system.paths import config_path, data_folder, resolved

_ARCHIVES = (".zip", ".tar", ".tgz", ".tbz2", ".txz", ".gz", ".bz2", ".xz")


class Folder(NamedTuple):
    """All that bears on the entries of one folder. Lists come nearest first."""

    path: str
    ignore_lists: tuple[IgnoreList, ...] = ()
    excludes: tuple[IgnoreList, ...] = ()
    includes: Includes = Includes(Rule(""), "", ())
    included: bool = True
    """Whether its files need match no `--include`."""
    obeys_git: bool = False
    """A .gitignore counts from the root down, and above it within a repository."""
    any_case: bool = False

    def without_git(self) -> "Folder":
        own = tuple(each for each in self.ignore_lists if each.name == IBIDIGNORE)
        return self._replace(ignore_lists=own)

    def patterns_within(self, name: str) -> list[str]:
        """The user's patterns, if the file is an archive: they hold for the files in it too."""
        if not name.lower().endswith(_ARCHIVES):
            return []
        lists = [*self.excludes, *self.without_git().ignore_lists]
        return [line for each in reversed(lists) for line in each.patterns.lines]


@dataclass(frozen=True, slots=True)
class _OnDisk:
    """A folder's names, without listing it."""

    folder: str

    def __contains__(self, name: object) -> bool:
        return os.path.lexists(os.path.join(self.folder, str(name)))


class FileFilter:
    """It reads each ignore file once, so make a new one for each scan or search.

    Its methods give the reason for leaving something out, or None. They raise OSError if an ignore
    file cannot be read.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._own = {resolved(data_folder()): "ibid's own data"}
        self._own[resolved(config_path())] = "ibid's own settings"
        self._folders: dict[tuple[str | None, str], Folder] = {}

    def why_not_entry(
        self, folder: Folder, name: str, is_folder: bool, beside: Container[str]
    ) -> str | None:
        if reason := self._why_ruled_out(folder, name, is_folder):
            return reason
        if not (folder.includes.names and folder.includes.ask_for(name)):
            reason = _why_not_by_default(folder, name, is_folder, beside)
        elif name.lower() not in folder.includes.names:  # A glob does not undo the user's own list.
            reason = _why_ignored(folder.without_git(), name, is_folder)
        if reason:
            return reason
        if is_folder or folder.included or folder.includes.list.matches(folder.path, name, False):
            return None
        return "does not match --include"

    def why_not_under(self, root: str, path: str) -> str | None:
        """What a scan of `root` would say of the path, or of a folder on the way to it."""
        if path == root:
            return None if os.path.isdir(root) else self._why_not_named_file(root)
        parent, name = os.path.split(path)
        if parent != root and (reason := self.why_not_under(root, parent)):
            return reason
        folder, is_folder = self.folder(root, parent), os.path.isdir(path)
        reason = self.why_not_entry(folder, name, is_folder, _OnDisk(parent))
        return reason or (why_not_inside(folder, name, _OnDisk(path)) if is_folder else None)

    def why_kept_out(self, path: str, below: str | None = None) -> str | None:
        """What the user has said against the path, or a folder between it and `below`.

        The defaults and Git's lists do not count, and the path need not be there.
        """
        parent, name = os.path.split(path)
        if not name or path == below:
            return None
        folder, is_folder = self.folder(None, parent), not os.path.isfile(path)
        return (
            self.why_kept_out(parent, below)
            or self._why_ruled_out(folder, name, is_folder)
            or _why_ignored(folder.without_git(), name, is_folder)
        )

    def is_excluded(self, path: str) -> bool:
        """Whether an `--exclude` matches the path or a folder above it."""
        parent, name = os.path.split(path)
        lists = self.folder(None, parent).excludes if name else ()
        is_folder = not os.path.isfile(path)
        return bool(lists) and (
            any(each.matches(parent, name, is_folder) for each in lists) or self.is_excluded(parent)
        )

    def why_not_kept(self, root: Root, path: str) -> str | None:
        """Why a file that was read under the root, or the root itself, would not be read now."""
        if not root.overrides and (reason := self.why_kept_out(root.path)):
            return reason
        if os.path.exists(path):
            return self.why_not_under(root.path, path)
        return self.why_kept_out(path, root.path)

    def patterns_within(self, root: str, path: str) -> list[str]:
        parent, name = os.path.split(path)
        if path != root:
            return self.folder(root, parent).patterns_within(name)
        folder, own = self.folder(None, parent), self.rules.at(path) or Rule(path)
        excludes = (_excludes_of(own, parent), *folder.excludes)
        return folder._replace(excludes=excludes).patterns_within(name)

    def folder(self, root: str | None, path: str) -> Folder:
        """A folder as a scan of `root` reaches it or, with None, as one that lies above a root."""
        if (root, path) not in self._folders:
            parent = os.path.dirname(path)
            outer = Folder("")
            if parent != path:
                outer = self.folder(None if path == root else root, parent)
            if path == root:
                lists = tuple(each for each in outer.ignore_lists if not _yields_to(each, root))
                outer = Folder("", lists, outer.excludes, obeys_git=True, any_case=outer.any_case)
            self._folders[root, path] = self.enter(outer, path, _OnDisk(path))
        return self._folders[root, path]

    def enter(self, outer: Folder, path: str, names: Container[str]) -> Folder:
        _, lists, excludes, includes, included, obeys_git, any_case = outer
        included = included or includes.list.matches(outer.path, os.path.basename(path), True)
        if ".git" in names:
            repository = repository_at(path)
            lists, obeys_git, any_case = lists + repository.lists, True, repository.any_case
        if obeys_git and GITIGNORE in names:
            lists = read_list(path, Path(path, GITIGNORE), GITIGNORE, any_case) + lists
        if IBIDIGNORE in names:
            lists = read_list(path, Path(path, IBIDIGNORE), IBIDIGNORE, True) + lists
        # .ibidignore has the last word, however far above a .gitignore it is.
        lists = tuple(sorted(lists, key=lambda each: each.name != IBIDIGNORE))
        if rule := self.rules.at(path):
            excludes = (_excludes_of(rule, path), *excludes)
            if rule.include:
                includes = Includes(rule, path, lists)
                included = not includes.confines
        return Folder(path, lists, excludes, includes, included, obeys_git, any_case)

    def _why_ruled_out(self, folder: Folder, name: str, is_folder: bool) -> str | None:
        path = os.path.join(folder.path, name)
        if (rule := self.rules.at(path)) and rule.removed:
            return "removed with `ibid remove`"
        if any(each.matches(folder.path, name, is_folder) for each in folder.excludes):
            return "matches --exclude"
        return self._own.get(path)

    def _why_not_named_file(self, path: str) -> str | None:
        """A file that is named may be hidden or ignored, but not a secret."""
        parent, name = os.path.split(path)
        rule = self.rules.at(path) or Rule(path)
        if _excludes_of(rule, parent).matches(parent, name, False):
            return "matches --exclude"
        is_asked_for = Includes(rule, parent, ()).ask_for(name)
        return self._own.get(path) or (None if is_asked_for else exclusions.why_not_file(name))


def why_not_inside(outer: Folder, name: str, names: Container[str]) -> str | None:
    """Judge a folder by what it holds."""
    is_left_out = exclusions.holds_dependencies(names) and not outer.includes.ask_for(name)
    return exclusions.DEPENDENCIES if is_left_out else None


def _why_not_by_default(
    folder: Folder, name: str, is_folder: bool, beside: Container[str]
) -> str | None:
    if name.startswith("."):
        return exclusions.HIDDEN
    if reason := _why_ignored(folder, name, is_folder):
        return reason
    return exclusions.why_not_folder(name, beside) if is_folder else exclusions.why_not_file(name)


def _why_ignored(folder: Folder, name: str, is_folder: bool) -> str | None:
    for each in folder.ignore_lists:
        if pattern := each.last_match(folder.path, name, is_folder):
            is_included = pattern.strip("/").lower() in folder.includes.names - {"*", "**"}
            return None if pattern.startswith("!") or is_included else f"named in {each.name}"
    return None


def _excludes_of(rule: Rule, folder: str) -> IgnoreList:
    patterns = Patterns(map(rule.relative, rule.exclude), any_case=True)
    return IgnoreList.at(folder, "--exclude", patterns)


def _yields_to(above: IgnoreList, root: str) -> bool:
    """Git's lists say nothing of a root that they ignore, or all of whose content they ignore."""
    chain = [PurePath(root, "any name"), PurePath(root), *PurePath(root).parents]
    inside = (path for path in chain if len(str(path)) > above.base)
    return above.name != IBIDIGNORE and any(
        above.matches(str(path.parent), path.name, True) for path in inside
    )
