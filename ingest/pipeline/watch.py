"""Wait for changes to the ingested folders."""

import os
import time
from collections.abc import Iterator, Sequence

import watchfiles

from ingest.store.stores import Stores
from ingest.system.paths import data_folder, innermost, resolved, resolved_paths

_LOOK_SECONDS = 0.5


def changes_under(stores: Stores, paths: Sequence[str]) -> Iterator[None]:
    """Yield whenever a sync is due, until the collection is deleted.

    The roots are looked up again and again, since another terminal may add or remove one, and a
    folder may be swapped, unplugged or reached by a link that is repointed.
    """
    while not stores.is_deleted():
        watched = _watched(stores, paths)
        for is_due in _events(stores, watched):
            if stores.is_deleted() or _watched(stores, paths) != watched:
                break
            if is_due:
                yield


def _watched(stores: Stores, paths: Sequence[str]) -> dict[str, object]:
    """The roots, each with what tells the folder that is there from one that takes its place."""
    named = set(resolved_paths(paths))
    return {
        target: (_inode(target), root.unmounted())
        for root in stores.catalog.roots.by_path().values()
        for target in root.targets().values()
        if not root.one_off and (not named or innermost(target, named))
    }


def _inode(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _events(stores: Stores, roots: dict[str, object]) -> Iterator[bool]:
    """Whether anything has changed, at each look. The first covers what came before the watch."""
    own_data = {resolved(data_folder()), resolved(stores.catalog.folder)}
    # Editors save by replacing a file, which would end a watch on the file itself.
    present = filter(os.path.exists, roots)
    folders = {path if os.path.isdir(path) else os.path.dirname(path) for path in present}
    if not folders:
        yield True
        while True:
            time.sleep(_LOOK_SECONDS)
            yield False
    batches = watchfiles.watch(
        *folders,
        watch_filter=lambda _, path: bool(innermost(path, roots)) and not innermost(path, own_data),
        rust_timeout=int(_LOOK_SECONDS * 1000),
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, changes in enumerate(batches):
        # A folder that is deleted and made again may get the same inode, but not the same watch.
        if any(path in folders for kind, path in changes if kind is not watchfiles.Change.modified):
            return
        yield bool(changes) or number == 0
