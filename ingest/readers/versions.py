"""Which version of each reader read a file, so that a better reader mends old collections."""

from collections.abc import Iterable

VERSIONS = {"all": 2, "ocr": 2, "pdf": 2}
"""Raise a reader's version when it would read some file better. The next ingest reads those again.

The keys are those of `formats.READERS`, and one that is not listed is at 1. `all` stands for what
every file goes through: decoding, blanking secrets and chunking. Only `ocr` repeats OCR.
"""


def edition() -> int:
    """Grows whenever any version does."""
    return 1 + sum(version - 1 for version in VERSIONS.values())


def signature(readers: Iterable[str]) -> str:
    """The readers with their present versions, as in "all:2 pdf:1"."""
    return " ".join(f"{name}:{VERSIONS.get(name, 1)}" for name in ["all", *sorted(readers)])


def outdated(stored: str) -> set[str]:
    """The readers in a signature that have improved since. A later release's are left alone."""
    versions = (each.split(":") for each in stored.split())
    return {name for name, version in versions if int(version) < VERSIONS.get(name, 1)}
