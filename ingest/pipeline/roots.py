"""Keep the roots and rules in step with what the user names, and with moves and links on disk."""

import os
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ingest.discovery.file_filter import FileFilter
from ingest.discovery.root import Presence, Root, SyncRequest
from ingest.discovery.rules import PathMarks, Rule, Rules
from ingest.errors import IbidError
from ingest.reports import IngestReport, Problem
from ingest.store.catalog import Catalog
from ingest.system.disks import device_of, mount_points_above
from ingest.system.paths import at_innermost, innermost, is_under, resolved
from ingest.view import GONE


class RootEditor:
    """Changes are made in memory, under the text lock, and `save` commits them together."""

    def __init__(self, catalog: Catalog, report: IngestReport) -> None:
        self.roots = catalog.roots.by_path()
        self._rules = catalog.roots.rules()
        self.filter = FileFilter(self._rules)
        self._catalog = catalog
        self._report = report
        self._forgotten: set[str] = set()

    def settle(self, request: SyncRequest) -> list[str]:
        """Carry out the request's naming, and return the paths to scan."""
        self._follow_links()
        spelt = [(each, resolved(each)) for each in request.paths]
        paths = sorted({path for _, path in spelt})
        if request.purpose == "keep":
            self._add_patterns(paths or self._kept(), request)
            for spelling, path in spelt:
                self._keep(path, spelling)
        elif request.is_one_off:
            for path in paths:
                self._visit(path, is_named=request.purpose == "visit")
        for root in list(self.roots.values()):
            if root.overrides and root.presence is Presence.HERE:
                self._set(root, overrides=bool(self.filter.why_kept_out(root.path)))
            if root.one_off and self._is_reached_from_above(root):
                del self.roots[root.path]
        self.forget_lapsed()
        named = set(paths)
        wanted = [path for path in self._kept() if not named or innermost(path, named)]
        if request.is_one_off:
            wanted += [path for path in paths if self.root_of(path)]
        return sorted(set(wanted))

    def forget_lapsed(self) -> None:
        for root in list(self.roots.values()):
            if root.has_lapsed():
                self._forget(root)

    def remove(self, path: str) -> None:
        for root in list(self.roots.values()):
            if is_under(root.path, path):
                del self.roots[root.path]
        self._forgotten.update(self._catalog.files.under(path))
        self._rules.by_path[path] = replace(self._rule(path), removed=True)

    def scanned(self, root: Root, mount_points: Sequence[str]) -> None:
        """`mount_points` are those within it that are mounted, or whose files are still missing."""
        every = sorted({*mount_points_above(root.path), *mount_points})
        self._set(root, device=device_of(root.path), mount_points=tuple(every), seen=time.time())

    def root_of(self, path: str) -> Root | None:
        return at_innermost(path, self.roots)

    def forget_files(self, root: Root) -> list[str]:
        files = [p for p in self._catalog.files.under(root.path) if self.root_of(p) is root]
        self._forgotten.update(files)
        return files

    def save(self) -> list[str]:
        """Return the files that lost their root. The caller drops them in the same transaction."""
        for old, new in self._rules.moves.items():
            if root := self.roots.get(old):
                self._forget_moved(root, new)
        said = [path for path, rule in self._rules.by_path.items() if not rule.is_empty]
        paths = {*self.roots, *said}
        rules = [self._marked(self._rule(path)) for path in sorted(paths)]
        self._catalog.roots.replace_all(self.roots.values(), rules)
        return sorted(self._forgotten)

    def _follow_links(self) -> None:
        """A root that was named by a link is whatever the link leads to."""
        for root in list(self.roots.values()):
            targets = root.targets()
            for spelling, target in targets.items():
                if target != root.path and not root.one_off:
                    self._rules.copy(root.path, target)
                    self._set(self._spelt(target, spelling), one_off=False)
            if staying := tuple(each for each in targets if targets[each] == root.path):
                self._set(root, spellings=staying)
            else:
                self._forget(root)
                self._say(root, f"gave way to {target}, where its link now leads")

    def _add_patterns(self, paths: Sequence[str], request: SyncRequest) -> None:
        if not (request.include or request.exclude):
            return
        for path in paths:
            self._rules.by_path[path] = self._rule(path).adding(request.include, request.exclude)
        self.filter = FileFilter(self._rules)
        # The later word wins, also over a folder within that was ingested by name.
        latest = FileFilter(Rules(Rule(path).adding((), request.exclude) for path in paths))
        for root in list(self.roots.values()):
            if root.overrides and latest.is_excluded(root.path):
                self._set(root, overrides=False)

    def _keep(self, path: str, spelling: str) -> None:
        if not os.path.exists(path) and path not in self.roots:
            return  # It is part of a root, whose scan will find it gone.
        self._rules.by_path[path] = replace(self._rule(path), removed=False)
        root = self._spelt(path, spelling)
        self._set(root, one_off=False, overrides=bool(self.filter.why_kept_out(path)))

    def _visit(self, path: str, is_named: bool) -> None:
        root = self.root_of(path)
        if root and not self.filter.why_not_kept(root, path):
            if root.one_off:
                self._set(root, seen=time.time())
            return
        reason = self.filter.why_kept_out(path)
        if reason and not is_named:
            raise IbidError(f"{path} is now kept out ({reason}). Name what to use with --from.")
        if os.path.exists(path):
            self._set(Root(path), one_off=True, overrides=bool(reason), seen=time.time())

    def _is_reached_from_above(self, root: Root) -> bool:
        parent = os.path.dirname(root.path)
        outer = self.root_of(parent) if parent != root.path else None
        if not outer or outer.has_lapsed() or not os.path.exists(root.path):
            return False
        return not self.filter.why_not_kept(outer, root.path)

    def _forget_moved(self, root: Root, new: str) -> None:
        """One that is only out of reach keeps its files: what was found may be a backup of it."""
        if root.presence is Presence.GONE:
            self.forget_files(root)
            self._report.missing = [
                p for p in self._report.missing if p != Problem(root.path, GONE)
            ]
            self._say(root, f"has moved to {new}")

    def _forget(self, root: Root) -> None:
        self.forget_files(root)
        del self.roots[root.path]

    def _say(self, root: Root, what: str) -> None:
        if not root.one_off:
            self._report.missing.append(Problem(root.path, what))

    def _spelt(self, path: str, spelling: str) -> Root:
        root = self.roots.get(path) or Root(path, seen=time.time())
        earlier = (root.spellings or (path,)) if path in self.roots and not root.one_off else ()
        return replace(root, spellings=tuple(dict.fromkeys([*earlier, spelling])))

    def _kept(self) -> list[str]:
        return [path for path, root in self.roots.items() if not root.one_off]

    def _set(self, root: Root, **fields: Any) -> None:
        self.roots[root.path] = replace(root, **fields)

    def _rule(self, path: str) -> Rule:
        return self._rules.at(path) or Rule(path)

    def _marked(self, rule: Rule) -> Rule:
        root = self.roots.get(rule.path)
        is_here = root.presence is Presence.HERE if root else os.path.lexists(rule.path)
        return replace(rule, path_marks=PathMarks.of(rule.path)) if is_here else rule
