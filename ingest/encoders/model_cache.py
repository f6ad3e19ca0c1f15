"""Model names, and the cache in which prepared models live."""

import hashlib
import shutil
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


def _folder(name: str) -> Path:
    label = f"{Path(name).name}-{fingerprint(name)}-{_PREPARED_FORMAT}"
    return cache_folder() / "models" / label


def is_downloaded(name: str) -> bool:
    return name.startswith(SERVED_PREFIXES) or _folder(name).is_dir()


def prepared(name: str) -> Path:
    """The model's folder in the cache. Only the first call ever uses the network."""
    folder = _folder(name)
    if not folder.is_dir():
        from ingest.encoders.conversion import prepare

        folder.parent.mkdir(parents=True, exist_ok=True)
        with file_lock(folder.parent / "preparing.lock"):
            if not folder.is_dir():
                draft = folder.parent / "draft"
                shutil.rmtree(draft, ignore_errors=True)
                prepare(name, REVISIONS.get(name), draft)
                draft.rename(folder)
    return folder
