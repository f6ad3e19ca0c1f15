"""Show a picture that ibid drew in the desktop's viewer. A document itself is never opened."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import typer

from ingest.system.writing import write_whole

KEPT_SECONDS = 600
"""A viewer does not say when it has read its file, and some close if the file goes."""

_CLEANER = "import shutil, sys, time; time.sleep(float(sys.argv[2])); shutil.rmtree(sys.argv[1])"


def has_screen() -> bool:
    if sys.platform in ("darwin", "win32"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def show_picture(png: bytes) -> Path | None:
    """It lies in a folder that only the user can enter, which a child process deletes.

    None if there is no viewer.
    """
    folder = tempfile.mkdtemp(prefix="ibid-page-")
    cleaner = [sys.executable, "-I", "-S", "-c", _CLEANER, folder, str(KEPT_SECONDS)]
    nothing = subprocess.DEVNULL
    subprocess.Popen(
        cleaner,
        stdin=nothing,
        stdout=nothing,
        stderr=nothing,
        cwd=tempfile.gettempdir(),
        start_new_session=True,
    )
    write_whole(path := Path(folder, "page.png"), png, mode=0o600)
    if typer.launch(str(path)):
        path.unlink()
        return None
    return path
