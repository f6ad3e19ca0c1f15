"""A record of an index's files as its last finished write left them.

Neither tantivy nor Chroma checks its files, and damaged ones can give wrong results or crash the
process. Whatever breaks the seal (a kill in mid-write, a lost or altered file) means a rebuild.
"""

import glob
import json
import os
from pathlib import Path
from typing import Any


class Seal:
    def __init__(self, folder: Path, *patterns: str) -> None:
        self._folder = folder
        self._patterns = patterns
        self._file = folder / "seal"

    def _files(self) -> dict[str, list[int]]:
        return {
            name: [status.st_size, status.st_mtime_ns]
            for pattern in self._patterns
            for name in glob.iglob(pattern, root_dir=self._folder)
            for status in [os.stat(os.path.join(self._folder, name))]
        }

    def close(self, state: dict[str, Any]) -> None:
        self._file.write_text(json.dumps([state, self._files()]))

    def open(self) -> None:
        """Call before writing to the index."""
        self._file.unlink(missing_ok=True)

    def state(self) -> dict[str, Any]:
        """What `close` was given, or nothing if the seal is broken."""
        try:
            state, files = json.loads(self._file.read_bytes())
        except (OSError, ValueError):
            return {}
        return dict(state) if files == self._files() else {}


def chroma_seal(collection_folder: Path) -> Seal:
    return Seal(collection_folder / "chroma", "*/chroma.sqlite3", "*/*.npy", "*/*/*")
