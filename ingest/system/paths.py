"""Where user data and downloads live, and how paths are spelt and compared."""

import os
from collections.abc import Container, Iterable, Mapping
from pathlib import Path, PurePath
from typing import TypeVar

from platformdirs import user_cache_path, user_config_path, user_data_path

from ingest.system.portability import as_spelt_on_disk

Paths = Iterable[str | Path] | str | Path
Value = TypeVar("Value")


def data_folder() -> Path:
    """Collections, conversations and notes. `IBID_HOME` moves it."""
    home = os.environ.get("IBID_HOME")
    return Path(home).expanduser().absolute() if home else user_data_path("ibid", appauthor=False)


def cache_folder() -> Path:
    """Models and vocabularies, all of which can be fetched again."""
    return user_cache_path("ibid", appauthor=False)


def config_path() -> Path:
    """The user's settings. `IBID_CONFIG` names another file."""
    chosen = os.environ.get("IBID_CONFIG")
    default = user_config_path("ibid", appauthor=False) / "config.toml"
    return Path(chosen).expanduser().absolute() if chosen else default


def make_private(folder: Path) -> Path:
    """Create a folder that only its owner can enter."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


def innermost(path: str, folders: Container[str]) -> str | None:
    """The deepest of the folders that is the path, or holds it."""
    while path not in folders:
        if (parent := os.path.dirname(path)) == path:
            return None
        path = parent
    return path


def at_innermost(path: str, by_folder: Mapping[str, Value]) -> Value | None:
    """What stands at the deepest folder that is the path or holds it, such as a file's root."""
    return by_folder.get(innermost(path, by_folder) or "")


def resolved(path: str | Path) -> str:
    """The one spelling under which a path is stored."""
    return str(as_spelt_on_disk(Path(path).expanduser().resolve()))


def listed_paths(paths: Paths) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]


def resolved_paths(paths: Paths) -> list[str]:
    return [resolved(path) for path in listed_paths(paths)]


def tail_of(path: str) -> str:
    """What a model is told of a path. It names the file, and keeps the rest on this machine."""
    return "/".join(PurePath(path).parts[-2:])
