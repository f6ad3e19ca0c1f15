"""Private folders that last no longer than their process, however it ends."""

import os
import shutil
import subprocess
import sys
import weakref
from contextlib import ExitStack

from ingest.system.locks import file_lock
from ingest.system.paths import data_folder, make_private

# Its input closes when the process that started it ends, even by a kill.
_CLEANER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], True)"
_LOCK = "in-use.lock"


class ScratchFolder:
    """Deleted by `close`, with this object, or else by a child that outlives the process."""

    def __init__(self) -> None:
        self.path = make_private(make_private(data_folder()) / "scratch") / os.urandom(8).hex()
        undo = ExitStack()
        self.close = weakref.finalize(self, undo.close)
        cleaner = [sys.executable, "-I", "-S", "-c", _CLEANER, str(self.path)]
        child = subprocess.Popen(cleaner, stdin=subprocess.PIPE, start_new_session=True)
        undo.callback(undo.enter_context(child).kill)
        undo.callback(shutil.rmtree, self.path, ignore_errors=True)
        undo.enter_context(file_lock(make_private(self.path) / _LOCK))


def delete_abandoned() -> None:
    """Delete the folders whose cleaner died with its process, as in a power cut."""
    for lock in (data_folder() / "scratch").glob(f"*/{_LOCK}"):
        with file_lock(lock, patience=0) as is_abandoned:
            pass
        if is_abandoned:
            shutil.rmtree(lock.parent, ignore_errors=True)
