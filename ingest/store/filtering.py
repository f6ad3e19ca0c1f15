"""The files, and the messages and files within them, that pass a scope's filters."""

from ingest.scope import Scope
from ingest.store.catalog import Catalog
from ingest.store.catalog.identities import holder_of
from ingest.text.file_names import dated_by_name


class Filtering:
    def __init__(self, catalog: Catalog, scope: Scope) -> None:
        self._catalog = catalog
        self.files: dict[str, int] = {}
        """The content of each file of which anything passes."""
        self.partial: dict[str, dict[str, bool]] = {}
        """For those of which something does not, whether each part does."""
        files, bounds = catalog.files, scope.bounds
        contents = files.all_contents() if bounds is None else files.contents_under(bounds)
        identities = catalog.identities.of(contents)
        for content, paths in files.paths_of(contents).items():
            for path in paths:
                parts = identities[content] | {"": dated_by_name(identities[content][""], path)}
                passing = {
                    part: all(f.passes(each, path) or f.passes(each, part) for f in scope.filters)
                    for part, each in parts.items()
                }
                if any(passing.values()):
                    self.files[path] = content
                    if not all(passing.values()):
                        self.partial[path] = passing

    def shows(self, path: str, part: str | None) -> bool:
        if (passing := self.partial.get(path)) is None:
            return path in self.files
        return passing[holder_of(passing, part)]

    def spans(self) -> dict[int, list[range]]:
        """For each content of which only some parts pass, the numbers of their passages."""
        whole = {content for path, content in self.files.items() if path not in self.partial}
        return {
            content: [
                span
                for part, span in self._catalog.identities.spans(content)
                if self.shows(path, part)
            ]
            for path in self.partial
            if (content := self.files[path]) not in whole
        }
