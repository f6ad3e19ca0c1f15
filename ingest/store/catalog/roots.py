"""The catalog's record of the paths that it follows, and of the user's rules about paths."""

import json
from collections.abc import Iterable

from ingest.discovery.root import Root
from ingest.discovery.rules import PathMarks, Rule, Rules
from ingest.store.catalog.database import CatalogDatabase
from ingest.system.database import listed


class Roots:
    def __init__(self, database: CatalogDatabase) -> None:
        self._database = database

    def by_path(self) -> dict[str, Root]:
        rows = self._database.rows("SELECT * FROM roots ORDER BY path")
        return {
            path: Root(
                path, bool(once), bool(overrides), _tuple(names), device, _tuple(mounts), seen
            )
            for path, once, overrides, names, device, mounts, seen in rows
        }

    def rules(self) -> Rules:
        """They follow a path that has been moved or renamed."""
        rules = Rules(
            Rule(path, _tuple(include), _tuple(exclude), bool(removed), PathMarks(inode, (*marks,)))
            for path, include, exclude, removed, path_marks in self._database.rows(
                "SELECT * FROM rules"
            )
            for inode, marks in [json.loads(path_marks)]
        )
        rules.look_for_moves()
        return rules

    def replace_all(self, roots: Iterable[Root], rules: Iterable[Rule]) -> None:
        root_rows = [
            (
                r.path,
                r.one_off,
                r.overrides,
                listed(r.spellings),
                r.device,
                listed(r.mount_points),
                r.seen,
            )
            for r in roots
        ]
        rule_rows = [
            (r.path, listed(r.include), listed(r.exclude), r.removed, json.dumps(r.path_marks))
            for r in rules
        ]
        with self._database.transaction():
            self._database.rows("DELETE FROM roots")
            self._database.rows("DELETE FROM rules")
            self._database.run_many("INSERT INTO roots VALUES (?, ?, ?, ?, ?, ?, ?)", root_rows)
            self._database.run_many("INSERT INTO rules VALUES (?, ?, ?, ?, ?)", rule_rows)


def _tuple(stored: str) -> tuple[str, ...]:
    return tuple(json.loads(stored))
