"""The YAML or TOML at the top of a note, which says what the note is and is no part of its text."""

import re
from typing import NamedTuple

from ingest.document import DocumentIdentity
from ingest.text.metadata import field_named, identity_from

_BLOCK = re.compile(r"(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=])(.*?\n)\1[ \t]*(?:\n|\Z)", re.DOTALL)
_ENTRY = re.compile(r"^(?:([\w-]+) ?[:=])?(.*\n(?:[ \t-].*\n)*)", re.MULTILINE)
_ITEM = re.compile(r"\"([^\"]*)\"|'([^']*)'|([^,\s][^,]*)")
# How a site or an editor is to show the note.
_SETTING = re.compile(
    r"layout|template|slug|permalink|draft|weight|toc|css_?class(?:es)?|(?:sidebar|nav|hide)_\w+"
)


class FrontMatter(NamedTuple):
    identity: DocumentIdentity
    lines: int
    text: str
    """The whole note. Its lines keep their numbers, and fields such as `status` stay as text."""


def read_front_matter(text: str) -> FrontMatter:
    if not (block := _BLOCK.match(text)):
        return FrontMatter(DocumentIdentity(), 0, text)
    fields: dict[str, list[str]] = {}
    kept = []
    for entry in _ENTRY.finditer(block[2]):
        label = entry[1] or ""
        name = field_named(label)
        is_taken = name is not None and name not in fields
        if name and is_taken:
            values = _values(entry[2], is_text=name == "title")
            if is_taken := bool(getattr(identity_from({name: values}), name)):
                fields[name] = values
        is_dropped = is_taken or _SETTING.fullmatch(label)
        kept.append("\n" * entry[0].count("\n") if is_dropped else entry[0])
    rest = f"\n{''.join(kept)}\n{text[block.end() :]}"
    # A note that has nothing else would be taken for an empty file.
    return FrontMatter(identity_from(fields), block[0].count("\n"), rest if rest.strip() else text)


def _values(written: str, *, is_text: bool) -> list[str]:
    lines = [line.strip() for line in written.strip().lstrip(">|").split("\n") if line.strip()]
    joined = " ".join(lines)
    if is_text:
        values = [joined.removeprefix("- ")]
    elif joined.startswith("[") and not joined.startswith("[["):
        values = ["".join(item) for item in _ITEM.findall(joined.strip("[]"))]
    else:
        items = (line.removeprefix("- ").removeprefix("name: ") for line in lines)
        values = [item.strip("\"'[]") for item in items if not re.match(r"\w+: ", item)]
    return [value.strip(" \"'") for value in values]
