"""Match what a person calls a file to the files that there are."""

import unicodedata
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

from ingest.store.files import is_under


def resolved(path: str | Path) -> str:
    """The one spelling under which a path is stored."""
    return str(Path(path).expanduser().resolve())


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", PurePath(path).as_posix().casefold())


def matching(name: str, sources: Sequence[str]) -> list[str]:
    """The first of these that matches anything: a path, a path's end, a folder, a stem, a glob."""
    if not name.strip() or "\0" in name:
        return []
    path = resolved(name) if not name.startswith("~") or name.startswith("~/") else name
    if exact := [source for source in sources if is_under(source, path)]:
        return exact
    ending = "/" + _folded(name).lstrip("/")
    rules: list[Callable[[str], bool]] = [
        lambda source: source.endswith(ending),
        lambda source: source.rpartition(".")[0].endswith(ending),
        lambda source: f"{ending}/" in source,
        lambda source: fnmatchcase(source, f"*{ending}"),
    ]
    folded = {source: _folded(source) for source in sources}
    found = ([source for source in sources if rule(folded[source])] for rule in rules)
    return next(filter(None, found), [])
