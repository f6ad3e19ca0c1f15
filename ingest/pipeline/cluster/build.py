"""What tells one installation of ibid from another that might read a file differently."""

import hashlib
from contextlib import suppress
from importlib import metadata
from pathlib import Path

Build = dict[str, str]

_CODE = "ibid"
_PACKAGE = Path(__file__).parents[2]
_READING_LIBRARIES = (
    *("chardet", "compressed-rtf", "firecrawl-anydoc", "liteparse", "markdown-it-py", "olefile"),
    *("pypdf", "pypdfium2", "rapidocr", "selectolax", "sentencex", "tokenizers", "xlrd"),
)
"""Not ONNX Runtime or OpenCV, since no one version of those suits every system."""


def installed_build() -> Build:
    """A hash of the code, which changes far more often than its version, and the libraries."""
    code = hashlib.sha256()
    for name in sorted(file.relative_to(_PACKAGE).as_posix() for file in _PACKAGE.rglob("*.py")):
        code.update(f"{name}\0{(_PACKAGE / name).read_text('utf-8')}\0".encode())
    build = {_CODE: code.hexdigest()[:12]}
    for library in _READING_LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            build[library] = metadata.version(library)
    return build


def difference(theirs: Build, ours: Build) -> str:
    """It completes "the worker ...", and is empty if they are the same."""
    if theirs.get(_CODE) != ours[_CODE]:
        return "has another version of ibid"
    for library in _READING_LIBRARIES:
        if (has := theirs.get(library)) != (wanted := ours.get(library)):
            return f"has {library} {has or 'missing'} where this machine has {wanted or 'none'}"
    return ""
