"""Model names, and the cache in which prepared models live."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

from ingest.encoders.model_names import REVISIONS
from ingest.errors import IbidError
from ingest.system.locks import file_lock
from ingest.system.paths import cache_folder

SERVED_PREFIXES = ("openai/", "ollama/", "compatible/")
_PREPARED_FORMAT = 3
# Collections of catalog format 1 hold this revision's vectors under the model's name alone.
_IMPLIED_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


def canonical(name: str) -> str:
    """A folder as its absolute path; any other name as it is."""
    folder = Path(name).expanduser()
    if (folder / "config.json").is_file():
        return str(folder.resolve())
    if folder.is_absolute() or name.startswith("."):
        raise IbidError(f"There is no model in the folder {name}.")
    return name


def fingerprint(name: str) -> str:
    """Differs whenever the vectors would: a folder's weights can be replaced under its name."""
    weights = Path(name) / "model.safetensors"
    if weights.is_absolute() and weights.is_file():
        status = weights.stat()
        name = f"{name} {status.st_size} {status.st_mtime_ns}"
    elif (revision := REVISIONS.get(name, _IMPLIED_REVISION)) != _IMPLIED_REVISION:
        name = f"{name} {revision}"
    return hashlib.sha256(name.encode()).hexdigest()[:16]


def _label(name: str) -> str:
    return f"{Path(name).name}-{fingerprint(name)}-{_PREPARED_FORMAT}"


def _folder(label: str) -> Path:
    return cache_folder() / "models" / label


def is_downloaded(name: str) -> bool:
    return name.startswith(SERVED_PREFIXES) or _folder(_label(name)).is_dir()


def prepared(name: str) -> Path:
    """The model's folder in the cache. Only the first call ever uses the network."""

    def write(target: Path) -> None:
        from ingest.encoders.conversion import prepare

        prepare(name, REVISIONS.get(name), target)

    return written_once(_label(name), write)


def written_once(label: str, write: Callable[[Path], None]) -> Path:
    """A folder of the cache, which `write` creates if no process has yet. It is never half made."""
    folder = _folder(label)
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with file_lock(_folder(f"{label}.lock")):
            if not folder.is_dir():
                draft = _folder(f"{label}.draft")
                shutil.rmtree(draft, ignore_errors=True)
                write(draft)
                draft.rename(folder)
    return folder
