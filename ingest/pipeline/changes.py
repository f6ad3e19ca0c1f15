"""Compare the disk with the catalog, and say which files to read and which to drop."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from ingest.discovery.file_filter import FileFilter
from ingest.discovery.root import Presence, Root, SyncRequest
from ingest.discovery.scan import FolderScan, scan, stamp
from ingest.errors import IbidError
from ingest.pipeline.roots import RootEditor
from ingest.readers import versions
from ingest.reports import IngestReport, Problem
from ingest.store.catalog import Catalog
from ingest.store.catalog.files import FileRecord
from ingest.system.paths import at_innermost, innermost, is_under
from ingest.view import GONE, OUT_OF_REACH


@dataclass(slots=True)
class Changes:
    to_read: dict[str, str] = field(default_factory=dict)
    """Files that are new or edited, or whose reader has improved, with their stamps."""
    to_drop: list[str] = field(default_factory=list)
    """Files that have gone, or are now kept out."""

    def __bool__(self) -> bool:
        return bool(self.to_read or self.to_drop)


def find_changes(
    catalog: Catalog, editor: RootEditor, request: SyncRequest, report: IngestReport
) -> Changes:
    """Scan what the request names, and count in the report what needs no work."""
    changes = Changes()
    paths = editor.settle(request)
    for path in paths:
        if not (root := editor.root_of(path)):
            continue
        if (
            path != root.path
            and editor.root_of(innermost(os.path.dirname(path), paths) or "") is root
        ):
            continue  # A wider scan covers it.
        known = {p: r for p, r in catalog.files.under(path).items() if editor.root_of(p) is root}
        if root.presence is Presence.GONE:
            changes.to_drop += known
            report.missing += [Problem(root.path, GONE)] * bool(known)
            continue
        found = _scan(editor, root, path)
        report.skipped += found.skipped
        report.failed += found.unreadable
        for file, now in found.files.items():
            record = known.pop(file, None)
            if not record or record.stamp != now or _is_worth_rereading(catalog, record):
                changes.to_read[file] = now
            elif record.problem is None:
                report.unchanged += 1
            else:
                problems = report.skipped if record.skipped else report.failed
                problems.append(Problem(file, record.problem))
        away = _out_of_reach(editor.filter, root, known, found)
        changes.to_drop += known.keys() - away
        _note_disks(editor, root, path, found, away, report)
    return changes


def changes_in(catalog: Catalog, sources: Iterable[str]) -> Changes:
    """How some stored files differ from the catalog, with no scan."""
    roots, file_filter = catalog.roots.by_path(), FileFilter(catalog.roots.rules())
    changes = Changes()
    for path in sources:
        record, root = catalog.files.get(path), at_innermost(path, roots)
        if not (record and root):
            continue
        presence = root.presence_of(path)
        try:
            if presence is Presence.GONE or file_filter.why_not_kept(root, path):
                changes.to_drop.append(path)
            elif presence is Presence.HERE:
                now = stamp(os.stat(path), file_filter.patterns_within(root.path, path))
                if now != record.stamp:
                    changes.to_read[path] = now
        except FileNotFoundError:
            changes.to_drop.append(path)
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}"
            raise IbidError(f"Could not tell whether {path} is kept out ({cause}).") from None
    return changes


def _scan(editor: RootEditor, root: Root, path: str) -> FolderScan:
    if root.presence is not Presence.HERE or not os.path.lexists(path):
        return FolderScan()
    if not root.overrides and (reason := editor.filter.why_kept_out(root.path)):
        return FolderScan(skipped=[Problem(path, reason)])
    return scan(path, editor.filter, root.path, editor.roots)


def _is_worth_rereading(catalog: Catalog, record: FileRecord) -> bool:
    if record.edition >= versions.edition():
        return False
    if record.problem or not record.content:
        return True
    return bool(versions.outdated(catalog.texts.readers(record.content)))


def _out_of_reach(
    file_filter: FileFilter, root: Root, unseen: Iterable[str], found: FolderScan
) -> set[str]:
    """Those of the files that a scan did not find which are not known to be gone or kept out."""
    unreadable = {problem.source for problem in found.unreadable}
    return {
        path
        for path in unseen
        if innermost(path, unreadable)
        or (
            root.presence_of(path) is Presence.OUT_OF_REACH
            and not file_filter.why_not_kept(root, path)
        )
    }


def _note_disks(
    editor: RootEditor,
    root: Root,
    path: str,
    found: FolderScan,
    away: set[str],
    report: IngestReport,
) -> None:
    if root.presence is Presence.OUT_OF_REACH:
        report.missing.append(Problem(root.path, OUT_OF_REACH))
        return
    unmounted = [each for each in root.unmounted() if any(is_under(file, each) for file in away)]
    report.missing += [Problem(each, OUT_OF_REACH) for each in unmounted]
    unscanned = [
        each for each in root.mount_points if path != root.path and not is_under(each, path)
    ]
    editor.scanned(root, [*found.mount_points, *unmounted, *unscanned])
