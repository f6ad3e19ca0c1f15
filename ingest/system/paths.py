"""Where user data and downloads live, and how paths are spelt and compared."""

import os
from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def data_folder() -> Path:
    """Collections, conversations and notes. `IBID_HOME` moves it."""
    home = os.environ.get("IBID_HOME")
    return Path(home).expanduser().absolute() if home else user_data_path("ibid", appauthor=False)


def cache_folder() -> Path:
    """Models and vocabularies, all of which can be fetched again."""
    return user_cache_path("ibid", appauthor=False)


def make_private(folder: Path) -> Path:
    """Create a folder that only its owner can enter."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


def resolved(path: str | Path) -> str:
    """The one spelling under which a path is stored."""
    return str(Path(path).expanduser().resolve())


Paths = Iterable[str | Path] | str | Path


def resolved_paths(paths: Paths) -> list[str]:
    return [resolved(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
