"""Write a file whole or not at all."""

import os
import shutil
from functools import partial
from pathlib import Path


def write_whole(target: Path, content: bytes, mode: int = 0o666) -> None:
    """A failure leaves the old content, and so does any hard link to it.

    `mode` is for a new file. One that exists keeps its own.
    """
    draft = target.with_name(f".{os.urandom(16).hex()}.part")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
