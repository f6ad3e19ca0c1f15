"""Follow changes to the ingested folders."""

import os
from collections.abc import Iterator, Sequence

import watchfiles

from ingest.pipeline import Syncer
from ingest.pipeline.changes import named_roots
from ingest.reports import IngestReport, OnProgress
from ingest.system.paths import is_under

_FIRST_LOOK_MILLISECONDS = 500


def watch(syncer: Syncer, paths: Sequence[str], on_progress: OnProgress) -> Iterator[IngestReport]:
    """Yield a report for each sync that changed something."""
    roots = named_roots(syncer.catalog.files, paths, (), ())
    own_data = str(syncer.catalog.folder.resolve())

    def matters(change: watchfiles.Change, path: str) -> bool:
        return not is_under(path, own_data) and any(is_under(path, root.path) for root in roots)

    # Editors save by replacing a file, which would end a watch on the file itself.
    folders = {r.path if os.path.isdir(r.path) else os.path.dirname(r.path) for r in roots}
    batches = watchfiles.watch(
        *folders,
        watch_filter=matters,
        rust_timeout=_FIRST_LOOK_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    failed = set(syncer.catalog.files.failures())
    for number, changes in enumerate(batches):
        # The first look finds what changed during the ingest, before the watch began.
        if changes or number == 0:
            present = [
                r for r in roots if os.path.exists(r.path) or syncer.catalog.files.under(r.path)
            ]
            report = syncer.sync(present, False, False, on_progress)
            if report.added or report.updated or report.removed or set(report.failed) - failed:
                yield report
            failed = set(report.failed)
