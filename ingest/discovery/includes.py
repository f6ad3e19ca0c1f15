"""`--include`, which brings in what is left out by default, or confines a folder."""

import os
from fnmatch import fnmatchcase

from ingest.discovery import exclusions
from ingest.discovery.ignore_files import IgnoreList
from ingest.discovery.patterns import Patterns
from ingest.discovery.rules import Rule


class Includes:
    """The `--include` patterns of one folder."""

    def __init__(self, rule: Rule, folder: str, ignore_lists: tuple[IgnoreList, ...]) -> None:
        patterns = [rule.relative(pattern) for pattern in rule.include]
        self.list = IgnoreList.at(folder, "--include", Patterns(patterns, any_case=True))
        self.names = {part.lower() for pattern in patterns for part in pattern.split("/")}
        # `.git*` and `*.pem` ask for what is left out; `*.md` does not ask for hidden Markdown.
        self._globs = [n for n in self.names if n.startswith(".") or exclusions.why_not_file(n)]
        self.confines = not all(_only_adds(each, folder, ignore_lists) for each in patterns)

    def ask_for(self, name: str) -> bool:
        name = name.lower()
        return name in self.names or any(fnmatchcase(name, glob) for glob in self._globs)


def _only_adds(pattern: str, folder: str, ignore_lists: tuple[IgnoreList, ...]) -> bool:
    """Whether an --include pattern names something that is left out by default."""
    for name in pattern.strip("/").split("/"):
        if name.startswith(".") or exclusions.why_not_file(name) or exclusions.why_not_folder(name):
            return True
        if any(each.matches(folder, name, True) for each in ignore_lists):
            return True
        if os.path.islink(folder := os.path.join(folder, name)):
            return True
    return False
