"""Gather what `ibid status` says of a collection."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ingest.discovery.root import Presence
from ingest.reports import Problem, Status
from ingest.store.catalog import Catalog
from ingest.view import View


def status_of(catalog: Catalog, view: View, empty: Status) -> Status:
    roots = [
        root for root in catalog.roots.by_path().values() if root.presence is not Presence.GONE
    ]
    documents, pages = view.totals()
    return replace(
        empty,
        paths=[root.path for root in roots if not root.one_off],
        one_off=[root.path for root in roots if root.one_off],
        documents=documents,
        pages=pages,
        passages=view.count_passages(),
        awaiting_vectors=len(view.awaiting_vectors()),
        awaiting_ocr=len(view.awaiting_ocr()),
        failed=view.failures(),
        without_text=view.without_text(),
        missing=view.missing(),
        kept_out=list(_rules_in_words(catalog)),
        disk_bytes=_disk_bytes(catalog.folder),
    )


def _rules_in_words(catalog: Catalog) -> Iterator[Problem]:
    for path, rule in catalog.roots.rules().by_path.items():
        said = ["removed"] * rule.removed
        said += [f"--include {shlex.quote(pattern)}" for pattern in rule.include]
        said += [f"--exclude {shlex.quote(pattern)}" for pattern in rule.exclude]
        if said and Path(path).exists():
            yield Problem(path, ", ".join(said))


def _disk_bytes(folder: Path) -> int:
    total = 0
    for file in folder.rglob("*"):
        with suppress(OSError):  # An ingest may be replacing it.
            total += file.stat().st_size if file.is_file() else 0
    return total
