"""`@file`, which confines a question to that file."""

import re
from typing import TYPE_CHECKING

from ingest import IbidError

if TYPE_CHECKING:
    from assistant.retrieval import CollectionRetriever

# A bare name ends before any punctuation that closes the sentence.
_MENTION = re.compile(r"""(?<![^\s(])@(?:"([^"\n]+)"|([^\s"]*[^\s"'.,;:!?)？。，]))""")


def mention(name: str) -> str:
    """How to type a name so that all of it is read back."""
    bare = _MENTION.fullmatch(f"@{name}")
    return f"@{name}" if bare else f'@"{name}"'


def resolve_mentions(line: str, retriever: "CollectionRetriever") -> tuple[str, list[str]]:
    """The question without its @ signs, and the files that they name."""
    files: list[str] = []

    def resolve(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        if found := retriever.collection.find(name, retriever.scope):
            files.extend(found)
            return name
        # A handle, or a decorator in pasted code, is only text. A mistyped file is not.
        if "\n" not in line and (match[1] or "." in name or "/" in name):
            raise IbidError(
                f"No document matches {match[0]}. Tab completes names; `{match[0]}` in "
                "backticks is plain text."
            )
        return match[0]

    return _MENTION.sub(resolve, line), list(dict.fromkeys(files))
