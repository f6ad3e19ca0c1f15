"""Compare the disk with the catalog, and say what a sync has to do.

Where ingested paths nest, the innermost decides what belongs under it.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ingest.discovery.scan import scan
from ingest.errors import IbidError
from ingest.reports import IngestReport, Problem
from ingest.store.catalog.files import FileRecord, Files, Root
from ingest.system.paths import is_under


@dataclass(slots=True)
class Changes:
    changed: dict[str, str] = field(default_factory=dict)
    """New and edited files, with their stamps."""
    gone: list[str] = field(default_factory=list)
    report: IngestReport = field(default_factory=IngestReport)


def named_roots(
    files: Files, paths: Sequence[str], include: Sequence[str], exclude: Sequence[str]
) -> list[Root]:
    """The roots to sync. Each keeps its patterns until it is given others."""
    known = {root.path: root for root in files.roots() if not root.forgotten}
    roots = [known.get(path) or Root(path) for path in paths] or list(known.values())
    if include or exclude:
        return [replace(root, include=tuple(include), exclude=tuple(exclude)) for root in roots]
    return roots


def plan_sync(files: Files, roots: Sequence[Root], *, by_name: bool) -> Changes:
    """Naming a folder brings back what was removed from it; a routine sync does not."""
    stored = {root.path: root for root in files.roots()}
    named = {root.path: root for root in roots}
    nested = {p: root for p, root in stored.items() if _nearest(p, named)}
    active: dict[str, Root] = {}
    ended = []
    for path, root in sorted((nested | named).items()):
        parent = _nearest(path, active)
        if root.forgotten:
            lapsed = by_name
        elif not parent or (by_name and path in named):
            lapsed = False
        else:
            lapsed = not os.path.lexists(path)
        if lapsed:
            ended.append(root)
        else:
            active[path] = root

    plan = Changes()
    checked = [_plan_root(files, root, active, plan) for root in active.values()]
    for root, now in zip(active.values(), checked, strict=True):
        if now is None:
            ended.append(root)
        elif now != stored.get(root.path):
            files.add_root(now)
    for root in ended:
        files.drop_root(root)
    return plan


def _nearest(path: str, roots: dict[str, Root]) -> str | None:
    """The innermost root that is the path, or holds it."""
    while path not in roots:
        if (parent := os.path.dirname(path)) == path:
            return None
        path = parent
    return path


def _plan_root(files: Files, root: Root, active: dict[str, Root], plan: Changes) -> Root | None:
    """Return the root as it now stands, or None if it was one file and that has been deleted."""
    if root.forgotten:
        return root
    known = files.under(root.path)
    if root.path in known and not os.path.lexists(root.path) and _on_its_disk(root):
        plan.gone.append(root.path)
        return None
    if known and not os.path.exists(root.path):
        raise _missing(root)
    found = scan(Path(root.path), root.include, root.exclude)
    if known and not found.files and not _on_its_disk(root):
        raise _missing(root)

    def owned(path: str) -> bool:
        return len(active) == 1 or _nearest(path, active) == root.path

    plan.report.skipped += [problem for problem in found.skipped if owned(problem.source)]
    plan.report.failed += [problem for problem in found.unreadable if owned(problem.source)]
    for path, stamp in found.files.items():
        record = known.pop(path, None)
        if not owned(path):
            continue
        if record and record.stamp == stamp:
            _count_unchanged(plan.report, path, record)
        else:
            plan.changed[path] = stamp
    plan.gone += [
        path
        for path in known
        if owned(path) and not any(is_under(path, problem.source) for problem in found.unreadable)
    ]
    return replace(root, device=_device(root.path))


def _count_unchanged(report: IngestReport, path: str, record: FileRecord) -> None:
    if record.problem is None:
        report.unchanged += 1
    else:
        (report.skipped if record.skipped else report.failed).append(Problem(path, record.problem))


def _device(path: str) -> str:
    folder = path if os.path.isdir(path) else os.path.dirname(path)
    return str(os.stat(folder).st_dev) if os.path.isdir(folder) else ""


def _on_its_disk(root: Root) -> bool:
    return _device(root.path) == root.device


def is_away(files: Files, path: str) -> bool:
    """Whether a file is missing because its whole folder is, as on an unplugged disk."""
    roots = {root.path: root for root in files.roots()}
    root = roots.get(_nearest(path, roots) or "")
    if root is None or os.path.lexists(path):
        return False
    return not _on_its_disk(root) or (root.path != path and not os.path.isdir(root.path))


def _missing(root: Root) -> IbidError:
    return IbidError(
        f"{root.path} is not there, so nothing was changed. If it is on a disk that is "
        "unplugged, plug it in; if it has gone for good, forget it with `ibid remove`."
    )
