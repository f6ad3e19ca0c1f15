"""Match what a person calls a file to the files that there are."""

import unicodedata
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePath

from ingest.system.paths import is_under, resolved


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", PurePath(path).as_posix().casefold())


def matching(name: str, sources: Sequence[str]) -> list[str]:
    """The first of these that matches anything: a path, a path's end, a folder, a stem, a glob."""
    if not name.strip() or "\0" in name:
        return []
    path = resolved(name) if not name.startswith("~") or name.startswith("~/") else name
    if exact := [source for source in sources if is_under(source, path)]:
        return exact
    tail = "/" + _folded(name).lstrip("/")
    rules: list[Callable[[str], bool]] = [
        lambda source: source.endswith(tail),
        lambda source: source.rpartition(".")[0].endswith(tail),
        lambda source: f"{tail}/" in source,
        lambda source: fnmatchcase(source, f"*{tail}"),
    ]
    folded = {source: _folded(source) for source in sources}
    found = ([source for source in sources if rule(folded[source])] for rule in rules)
    return next(filter(None, found), [])
