"""File tools that reach one folder and nothing else."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Self

from assistant.errors import ToolError
from assistant.tools.consent import Change, Risk, unified_diff
from assistant.tools.excerpts import parse_ranges
from assistant.tools.file_stores import DiskStore, FileStore, Kind, MemoryStore
from assistant.tools.line_search import LineSearch, lines_around
from assistant.tools.rewriting import warning_of_loss, with_secrets_restored
from assistant.tools.tool import tool
from assistant.tools.toolset import ToolSet
from ingest import CREDENTIALS, Collection, Skipped, why_not_file
from ingest.text.decoding import decode
from ingest.text.secrets import blank_secrets, skip_if_only_a_secret

MOST_ENTRIES = 5_000
MOST_MATCHES = 500

_KEPT_SECRET = re.compile(
    r"(?:^|/)\.(?:env(?!\.(?:example|sample|template)$)(?:rc|\.[^/]*)?|netrc|npmrc|pypirc|pgpass"
    r"|git-credentials|(?:ssh|aws|gnupg|kube|docker|secrets)/.*)$|(?:^|/)secrets/[^/.]*(?:\.txt)?$",
    re.IGNORECASE,
)
_SUFFIXES = {"folder": "/", "link": " (link)", "file": ""}


class Workspace(ToolSet):
    """File tools for one folder. Reading is free, and writing and deleting need consent.

    What an .ibidignore names, or `collection` keeps out, is not read.
    """

    def __init__(
        self, folder: str | Path | FileStore, collection: Collection | None = None
    ) -> None:
        super().__init__(name="workspace")
        self._store = DiskStore(folder, collection) if isinstance(folder, str | Path) else folder

    @classmethod
    def in_memory(cls, files: Mapping[str, str] | None = None) -> Self:
        """A workspace that touches no disk, starting with these paths and texts."""
        return cls(MemoryStore(files or {}))

    @tool
    def read_file(self, path: str, lines: str | None = None) -> str:
        """Read a text file in the workspace.

        Args:
            path: From the workspace's root, as in all of the file tools.
            lines: Only these, like `40-90`.
        """
        text = self._text(path)
        if not lines:
            return text
        every = text.removesuffix("\n").split("\n")
        chosen = [line for r in parse_ranges(lines) for line in every[r.start - 1 : r.stop - 1]]
        if not chosen:
            raise ToolError(f"{path} ends at line {len(every)}.")
        return "\n".join(chosen)

    def _writing(self, path: str, content: str) -> Change:
        target = self._store.locate(path)
        if any(self._store.kind(parent) == "file" for parent in target.parents):
            raise ToolError(f"{path} cannot be made: a part of its path is a file.")
        if self._store.kind(target) is None:
            return Change(Risk.WRITE, f"Create {target}", unified_diff(str(target), None, content))
        former = self._former(self._existing(path, "file"))
        loss = warning_of_loss(former, with_secrets_restored(content, former))
        diff = unified_diff(str(target), blank_secrets(former), content)
        return Change(Risk.DESTROY, f"Overwrite {target}{loss}", diff)

    @tool(risk=Risk.WRITE, preview=_writing)
    def write_file(self, path: str, content: str) -> str:
        """Create a text file in the workspace, or replace all of one. The user is asked first."""
        target = self._store.locate(path)
        if self._store.kind(target) == "file":
            content = with_secrets_restored(content, self._former(target))
        self._store.write(target, content.encode())
        return f"Wrote {target}."

    def _deleting(self, path: str) -> Change:
        target = self._store.locate(path, follow=False)
        if self._store.kind(target) == "link":
            return Change(Risk.DESTROY, f"Delete the link {target}")
        former = self._former(self._existing(path, "file"))
        diff = unified_diff(str(target), blank_secrets(former), None)
        return Change(Risk.DESTROY, f"Delete {target}{warning_of_loss(former, '')}", diff)

    @tool(risk=Risk.DESTROY, preview=_deleting)
    def delete_file(self, path: str) -> str:
        """Delete one file in the workspace. The user is asked first."""
        target = self._store.locate(path, follow=False)
        self._store.delete(target)
        return f"Deleted {target}."

    @tool
    def list_files(self, path: str = ".") -> str:
        """List one folder of the workspace."""
        return self.tree(path, 1)  # type: ignore[no-any-return]

    @tool
    def file_exists(self, path: str) -> bool:
        """Tell whether the workspace has this file or folder."""
        return self._store.kind(self._store.locate(path)) is not None

    @tool
    def search_in_file(
        self, path: str, pattern: str, regex: bool = True, ignore_case: bool = True
    ) -> str:
        """Show the lines of a workspace file that match a Python regular expression.

        Args:
            regex: False takes the pattern as plain text.
        """
        text = self._text(path)
        search = LineSearch(pattern, regex=regex, ignore_case=ignore_case, most=MOST_MATCHES)
        count, matches = search.search(data := text.encode())
        shown = f" The first {MOST_MATCHES} follow." if count > MOST_MATCHES else ""
        lines = [f"Matching lines: {count}.{shown}"]
        number, position, counted = 1, 0, 0
        for first, last in matches:
            number += data.count(b"\n", counted, first)
            position, counted = position + len(data[counted:first].decode()), first
            start, end = lines_around(text, (position, position + len(data[first:last].decode())))
            lines.append(f"{number}: {text[start:end]}")
        return "\n".join(lines)

    @tool
    def tree(self, path: str = ".", depth: int = 4) -> str:
        """Show a folder of the workspace and those within it, to some depth."""
        folder = self._existing(path, "folder")
        lines = list(islice(self._walk(folder, max(depth, 1), ""), MOST_ENTRIES + 1))
        if len(lines) > MOST_ENTRIES:
            lines[-1] = f"(Only the first {MOST_ENTRIES:,} are listed.)"
        return "\n".join(lines) or "The folder is empty."

    def _walk(self, folder: PurePosixPath, depth: int, indent: str) -> Iterator[str]:
        try:
            names = self._store.names(folder)
        except PermissionError:
            yield f"{indent}(cannot be listed)"
            return
        for name in names:
            kind = self._store.kind(folder / name) or "file"
            yield f"{indent}{name}{_SUFFIXES[kind]}"
            if kind == "folder" and depth > 1 and not name.startswith("."):
                yield from self._walk(folder / name, depth - 1, indent + "  ")

    def _existing(self, path: str, wanted: Kind) -> PurePosixPath:
        located = self._store.locate(path)
        kind = self._store.kind(located)
        if kind is None:
            raise ToolError(f"The workspace has no {wanted} {path}.")
        if kind != wanted:
            raise ToolError(f"{path} is a {kind}, not a {wanted}.")
        return located

    def _text(self, path: str) -> str:
        return blank_secrets(_decoded(self._existing(path, "file"), self._store))

    def _former(self, path: PurePosixPath) -> str:
        try:
            return _decoded(path, self._store)
        except ToolError:
            return "(content that cannot be shown)"


def _decoded(path: PurePosixPath, store: FileStore) -> str:
    """Reading needs no consent and what is read goes to the model, so credentials are not read."""
    try:
        if why_not_file(path.name) == CREDENTIALS or _KEPT_SECRET.search(str(path)):
            raise Skipped(CREDENTIALS)
        text = decode(store.read(path))
        skip_if_only_a_secret(path.name, text)
        return text
    except Skipped as reason:
        raise ToolError(f"{path} is {reason}, and is not read.") from None
