"""Plain text, settings, logs, and any text file that no other module reads."""

import re

from ingest.document import Document, Kind, Place, Section
from ingest.readers.source import Source
from ingest.text.decoding import COLOUR_CODE, decode

_CODE_EXTENSIONS = (
    "vue svelte gradle hs ml clj el lisp erl f90 asm bat cmd graphql tf cmake mk css scss sass "
    "less diff patch jsonc yaml yml toml ini cfg conf properties log"
)
CODE_EXTENSIONS = frozenset(_CODE_EXTENSIONS.split())
CODE_NAMES = frozenset({"makefile", "dockerfile", "justfile", "gemfile", "jenkinsfile"})


def read(source: Source) -> Document:
    text = decode(re.sub(COLOUR_CODE.encode(), b"", source.data()))  # Logs are full of them.
    is_code = (
        source.extension in CODE_EXTENSIONS
        or source.name.lower() in CODE_NAMES
        or text.startswith("#!")
    )
    return Document([whole(text, "code" if is_code else "prose")])


def whole(text: str, kind: Kind) -> Section:
    text = text.rstrip() + "\n"
    return Section(text, Place(lines=(1, text.count("\n"))), kind)
